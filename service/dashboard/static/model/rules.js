// The rules of the tree on show. Picking one lights its way through the tree.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { predicted, whole } from "../lib/format.js";

const SHOWN = 100;

export function rulesPanel(view, tree) {
  const element = h("div", { class: "rules" });
  const term = ({ text, also }) =>
    h("span", { class: "term" }, text, also.length > 0 && h("small", {}, ` or ${also.join(" or ")}`));

  function item(rule) {
    const onclick = ({ currentTarget }) => {
      const lit = currentTarget.ariaPressed !== "true";
      for (const button of element.querySelectorAll("button"))
        button.ariaPressed = lit && button === currentTarget;
      tree.light(lit ? rule.leaf_id : null);
    };
    const answer = h("strong", {}, `${view.model.target} = ${predicted(view.model, rule.prediction)}`);
    const terms = rule.conditions.length
      ? rule.conditions.map(term)
      : h("span", { class: "term" }, "Every row");
    return h(
      "button",
      { onclick, "aria-pressed": "false" },
      answer,
      terms,
      h("small", { class: "evidence" }, rule.evidence),
    );
  }

  async function load() {
    tree.light(null);
    const { rules, leaves } = await get(
      `${view.resource}/rules`,
      { ...view.query, limit: SHOWN },
      view.signal,
    );
    const rest =
      leaves > rules.length &&
      h("p", {}, `These are the ${SHOWN} largest of ${whole(leaves)} leaves. The Rules export has them all.`);
    fill(element, rules.map(item), rest);
  }

  return { element, load };
}
