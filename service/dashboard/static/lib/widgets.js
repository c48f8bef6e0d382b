// Parts that several pages share.

import { call, get } from "./api.js";
import { h, path } from "./dom.js";
import { action, ask } from "./feedback.js";

export const badge = (text, kind = "") => h("span", { class: `badge ${kind}` }, text);

export const field = (label, control, hint) =>
  h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));

// `choices` are pairs of a value and its label.
export const select = (choices, attributes = {}) =>
  h(
    "select",
    attributes,
    choices.map(([value, label]) => h("option", { value }, label)),
  );

export const heading = (title, subtitle, ...actions) =>
  h(
    "header",
    { class: "heading" },
    h("div", {}, h("h1", {}, title), subtitle && h("p", {}, subtitle)),
    h("div", { class: "row" }, actions),
  );

export const modelAddress = (model, subtree) =>
  path`#/models/${model}` + (subtree ? path`?subtree=${subtree}` : "");

export function bar(share) {
  const filled = h("span");
  filled.style.width = `${100 * share}%`;
  return h("span", { class: "bar" }, filled);
}

// A column is {title, cell(item), kind}. Kinds are "number", and "wide" for one that a narrow screen leaves out.
export const tableRow = (columns, item) =>
  h(
    "tr",
    {},
    columns.map(({ cell, kind }) => h("td", { class: kind }, cell(item))),
  );

export function table(columns, items) {
  const titles = columns.map(({ title, kind }) => h("th", { class: kind, scope: "col" }, title));
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, titles)),
    h(
      "tbody",
      {},
      items.map((item) => tableRow(columns, item)),
    ),
  );
}

const nothingYet = (text) =>
  h(
    "div",
    { class: "card empty" },
    h("p", {}, text),
    h("a", { class: "button primary", href: "#/" }, "Upload a table"),
  );

// The page of a resource's list, which grows on request.
export async function listPage({ title, resource, columns, empty, signal }) {
  const read = (cursor) => get(resource, { limit: 50, cursor }, signal);
  let page = await read();
  const list = table(columns, page.items);
  const onclick = action(async () => {
    page = await read(page.next);
    list.tBodies[0].append(...page.items.map((item) => tableRow(columns, item)));
    more.hidden = !page.next;
  });
  const more = h("button", { class: "more", hidden: !page.next, onclick }, "Show older");
  const start = h("a", { class: "button primary", href: "#/" }, "New tree");
  const body = page.items.length
    ? [heading(title, null, start), h("div", { class: "card scroll" }, list), more]
    : [heading(title), nothingYet(empty)];
  return { title, content: h("div", { class: "page" }, body) };
}

// Deletes `v1/{section}/{name}` after asking, then shows the section's list.
export function deleteButton(section, name, title, consequence) {
  const submit = () => call("DELETE", path`v1/${section}/${name}`);
  const onclick = async () => {
    if (await ask({ title, content: h("p", {}, consequence), verb: "Delete", danger: true, submit }))
      location.hash = `#/${section}`;
  };
  return h("button", { class: "quiet", onclick }, "Delete");
}
