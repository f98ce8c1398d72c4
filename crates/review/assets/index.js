"use strict";

const table = document.querySelector("#totals table");
const [headings, ...rows] = table.rows;

// Figures sort as numbers, with any that are missing last. The first column has names.
function sortBy(column, isDescending) {
  const text = (row) => row.cells[column].textContent;
  const sign = isDescending ? -1 : 1;
  rows.sort((one, other) => {
    if (column === 0) return sign * text(one).localeCompare(text(other));
    const [first, second] = [one, other].map((row) => parseFloat(text(row)));
    return isNaN(first) - isNaN(second) || sign * (first - second);
  });
  headings.after(...rows);
}

for (const heading of headings.cells) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);

  button.addEventListener("click", () => {
    const isDescending = heading.ariaSort === "ascending";
    for (const other of headings.cells) other.ariaSort = null;
    heading.ariaSort = isDescending ? "descending" : "ascending";
    sortBy(heading.cellIndex, isDescending);
  });
}

function openLinkedPlayer() {
  const player = document.querySelector("details:target");
  if (player) player.open = true;
}
addEventListener("hashchange", openLinkedPlayer);
addEventListener("load", openLinkedPlayer);
