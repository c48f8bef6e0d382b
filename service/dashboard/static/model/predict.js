// Scores one row with the tree on show, lights its way, and gives the same call for curl.

import { address, call, get } from "../lib/api.js";
import { fill, h, path } from "../lib/dom.js";
import { action, notice, toast, warnings } from "../lib/feedback.js";
import { percent, predicted } from "../lib/format.js";
import { currentKey } from "../lib/key.js";
import { bar, field } from "../lib/widgets.js";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function curl(url, json) {
  const key = currentKey() ? ['-H "Authorization: Bearer $PRUNERY_API_KEY"'] : [];
  return [
    `curl ${quoted(url)}`,
    ...key,
    "-H 'Content-Type: application/json'",
    `-d ${quoted(JSON.stringify(json))}`,
  ].join(" \\\n  ");
}

// What is not plainly a number goes as text, for the service to read or refuse.
function cell(column, text = "") {
  if (!text.trim()) return null;
  return column.type === "numeric" && /^-?\d+(\.\d+)?$/.test(text.trim()) ? Number(text) : text;
}

function columnField(column, at, typed) {
  const listed =
    column.levels.length > 0 &&
    h(
      "datalist",
      { id: `levels-${at}` },
      column.levels.map((value) => h("option", { value })),
    );
  const placeholder = column.type === "datetime" ? "missing, or 2024-01-31" : "missing";
  const oninput = ({ target }) => typed.set(column.name, target.value);
  const input = h("input", {
    value: typed.get(column.name),
    list: listed && listed.id,
    placeholder,
    autocomplete: "off",
    oninput,
  });
  return h("div", {}, field(column.name, input), listed);
}

function likeliest({ classes, probabilities: [shares] }) {
  const ranked = classes
    .map((name, at) => [String(name), shares[at]])
    .filter(([, share]) => share > 0)
    .toSorted((a, b) => b[1] - a[1]);
  const row = ([name, share]) =>
    h("li", {}, h("span", { title: name }, name), bar(share), h("span", {}, percent(share)));
  return h("ul", { class: "shares" }, ranked.slice(0, 5).map(row));
}

function answer(reply, command) {
  const [prediction] = reply.predictions;
  const copy = action(() => navigator.clipboard.writeText(command).then(() => toast("Copied.")));
  return [
    h(
      "div",
      { class: "answer stack" },
      h("output", {}, predicted(reply, prediction)),
      reply.classes && likeliest(reply),
      h("p", {}, reply.explanations[0].text),
    ),
    warnings(reply.warnings),
    h(
      "div",
      { class: "row between" },
      h("h2", {}, "The same call"),
      navigator.clipboard && h("button", { class: "quiet", onclick: copy }, "Copy"),
    ),
    h("pre", { tabindex: 0 }, command),
  ];
}

export function predictPanel(view, tree) {
  const typed = new Map(); // by column name, so that it outlasts a change of tree
  const [fields, result] = [
    h("div", { class: "fields" }),
    h("div", { class: "stack", "aria-live": "polite" }),
  ];
  let columns = [];
  let examples;

  async function score() {
    const json = {
      rows: [
        Object.fromEntries(columns.map((column) => [column.name, cell(column, typed.get(column.name))])),
      ],
    };
    const [resource, query] = [`${view.resource}/predict`, { ...view.query, explain: true }];
    const reply = await call("POST", resource, { json, query, signal: view.signal });
    fill(result, answer(reply, curl(address(resource, view.served ? { explain: true } : query), json)));
    tree.light(reply.leaf_ids[0]);
  }

  async function scoreAndReveal() {
    await score();
    result.firstElementChild.scrollIntoView({ block: "nearest" });
  }

  const showFields = () =>
    fill(
      fields,
      columns.map((column, at) => columnField(column, at, typed)),
    );

  async function useExample() {
    examples ??= (await get(path`v1/datasets/${view.model.dataset_id}/rows`, { limit: 200 })).rows;
    const row = examples[Math.floor(Math.random() * examples.length)];
    for (const [name, value] of Object.entries(row)) typed.set(name, String(value ?? ""));
    showFields();
    await scoreAndReveal();
  }

  async function load() {
    ({ columns } = await get(`${view.resource}/rules`, { ...view.query, limit: 0 }, view.signal));
    showFields();
    if (result.hasChildNodes()) await score().catch((error) => fill(result, notice("error", error.message)));
    else tree.light(null);
  }

  const buttons = [
    h("button", { class: "primary" }, "Predict"),
    h("button", { type: "button", onclick: action(useExample, result) }, "Use a training row"),
  ];
  const form = h(
    "form",
    { class: "stack", onsubmit: action(scoreAndReveal, result) },
    fields,
    h("div", { class: "row" }, buttons),
  );
  return { element: h("section", { class: "stack" }, form, result), load };
}
