// Aliases, and the way back to an earlier version of one.

import { call, get } from "../lib/api.js";
import { h, path, reload } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { when } from "../lib/format.js";
import { badge, deleteButton, heading, listPage, modelAddress, table } from "../lib/widgets.js";

const TREE = {
  title: "Tree",
  cell: (pin) => h("a", { href: modelAddress(pin.model_id, pin.subtree) }, pin.subtree),
};
const MODEL = { title: "Model", kind: "wide", cell: (pin) => h("code", {}, pin.model_id) };

export function aliasesPage({ signal }) {
  const columns = [
    { title: "Name", cell: (alias) => h("a", { href: path`#/aliases/${alias.name}` }, alias.name) },
    TREE,
    MODEL,
    { title: "Version", kind: "number", cell: (alias) => alias.version },
    { title: "Changed", kind: "time wide", cell: (alias) => when(alias.updated_at) },
  ];
  const empty = "An alias is a lasting name, such as production, for one tree. Set one on a model's page.";
  return listPage({ title: "Aliases", resource: "v1/aliases", columns, empty, signal });
}

function rollbackButton(alias, to) {
  const onclick = action(async () => {
    await call("POST", path`v1/aliases/${alias.name}/rollback`, { json: { to }, version: alias.version });
    toast(`${alias.name} serves the tree of version ${to} again.`);
    reload();
  });
  return h("button", { onclick, "aria-label": `Roll back to version ${to}` }, "Roll back");
}

export async function aliasPage({ name, signal }) {
  const alias = await get(path`v1/aliases/${name}`, {}, signal);
  const control = ({ version }) =>
    version === alias.version ? badge("Serving", "succeeded") : rollbackButton(alias, version);
  const columns = [
    { title: "Version", cell: (pin) => pin.version },
    TREE,
    MODEL,
    { title: "Set", kind: "time wide", cell: (pin) => when(pin.created_at) },
    { title: h("span", { class: "unseen" }, "Action"), kind: "number", cell: control },
  ];
  const content = h(
    "div",
    { class: "page" },
    heading(
      alias.name,
      ["Answers at ", h("code", {}, path`/v1/models/${alias.name}/predict`)],
      deleteButton(
        "aliases",
        alias.name,
        "Delete this alias?",
        "Calls that use its name will fail, and its history is lost. The models stay.",
      ),
    ),
    h("div", { class: "card scroll" }, table(columns, alias.history)),
  );
  return { title: alias.name, content };
}
