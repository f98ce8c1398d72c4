
// Turns clicks, drags and keys on the board's spots into the commands of its routes. It knows no
// game: the routes say all that can be done.
class Spots {
  routes = [];
  chosen = null;
  // The spot on which the pointer went down, and the disc that follows it.
  pressed = null;
  dragged = null;
  hasDragged = false;
  // The spot that Tab leads to.
  cursor = null;

  constructor(sheet, chooser, send) {
    Object.assign(this, { sheet, chooser, send });
    sheet.addEventListener("pointerdown", (event) => this.press(event));
    sheet.addEventListener("pointermove", (event) => this.drag(event));
    sheet.addEventListener("pointerup", (event) => this.release(event));
    sheet.addEventListener("click", (event) => this.click(event));
    sheet.addEventListener("pointercancel", () => this.drop());
    sheet.addEventListener("keydown", (event) => this.onKey(event));
  }

  all() {
    return [...this.sheet.querySelectorAll("[data-spot]")];
  }

  routesFrom(name) {
    return this.routes.filter((route) => route.from === name);
  }

  update(routes, marked, hasChanged) {
    this.routes = routes;
    this.marked = marked;
    if (hasChanged) this.choose(null);
    else this.paint();
  }

  choose(name) {
    this.chosen = name;
    this.chooser.replaceChildren();
    this.paint();
  }

  paint() {
    const spots = this.all();
    const open = this.routesFrom(this.chosen);
    const isSource = (spot) => this.routesFrom(spot.dataset.spot).length > 0;
    const cursor = spots.find((spot) => spot.dataset.spot === this.cursor) ?? spots.find(isSource) ?? spots[0];

    for (const spot of spots) {
      const name = spot.dataset.spot;
      const route = open.find((route) => route.to === name);
      spot.setAttribute("class", route ? `open ${route.mark}` : "");
      spot.classList.toggle("source", isSource(spot));
      spot.classList.toggle("chosen", name === this.chosen);
      spot.classList.toggle("marked", this.marked.includes(name));
      spot.tabIndex = spot === cursor ? 0 : -1;
    }
  }

  // Follows the route from the chosen spot to this one, if there is one, and says whether there was.
  follow(name) {
    const routes = this.routesFrom(this.chosen).filter((route) => route.to === name);
    if (routes.length === 1) {
      this.choose(null);
      this.send(routes[0].send);
    } else if (routes.length > 1) {
      this.chooser.replaceChildren(...routes.map((route) => {
        const button = document.createElement("button");
        button.textContent = route.label;
        button.dataset.send = JSON.stringify(route.send);
        return button;
      }));
      this.chooser.firstChild.focus();
    }
    return routes.length > 0;
  }

  pick(name) {
    if (this.follow(name)) return;

    const routes = this.routesFrom(name);
    const shortcut = name === this.chosen && routes.find((route) => route.is_default);
    if (shortcut) this.follow(shortcut.to);
    else this.choose(routes.length && name !== this.chosen ? name : null);
  }

  spotAt(event) {
    return document.elementFromPoint(event.clientX, event.clientY)?.dataset?.spot;
  }

  press(event) {
    if (event.button !== 0) return;
    this.pressed = this.spotAt(event);
    this.hasDragged = false;
    this.sheet.setPointerCapture(event.pointerId);
  }

  drag(event) {
    if (!this.pressed || !this.routesFrom(this.pressed).length) return;

    const svg = this.sheet.firstElementChild;
    if (!this.dragged) {
      if (this.spotAt(event) === this.pressed) return;
      this.choose(this.pressed);
      this.dragged = svg.appendChild(document.createElementNS(svg.namespaceURI, "circle"));
      this.dragged.setAttribute("class", "dragged");
      this.dragged.setAttribute("r", 13);
    }
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    this.dragged.setAttribute("transform", `translate(${x} ${y})`);
  }

  release(event) {
    this.hasDragged = this.dragged !== null;
    if (this.hasDragged) this.follow(this.spotAt(event));
    this.drop();
  }

  // It waits for the click that follows a tap, which would otherwise land on the chooser.
  click(event) {
    const name = event.target.dataset.spot ?? this.spotAt(event);
    if (name && !this.hasDragged) this.pick(name);
  }

  drop() {
    this.dragged?.remove();
    this.pressed = this.dragged = null;
  }

  onKey(event) {
    const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    if (event.key in ways) this.steer(event.target, ...ways[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.pick(event.target.dataset.spot);
    else if (event.key === "Escape") this.choose(null);
    else return;
    event.preventDefault();
  }

  // Moves the focus to the nearest spot that lies this way, keeping to its row or column if it can.
  steer(from, right, down) {
    const start = from.getBBox();
    const distance = (spot) => {
      const { x, y } = spot.getBBox();
      const ahead = (x - start.x) * right + (y - start.y) * down;
      const aside = Math.abs((x - start.x) * down) + Math.abs((y - start.y) * right);
      return ahead > 1 ? ahead + 10 * aside : Infinity;
    };

    const ahead = this.all().filter((spot) => distance(spot) < Infinity);
    const [next] = ahead.sort((one, other) => distance(one) - distance(other));
    if (!next) return;
    this.cursor = next.dataset.spot;
    this.paint();
    next.focus();
  }
}
