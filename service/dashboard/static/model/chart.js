// The pruning path, as a chart to click or slide along.

import { fill, h, svg } from "../lib/dom.js";
import { leaves, lossName } from "../lib/format.js";
import { LEFT, RIGHT, plot } from "./plot.js";

const THUMB = 16; // the slider's, in pixels
const KEYS = {
  ArrowRight: 1,
  ArrowUp: 1,
  PageUp: 10,
  End: Infinity,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageDown: -10,
  Home: -Infinity,
};

const nearest = (steps, distance) =>
  steps.reduce((best, step) => (distance(step) < distance(best) ? step : best));

function legend({ model, steps }) {
  const key = (kind, text) => h("span", { class: `key ${kind}` }, text);
  const training = model.params.risk === "entropy" ? "Training entropy" : "Training";
  return h(
    "div",
    { class: "legend" },
    steps[0].cv_loss !== null && key("validated", "Cross-validated ± 1 SE"),
    key("training", training),
    key("variant", "Variant"),
  );
}

// A slider on the chart's own scale. The arrow keys move it a step at a time.
function sizeSlider(view, greatest, showStep) {
  const bySize = view.steps.toReversed();
  const away = (step) => Math.abs(Math.log(step.leaves) - slider.value);
  function onkeydown(event) {
    const move = KEYS[event.key];
    if (!move) return;
    event.preventDefault();
    const size = Math.round(Math.exp(slider.value));
    const ahead =
      move > 0
        ? bySize.filter((step) => step.leaves > size)
        : view.steps.filter((step) => step.leaves < size);
    if (ahead.length) showStep(ahead[Math.min(Math.abs(move), ahead.length) - 1]);
  }
  const slider = h("input", {
    type: "range",
    min: 0,
    max: Math.log(Math.max(greatest, 2)),
    step: "any",
    "aria-label": "Leaves",
    onkeydown,
    oninput: () => showStep(nearest(view.steps, away)),
    onchange: () => view.leaves && (slider.value = Math.log(view.leaves)),
  });
  slider.style.margin = `0 ${RIGHT - THUMB / 2}px 0 ${LEFT - THUMB / 2}px`;
  return slider;
}

export function pathChart(view) {
  const { model, steps } = view;
  const { variants } = model;
  const greatest = Math.max(steps[0].leaves, ...variants.map((variant) => variant.leaves));
  const showStep = ({ step }) => view.show(`step:${step}`);
  const slider = sizeSlider(view, greatest, showStep);
  const cursor = svg("g", { class: "cursor" });
  let drawn;

  function follow(event) {
    if (!picture.hasPointerCapture(event.pointerId)) return;
    const at = event.clientX - picture.getBoundingClientRect().left;
    showStep(nearest(steps, (step) => Math.abs(drawn.x(step.leaves) - at)));
  }

  function press(event) {
    const variant = event.target.closest(".variant");
    if (variant) return view.show(variant.dataset.subtree);
    picture.setPointerCapture(event.pointerId);
    follow(event);
  }

  function mark() {
    for (const each of picture.querySelectorAll(".variant"))
      each.classList.toggle("shown", each.dataset.subtree === view.subtree);
    fill(cursor, view.leaves && drawn?.cursor(view.leaves, view.point));
    if (view.leaves)
      Object.assign(slider, { value: Math.log(view.leaves), ariaValueText: leaves(view.leaves) });
  }

  const title = `${lossName(model)} by tree size`;
  const picture = svg("svg", {
    role: "img",
    "aria-label": title,
    onpointerdown: press,
    onpointermove: follow,
  });
  const scaleNote = h("small", { hidden: true }, "log scale");
  const frame = h("div", { class: "plot" }, picture);
  new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return;
    drawn = plot(steps, variants, greatest, contentRect.width, contentRect.height);
    fill(picture, drawn.drawing, cursor);
    scaleNote.hidden = !drawn.y.logarithmic;
    mark();
  }).observe(frame);
  view.on("show measure", mark);
  const sliding = h("div", { class: "slider" }, h("small", { "aria-hidden": "true" }, "Leaves"), slider);
  return h(
    "section",
    { class: "card chart" },
    h("header", {}, h("div", { class: "row title" }, h("h2", {}, title), scaleNote), legend(view)),
    frame,
    sliding,
  );
}
