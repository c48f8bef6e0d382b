// The model page. One subtree is on show at a time, and every part follows it.

import { get } from "../lib/api.js";
import { h, path } from "../lib/dom.js";
import { complain, warnings } from "../lib/feedback.js";
import { counted, when } from "../lib/format.js";
import { deleteButton, heading, modelAddress } from "../lib/widgets.js";
import { aliasButton, exportMenu, serveButton } from "./actions.js";
import { pathChart } from "./chart.js";
import { predictPanel } from "./predict.js";
import { rulesPanel } from "./rules.js";
import { tabs } from "./tabs.js";
import { TreeView } from "./tree.js";
import { variantsPanel } from "./variants.js";

const PLOTTED_STEPS = 300;

// Fires "show" when another subtree is on show, "measure" when its drawing has told its size,
// and "serve" when another is chosen.
class View extends EventTarget {
  constructor(name, model, steps, signal) {
    super();
    Object.assign(this, { name, model, steps, signal, resource: path`v1/models/${name}` });
  }

  show(subtree) {
    if (subtree === this.subtree) return;
    this.subtree = subtree;
    this.leaves = (this.served ? this.model.chosen : this.point)?.leaves;
    this.dispatchEvent(new Event("show"));
  }

  measure(leaves) {
    this.leaves = leaves;
    this.dispatchEvent(new Event("measure"));
  }

  // The variant or the step that is on show, if it is either.
  get point() {
    const named = (variant) => variant.name === this.subtree;
    return this.model.variants.find(named) ?? this.steps.find(({ step }) => `step:${step}` === this.subtree);
  }

  get query() {
    return { subtree: this.subtree };
  }

  get served() {
    return this.subtree === this.model.chosen.subtree;
  }

  on(types, listener) {
    for (const type of types.split(" ")) this.addEventListener(type, listener);
  }

  // Gives a function that runs `work`. Calls that come meanwhile make one more run, so sliding builds no queue.
  refresher(work) {
    let [running, wanted] = [false, false];
    return async () => {
      wanted = true;
      if (running) return;
      for (running = true; wanted;) {
        wanted = false;
        await work().catch(complain);
      }
      running = false;
    };
  }
}

// Browsers limit how often a page may rewrite its address.
function keepAddress(view) {
  let timer;
  const write = () =>
    view.signal.aborted ||
    history.replaceState(null, "", modelAddress(view.name, !view.served && view.subtree));
  view.on("show serve", () => {
    clearTimeout(timer);
    timer = setTimeout(write, 150);
  });
}

function facts({ name, model }) {
  const kind = model.classes ? counted(model.classes.length, "class", "classes") : "Regression";
  const alias = name !== model.id && [" · ", h("a", { href: path`#/aliases/${name}` }, `Alias ${name}`)];
  const dataset = h("a", { href: path`#/datasets/${model.dataset_id}` }, "Dataset");
  return [`${kind} · ${model.params.algorithm.toUpperCase()} · ${when(model.created_at)} · `, dataset, alias];
}

export async function modelPage({ name, query, signal }) {
  const resource = path`v1/models/${name}`;
  const [model, { steps }] = await Promise.all([
    get(resource, {}, signal),
    get(`${resource}/path`, { max_steps: PLOTTED_STEPS }, signal),
  ]);
  const view = new View(name, model, steps, signal);
  const tree = new TreeView(view);
  const panels = {
    Variants: variantsPanel(view),
    Rules: rulesPanel(view, tree),
    Predict: predictPanel(view, tree),
  };
  const own = name === model.id;
  const actions = [
    own &&
      deleteButton(
        "models",
        model.id,
        "Delete this model?",
        "All its trees are removed for good, and calls that use its id will fail.",
      ),
    exportMenu(view),
    aliasButton(view),
    own && serveButton(view),
  ];
  const content = h(
    "div",
    { class: "model" },
    h("div", { class: "top stack" }, heading(model.target, facts(view), actions), warnings(model.warnings)),
    pathChart(view),
    tree.element,
    tabs(view, panels),
  );
  keepAddress(view);
  return {
    title: model.target,
    content,
    start: () => view.show(query.get("subtree") ?? model.chosen.subtree),
  };
}
