"use strict";

// Shows one step of the page's report at a time, until `signal` is aborted.
function startViewer(signal) {
  const viewer = document.getElementById("viewer");
  const moves = document.getElementById("moves");
  const steps = [...viewer.querySelectorAll(".step")];
  const links = [...moves.querySelectorAll("a")];
  let current = 0;

  function show(index) {
    for (const list of [steps, links]) {
      list[current].classList.remove("current");
      list[index].classList.add("current");
    }
    current = index;

    // Only the list scrolls, so that the board stays where it is.
    moves.scrollTop = links[index].offsetTop - moves.clientHeight / 2;
  }

  // A jump leaves an entry for Back, and a step does not.
  function goTo(index, isJump) {
    if (steps[index]) {
      show(index);
      // A notebook's frame has no address of its own.
      if (location.protocol !== "about:") {
        history[isJump ? "pushState" : "replaceState"](null, "", "#" + steps[index].id);
      }
    }
    viewer.scrollIntoView();
  }

  function nextMistake(direction) {
    let index = current + direction;
    while (steps[index] && !steps[index].classList.contains("mistake")) index += direction;
    return index;
  }

  const indexOf = (fragment) => steps.findIndex((step) => "#" + step.id === fragment);

  function followAddress() {
    const index = indexOf(location.hash);
    show(Math.max(index, 0));
    if (index >= 0) viewer.scrollIntoView();
  }

  const actions = {
    previous: () => goTo(current - 1),
    next: () => goTo(current + 1),
    "previous-mistake": () => goTo(nextMistake(-1)),
    "next-mistake": () => goTo(nextMistake(1)),
  };
  const keys = { arrowleft: "previous", arrowright: "next", p: "previous-mistake", n: "next-mistake" };

  function onKey(event) {
    const action = actions[keys[event.key.toLowerCase()]];
    const isTyping = event.target.matches?.("input, select, textarea");
    if (!action || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;

    event.preventDefault();
    action();
  }

  // In a notebook's frame, following a link the usual way would load the notebook instead.
  function onClick(event) {
    const index = indexOf(event.target.closest("a")?.getAttribute("href"));
    if (index < 0) return;

    event.preventDefault();
    goTo(index, true);
  }

  for (const [id, action] of Object.entries(actions)) {
    document.getElementById(id).addEventListener("click", action);
  }
  document.addEventListener("keydown", onKey, { signal });
  document.addEventListener("click", onClick, { signal });
  addEventListener("hashchange", followAddress, { signal });

  viewer.classList.add("scripted");
  if (steps.length) followAddress();
}
