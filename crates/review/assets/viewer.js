"use strict";

const viewer = document.getElementById("viewer");
const moves = document.getElementById("moves");
const steps = [...viewer.querySelectorAll(".step")];
const links = [...moves.querySelectorAll("a")];
let current = 0;

function show(index) {
  if (!steps[index]) return;

  for (const list of [steps, links]) {
    list[current].classList.remove("current");
    list[index].classList.add("current");
  }
  current = index;

  // Only the list scrolls, so that the board stays where it is.
  moves.scrollTop = links[index].offsetTop - moves.clientHeight / 2;
}

function showMistake(direction) {
  let index = current + direction;
  while (steps[index] && !steps[index].classList.contains("mistake")) index += direction;
  show(index);
}

function follow(fragment) {
  const index = steps.findIndex((step) => "#" + step.id === fragment);
  if (index < 0) return;

  show(index);
  viewer.scrollIntoView();
}

const actions = {
  previous: () => show(current - 1),
  next: () => show(current + 1),
  "previous-mistake": () => showMistake(-1),
  "next-mistake": () => showMistake(1),
};
const keys = { arrowleft: "previous", arrowright: "next", p: "previous-mistake", n: "next-mistake" };

document.addEventListener("keydown", (event) => {
  const action = actions[keys[event.key.toLowerCase()]];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;

  event.preventDefault();
  action();
  viewer.scrollIntoView();
});

for (const [id, action] of Object.entries(actions)) {
  document.getElementById(id).addEventListener("click", action);
}

// In a notebook's frame, following a link the usual way would load the notebook instead.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;

  event.preventDefault();
  follow(link.getAttribute("href"));
});
addEventListener("hashchange", () => follow(location.hash));

viewer.classList.add("scripted");
show(0);
follow(location.hash);
