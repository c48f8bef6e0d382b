// The tree on show. The service draws it, as the `svg` export; this folds, zooms and lights it.

import { request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { notice } from "../lib/feedback.js";
import { alike, leaves } from "../lib/format.js";
import { badge } from "../lib/widgets.js";
import { Canvas } from "./canvas.js";

const [FIRST_TIPS, MOST_TIPS] = [12, 768];
const [TIP_WIDTH, LEVEL_HEIGHT] = [112, 82]; // in pixels, at the least scale that can be read

function legendKeys(picture) {
  return [...picture.querySelectorAll(".key")].map((key) => {
    const swatch = h("span", { class: "key swatch" }, key.textContent);
    swatch.style.setProperty("--colour", key.querySelector("rect").getAttribute("fill"));
    return swatch;
  });
}

function summary({ point, subtree, served, leaves: size }) {
  const loss =
    point &&
    point.cv_loss !== null &&
    ` · loss ${[point.cv_loss, point.cv_se].map(alike([point.cv_loss])).join(" ± ")}`;
  return [
    h("h2", {}, size ? leaves(size) : "Tree"),
    served && badge("Served", "succeeded"),
    h("small", {}, subtree, loss),
  ];
}

export class TreeView {
  #canvas = new Canvas();
  #legend = h("div", { class: "legend" });
  #tips = FIRST_TIPS;
  #opened = new Map(); // by node id: whether a click left it open
  #lit = null; // the id of the leaf whose way is lit
  #anchor = null; // the node that was clicked, which must stay where it is

  constructor(view) {
    this.view = view;
    this.redraw = view.refresher(() => this.#draw());
    const title = h("div", { class: "row title", "aria-live": "polite" });
    this.element = h(
      "section",
      { class: "card tree" },
      h("header", {}, title, this.#tools()),
      this.#canvas.element,
      this.#legend,
    );
    this.#canvas.element.addEventListener("click", (event) => this.#toggle(event));
    this.#canvas.element.addEventListener(
      "keydown",
      (event) => ["Enter", " "].includes(event.key) && this.#toggle(event),
    );
    this.element.addEventListener("fullscreenchange", () =>
      requestAnimationFrame(() => this.#unfold(this.#tips)),
    );
    view.on("show measure serve", () => fill(title, summary(view)));
    view.on("show", () => {
      this.#lit = null;
      this.#unfold(this.#tips);
    });
  }

  light(leafId) {
    if (leafId === this.#lit) return;
    this.#lit = leafId;
    if (leafId === null || this.#node(leafId)?.matches(".leaf")) return this.#paint();
    this.#unfold(this.#tips);
  }

  #tools() {
    const tool = (text, label, onclick) => h("button", { "aria-label": label, title: label, onclick }, text);
    this.more = tool("Unfold", "Unfold more branches", () =>
      this.#unfold(Math.min(2 * this.#tips, MOST_TIPS)),
    );
    this.less = tool("Fold", "Fold the weakest branches", () => this.#unfold(FIRST_TIPS));
    const fullScreen = () =>
      document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen();
    const zooming = [
      tool("−", "Zoom out", () => this.#canvas.zoom(1 / 1.3)),
      tool("Fit", "Fit the whole tree", () => this.#canvas.fit(true)),
      tool("+", "Zoom in", () => this.#canvas.zoom(1.3)),
    ];
    const groups = [
      [this.less, this.more],
      zooming,
      document.fullscreenEnabled && [tool("Full screen", "Full screen", fullScreen)],
    ];
    return h(
      "div",
      { class: "row tools" },
      groups.map((group) => group && h("div", { class: "group" }, group)),
    );
  }

  #node(id) {
    return this.#canvas.element.querySelector(`.node[data-id="${id}"]`);
  }

  #unfold(tips) {
    this.#tips = tips;
    this.#opened.clear();
    this.#anchor = null;
    this.redraw();
  }

  #toggle(event) {
    const node = event.target.closest(".split, .folded");
    if (!node) return;
    event.preventDefault();
    this.#opened.set(node.dataset.id, node.matches(".folded"));
    this.#anchor = { id: node.dataset.id, place: node.querySelector(".box").getBoundingClientRect() };
    this.redraw();
  }

  // A small tree is shown whole. A larger one starts with as much as its window holds.
  #limits() {
    if (this.#tips > FIRST_TIPS || !(this.view.leaves > FIRST_TIPS)) return { max_tips: this.#tips };
    const { offsetWidth, offsetHeight } = this.#canvas.element;
    const held = (room, each, least) => Math.max(Math.floor(room / each), least);
    return {
      max_tips: held(offsetWidth, TIP_WIDTH, 4),
      max_depth: held(offsetHeight - LEVEL_HEIGHT, LEVEL_HEIGHT, 3),
    };
  }

  async #fetch() {
    const { resource, signal } = this.view;
    const ids = (open) => [...this.#opened].filter((entry) => entry[1] === open).map(([id]) => id);
    const query = {
      ...this.view.query,
      ...this.#limits(),
      format: "svg",
      unfold: [...ids(true), this.#lit],
      fold: ids(false),
    };
    return (await request("GET", `${resource}/export`, { query, signal })).responseXML.documentElement;
  }

  async #draw() {
    const { subtree } = this.view;
    const picture = await this.#fetch().catch(
      (error) => void fill(this.#canvas.element, notice("error", error.message)),
    );
    if (!picture || this.view.signal.aborted) return;
    if (subtree === this.view.subtree && !this.view.leaves) {
      this.view.measure(Number(picture.dataset.leaves));
      if (this.view.leaves > FIRST_TIPS) return this.redraw(); // within the limits for a large tree
    }
    fill(
      this.#legend,
      legendKeys(picture),
      h("small", { class: "wide" }, "Click a split to fold or unfold it"),
    );
    picture.querySelector(".legend").remove();
    for (const node of picture.querySelectorAll(".split, .folded")) {
      Object.assign(node, { role: "button", tabIndex: 0, ariaExpanded: node.matches(".split") });
    }
    this.#canvas.draw(picture);
    this.element.dataset.subtree = subtree;
    this.more.ariaDisabled = !picture.querySelector(".folded") || this.#tips === MOST_TIPS;
    this.less.ariaDisabled = this.#tips === FIRST_TIPS && !this.#opened.size;
    this.#settle(picture);
  }

  #settle(picture) {
    const anchored = this.#anchor && this.#node(this.#anchor.id);
    if (!anchored) {
      this.#canvas.fit();
      this.#canvas.bring(picture.querySelector(".box"));
    }
    this.#paint();
    anchored?.focus({ preventScroll: true });
    if (anchored) this.#canvas.bring(anchored.querySelector(".box"), this.#anchor.place);
  }

  #paint() {
    for (const node of this.#canvas.element.querySelectorAll(".lit")) node.classList.remove("lit");
    const leaf = this.#node(this.#lit);
    for (let node = leaf; node; node = this.#node(node.dataset.parent)) node.classList.add("lit");
    if (leaf) this.#canvas.bring(leaf.querySelector(".box"));
  }
}
