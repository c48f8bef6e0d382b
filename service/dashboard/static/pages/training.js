// The form that submits a job.

import { call } from "../lib/api.js";
import { fill, h, path } from "../lib/dom.js";
import { action } from "../lib/feedback.js";
import { choiceControl, foldedOptions, resolve } from "../lib/options.js";
import { field, modelAddress } from "../lib/widgets.js";

const TASKS = [
  ["regression", "An amount (regression)"],
  ["classification", "A class (classification)"],
];

// Rows of an actual class, a predicted class and the cost of that mistake.
function costsControl(classes) {
  const rows = h("div", { class: "stack" });
  const part = (label, attributes) => field(label, h("input", { required: true, ...attributes }));
  const add = () => {
    const row = h(
      "div",
      { class: "cost" },
      part("When it is", { list: classes.id }),
      part("and the tree says", { list: classes.id }),
      part("the cost is", { type: "number", min: 0, step: "any" }),
      h("button", { type: "button", class: "quiet", onclick: () => row.remove() }, "Remove"),
    );
    rows.appendChild(row).querySelector("input").focus();
  };
  const read = () => {
    const costs = Object.create(null);
    for (const row of rows.children) {
      const [actual, predicted, cost] = [...row.querySelectorAll("input")].map((input) => input.value);
      costs[actual] = { ...costs[actual], [predicted]: Number(cost) };
    }
    return rows.children.length ? costs : undefined;
  };
  const adding = h(
    "div",
    { class: "row" },
    h("button", { type: "button", onclick: add }, "Add a cost"),
    h("small", {}, "Any other mistake costs 1."),
  );
  return {
    element: h("fieldset", { class: "stack" }, h("legend", {}, "Costs of mistakes"), rows, adding, classes),
    read,
    labelled: true,
  };
}

const jobSchemas = (document) =>
  resolve(document, document.paths["/v1/jobs"].post.requestBody.content["application/json"].schema)
    .properties;

function jobOptions(columns, classes) {
  const named = (some) =>
    choiceControl(
      some.map(({ name }) => [name, name]),
      "None",
    );
  const elsewhere = { dataset_id: null, target: null, task: null, features: null, exclude: null };
  return foldedOptions("More options", jobSchemas, {
    ...elsewhere,
    costs: costsControl(classes),
    max_leaves: undefined,
    algorithm: undefined,
    class_weight: undefined,
    weight_column: named(columns.filter((column) => column.type === "numeric")),
    folds: undefined,
    fold_column: named(columns),
  });
}

export function trainingForm({ id, columns }) {
  const boxes = new Map(
    columns.map((column) => [
      column,
      h("input", { type: "checkbox", checked: !column.identifier, "aria-label": `Use ${column.name}` }),
    ]),
  );
  const target = choiceControl(
    columns.map((column) => [column, column.name]),
    "Choose a column",
  );
  const task = choiceControl(TASKS, "Decide for me");
  const taskField = Object.assign(field("Its numbers are", task.element), { hidden: true });
  const classes = h("datalist", { id: "classes" });
  const options = jobOptions(columns, classes);
  const errors = h("div");

  target.element.required = true;
  target.element.addEventListener("change", () => {
    taskField.hidden = target.read()?.type !== "numeric";
    task.element.value = "";
    fill(
      classes,
      target.read()?.examples.map((value) => h("option", { value: String(value) })),
    );
    for (const [column, box] of boxes) box.hidden = column === target.read();
  });

  function jobRequest() {
    const request = { ...options.read(), dataset_id: id, target: target.read().name, task: task.read() };
    const candidates = columns.filter(
      ({ name }) => ![request.target, request.weight_column, request.fold_column].includes(name),
    );
    const changed = candidates.some(
      (column) => boxes.get(column).checked !== boxes.get(column).defaultChecked,
    );
    if (changed)
      request.features = candidates.filter((column) => boxes.get(column).checked).map(({ name }) => name);
    return request;
  }

  const onsubmit = action(async () => {
    const job = await call("POST", "v1/jobs", { json: jobRequest(), query: { wait: 0.3 } });
    location.hash = job.model_id ? modelAddress(job.model_id) : path`#/jobs/${job.id}?follow`;
  }, errors);
  const essentials = h(
    "div",
    { class: "essentials" },
    field("Column to predict", target.element),
    taskField,
    h("button", { class: "primary" }, "Train"),
  );
  const form = h("form", { class: "card padded stack", onsubmit }, essentials, errors, options.element);
  return { form, useBox: (column) => boxes.get(column) };
}
