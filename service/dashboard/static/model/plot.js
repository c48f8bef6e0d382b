// Draws loss against tree size.

import { svg } from "../lib/dom.js";
import { figure, leaves, tick } from "../lib/format.js";
import { linearScale, logScale, spread } from "./scales.js";

export const LEFT = 56;
export const RIGHT = 24;
const [TOP, BOTTOM, LABEL_LINE] = [34, 22, 12];

const points = (pairs) => pairs.map((pair) => pair.map((value) => value.toFixed(1))).join(" ");

const lossOf = (point) => point.cv_loss ?? point.train_loss ?? point.train_risk;

function axes(x, y, width, height) {
  const level = (value) => [
    svg("line", { class: "grid", x1: LEFT, x2: width - RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 10, y: y(value) + 4, "text-anchor": "end" }, tick(value)),
  ];
  const size = (value) => svg("text", { x: x(value), y: height - 5, "text-anchor": "middle" }, tick(value));
  return [y.ticks.map(level), x.ticks.map(size)];
}

function curves(steps, x, y) {
  const along = (loss) => steps.map((step) => [x(step.leaves), y(loss(step))]);
  const line = (kind, loss) => [
    svg("polyline", { class: `curve ${kind}`, points: points(along(loss)) }),
    steps.length <= 40 &&
      along(loss).map(([cx, cy]) => svg("circle", { class: `step ${kind}`, cx, cy, r: 2 })),
  ];
  const training = line("training", (step) => step.train_risk);
  if (steps[0].cv_loss === null) return training;
  const band = [
    ...along((step) => step.cv_loss + step.cv_se),
    ...along((step) => Math.max(0, step.cv_loss - step.cv_se)).reverse(),
  ];
  return [
    svg("polygon", { class: "band", points: points(band) }),
    training,
    line("validated", (step) => step.cv_loss),
  ];
}

// Each variant has a diamond and, where there is room for all, its name on a line above the plot.
function variantMarks(variants, x, y, width) {
  const sorted = variants.toSorted((a, b) => a.leaves - b.leaves);
  const labels = sorted.map((variant) => ({ x: x(variant.leaves), width: 6.2 * variant.name.length + 14 }));
  const middles =
    labels.reduce((sum, label) => sum + label.width, 0) < width - 16 && spread(labels, 8, width - 8);
  return sorted.map((variant, at) => {
    const [left, top] = [x(variant.leaves), y(lossOf(variant))];
    return svg(
      "g",
      { class: "variant", "data-subtree": variant.name },
      svg("title", {}, `${variant.name}: ${leaves(variant.leaves)}, ${figure(lossOf(variant))}`),
      middles &&
        svg("polyline", {
          points: points([
            [middles[at], LABEL_LINE + 5],
            [left, TOP + 4],
            [left, top],
          ]),
        }),
      middles && svg("text", { x: middles[at], y: LABEL_LINE, "text-anchor": "middle" }, variant.name),
      svg("path", { d: `M${left} ${top - 5}l5 5-5 5-5-5z` }),
    );
  });
}

// The choice is made near the least cross-validated loss, so that part gets the room.
// The training loss may run out of the plot.
function lossScale(steps, variants, bottom) {
  const training = steps.map((step) => step.train_risk);
  if (steps[0].cv_loss === null)
    return linearScale(Math.min(...training), Math.max(...training, ...variants.map(lossOf)), bottom, TOP);
  const losses = [
    ...steps.flatMap(({ cv_loss, cv_se }) => [cv_loss - cv_se, cv_loss + cv_se]),
    ...variants.map(lossOf),
  ];
  const [least, greatest] = [Math.min(...losses), Math.max(...losses, ...training)];
  if (least > 0 && greatest > 6 * least)
    return Object.assign(logScale(least / 2.5, greatest * 1.1, bottom, TOP), { logarithmic: true });
  return linearScale(
    Math.max(Math.min(...training, least), least - (greatest - least) / 2, 0),
    greatest,
    bottom,
    TOP,
  );
}

export function plot(steps, variants, greatest, width, height) {
  const x = logScale(1, Math.max(greatest, 2), LEFT, width - RIGHT);
  const y = lossScale(steps, variants, height - BOTTOM);
  const clipped = svg("svg", { width, height: height - BOTTOM + 3 }, curves(steps, x, y));
  const cursor = (size, point) => [
    svg("line", { x1: x(size), x2: x(size), y1: TOP, y2: height - BOTTOM }),
    point && svg("circle", { cx: x(size), cy: y(lossOf(point)), r: 8 }),
  ];
  return { x, y, cursor, drawing: [axes(x, y, width, height), clipped, variantMarks(variants, x, y, width)] };
}
