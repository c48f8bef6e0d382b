// Why the served tree was chosen, the variants beside it, and the columns that matter to the tree on show.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { alike, leaves, lossName, percent, whole } from "../lib/format.js";
import { badge, bar, table } from "../lib/widgets.js";

function variantTable(view) {
  const { model } = view;
  const name = (variant) => [
    h("button", { class: "link", onclick: () => view.show(variant.name) }, variant.name),
    variant.name === model.chosen.subtree && badge("Served", "succeeded"),
  ];
  const loss = alike(model.variants.map((variant) => variant.cv_loss ?? variant.train_loss));
  const has = (field) => model.variants.some((variant) => variant[field] !== null);
  const columns = [
    { title: "Variant", cell: name },
    { title: "Leaves", kind: "number", cell: (variant) => whole(variant.leaves) },
    has("cv_loss") || { title: "Training loss", kind: "number", cell: (variant) => loss(variant.train_loss) },
    has("cv_loss") && { title: "Loss", kind: "number", cell: (variant) => loss(variant.cv_loss) },
    has("cv_se") && { title: "± SE", kind: "number faint", cell: (variant) => loss(variant.cv_se) },
    has("cv_error") && {
      title: "Errors",
      kind: "number",
      cell: (variant) => (variant.cv_error === null ? "–" : percent(variant.cv_error)),
    },
  ];
  const list = table(
    columns.filter((column) => column.cell),
    model.variants,
  );
  const note =
    has("cv_loss") &&
    h(
      "small",
      {},
      `The loss is the ${lossName(model).replace(/^[ME]/, (first) => first.toLowerCase())}, cross-validated on the same folds for all.`,
    );
  return [list, note];
}

function importances(features) {
  const used = features
    .filter((feature) => feature.importance > 0)
    .toSorted((a, b) => b.importance - a.importance);
  if (!used.length) return h("small", {}, "This tree tests no column.");
  const row = ({ name, importance }) =>
    h(
      "li",
      {},
      h("span", { title: name }, name),
      bar(importance / used[0].importance),
      h("span", {}, percent(importance)),
    );
  return h("ul", { class: "shares" }, used.map(row));
}

export function variantsPanel(view) {
  const [choice, variants, importance] = [
    h("section", { class: "choice" }),
    h("section", { class: "variants" }),
    h("div"),
  ];
  const mark = () =>
    variants
      .querySelectorAll("tbody tr")
      .forEach((row, at) => (row.ariaCurrent = view.model.variants[at].name === view.subtree));
  function describe() {
    const { chosen } = view.model;
    const back = h(
      "button",
      { class: "link", onclick: () => view.show(chosen.subtree) },
      `${chosen.subtree}, ${leaves(chosen.leaves)}`,
    );
    fill(choice, h("h2", {}, "Serving ", back), h("p", {}, chosen.reason));
    fill(variants, variantTable(view));
    mark();
  }
  variants.hidden = !view.model.variants.length;
  describe();
  view.on("serve", describe);
  view.on("show", mark);
  return {
    element: [choice, variants, h("section", {}, h("h2", {}, "Importance in this tree"), importance)],
    load: async () =>
      fill(importance, importances((await get(view.resource, view.query, view.signal)).features)),
  };
}
