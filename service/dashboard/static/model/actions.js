// What can be done with the tree on show.

import { call, get, openapi, request } from "../lib/api.js";
import { fill, h, path } from "../lib/dom.js";
import { action, ask, notice, toast } from "../lib/feedback.js";
import { leaves, when } from "../lib/format.js";
import { field } from "../lib/widgets.js";

const FORMAT_NAMES = {
  text: "Outline",
  rules: "Rules",
  sql: "SQL expression",
  svg: "Picture",
  dot: "Graphviz",
};

export function serveButton(view) {
  const onclick = action(async () => {
    if (view.served) return;
    view.model.chosen = await call("PUT", `${view.resource}/chosen`, { json: { subtree: view.subtree } });
    view.show(view.model.chosen.subtree);
    view.dispatchEvent(new Event("serve"));
    toast(`The model now serves the tree with ${leaves(view.model.chosen.leaves)}.`);
  });
  const button = h("button", { class: "primary serve", onclick });
  view.on(
    "show serve",
    () => (fill(button, view.served ? "Being served" : "Serve this tree").ariaDisabled = view.served),
  );
  return button;
}

export function aliasButton(view) {
  const onclick = action(async () => {
    const aliases = (await get("v1/aliases", { limit: 100 })).items;
    const name = h("input", {
      required: true,
      list: "aliases",
      placeholder: "production",
      autocomplete: "off",
    });
    const existing = () => aliases.find((alias) => alias.name === name.value.trim());
    const moving = h("div");
    name.addEventListener("input", () =>
      fill(
        moving,
        existing() &&
          notice(
            "warning",
            `This moves ${existing().name} from the tree that it has served since ${when(existing().updated_at)}.`,
          ),
      ),
    );
    const submit = async () => {
      const json = { model_id: view.model.id, subtree: view.subtree };
      const alias = await call("PUT", path`v1/aliases/${name.value.trim()}`, {
        json,
        version: existing()?.version,
      });
      toast([
        h("a", { href: path`#/aliases/${alias.name}` }, alias.name),
        ` now serves this tree, as version ${alias.version}.`,
      ]);
    };
    const content = [
      h(
        "p",
        {},
        "Callers use the alias in place of a model's id. It keeps to this tree until you move it, and you can roll a move back.",
      ),
      field("Alias", name),
      moving,
      h(
        "datalist",
        { id: "aliases" },
        aliases.map((alias) => h("option", { value: alias.name })),
      ),
    ];
    ask({ title: "Point an alias at this tree", content, verb: "Set alias", submit });
  });
  return h("button", { onclick }, "Alias");
}

async function download(view, format) {
  const reply = await request("GET", `${view.resource}/export`, { query: { ...view.query, format } });
  const href = URL.createObjectURL(
    new Blob([reply.responseText], { type: reply.getResponseHeader("Content-Type") }),
  );
  h("a", {
    href,
    download: reply.getResponseHeader("Content-Disposition").match(/filename="(.+)"/)[1],
  }).click();
  URL.revokeObjectURL(href);
}

export function exportMenu(view) {
  const menu = h("div", { class: "menu", popover: true, id: "exports" });
  const item = (format) =>
    h(
      "button",
      { onclick: action(() => (menu.hidePopover(), download(view, format))) },
      FORMAT_NAMES[format] ?? format,
      h("code", {}, format),
    );
  const button = h("button", { popovertarget: menu.id }, "Export");
  const list = action(async () =>
    fill(menu, (await openapi()).components.schemas.ExportFormat.enum.map(item)),
  );
  menu.addEventListener("beforetoggle", () => {
    const { left, bottom } = button.getBoundingClientRect();
    Object.assign(menu.style, { left: `${left + scrollX}px`, top: `${bottom + scrollY + 4}px` });
  });
  menu.addEventListener("toggle", list, { once: true });
  return [button, menu];
}
