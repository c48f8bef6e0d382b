// A window on a drawing, to pan and zoom.

import { fill, h } from "../lib/dom.js";

const [SMALLEST, LEGIBLE, NATURAL, LARGEST] = [0.05, 0.66, 1.15, 2.5];
const PADDING = 14;
const DRAG = 4; // pixels that a pointer may stray and still click

export class Canvas {
  element = h("div", { class: "canvas", tabindex: 0, role: "group", "aria-label": "The tree" });
  #picture;
  #scale = 1;
  #dragged = 0;

  constructor() {
    this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.element.addEventListener("pointerdown", () => (this.#dragged = 0));
    this.element.addEventListener("pointermove", (event) => this.#drag(event));
    this.element.addEventListener(
      "click",
      (event) => event.detail && this.#dragged > DRAG && event.stopImmediatePropagation(),
    );
  }

  // Shows `picture` cropped to its contents, at the present scale.
  draw(picture) {
    fill(this.element, (this.#picture = picture));
    const { x, y, width, height } = picture.getBBox();
    picture.setAttribute(
      "viewBox",
      [x - PADDING, y - PADDING, width + 2 * PADDING, height + 2 * PADDING].join(" "),
    );
    this.#resize(this.#scale);
  }

  // Shows as much as can be read or, if `whole`, everything.
  fit(whole = false) {
    if (!this.#picture) return;
    const { width, height } = this.#picture.viewBox.baseVal;
    const scale = Math.min(
      (this.element.offsetWidth - 2) / width,
      (this.element.offsetHeight - 2) / height,
      NATURAL,
    );
    this.#resize(Math.max(scale, whole ? SMALLEST : LEGIBLE));
  }

  // The point of the drawing at (x, y) in the window stays there.
  zoom(factor, x, y) {
    if (!this.#picture) return;
    const frame = this.element.getBoundingClientRect();
    const [before, from] = [this.#scale, this.#picture.getBoundingClientRect()];
    [x, y] = [x ?? frame.left + frame.width / 2, y ?? frame.top + frame.height / 2];
    this.#resize(Math.min(Math.max(before * factor, SMALLEST), LARGEST));
    const [grown, to] = [this.#scale / before, this.#picture.getBoundingClientRect()];
    this.element.scrollBy(to.left + (x - from.left) * grown - x, to.top + (y - from.top) * grown - y);
  }

  // Scrolls a part of the drawing to where `place` is in the window; by default, to the middle.
  bring(part, place = this.element.getBoundingClientRect()) {
    const box = part.getBoundingClientRect();
    this.element.scrollBy(
      (box.left + box.right - place.left - place.right) / 2,
      (box.top + box.bottom - place.top - place.bottom) / 2,
    );
  }

  #resize(scale) {
    const { width, height } = this.#picture.viewBox.baseVal;
    this.#scale = scale;
    this.#picture.setAttribute("width", width * scale);
    this.#picture.setAttribute("height", height * scale);
  }

  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 120), event.clientX, event.clientY);
  }

  #drag({ buttons, pointerType, movementX, movementY, target }) {
    if (buttons !== 1 || pointerType !== "mouse" || target === this.element) return;
    this.#dragged += Math.hypot(movementX, movementY);
    this.element.scrollBy(-movementX, -movementY);
  }
}
