// The panels beside the tree. A panel is {element, load()}, and only the open one loads.

import { h } from "../lib/dom.js";

export function tabs(view, panels) {
  const names = Object.keys(panels);
  let open = names[0];
  const refresh = view.refresher(() => panels[open].load());
  const buttons = names.map((name) =>
    h("button", { role: "tab", onclick: () => (select(name), refresh()) }, name),
  );
  const bodies = names.map((name) =>
    h("div", { role: "tabpanel", "aria-label": name }, panels[name].element),
  );

  function select(chosen) {
    open = chosen;
    names.forEach((name, at) => {
      Object.assign(buttons[at], { ariaSelected: name === open, tabIndex: name === open ? 0 : -1 });
      bodies[at].hidden = name !== open;
    });
  }

  function onkeydown({ key }) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!move) return;
    const next = buttons.at((names.indexOf(open) + move) % names.length);
    next.focus();
    next.click();
  }

  select(open);
  view.on("show", refresh);
  return h("aside", { class: "card side" }, h("div", { role: "tablist", onkeydown }, buttons), bodies);
}
