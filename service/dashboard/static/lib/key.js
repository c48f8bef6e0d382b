// The API key, kept for as long as the tab is open.

import { h, reload } from "./dom.js";
import { ask } from "./feedback.js";

const button = document.getElementById("key");
let asking = null;

export const currentKey = () => sessionStorage.getItem("key");

// Calls that are refused at the same time share one question.
export function askForKey(reason) {
  const input = h("input", { type: "password", autocomplete: "off", required: true, pattern: "[ -~]+" });
  const submit = () => {
    sessionStorage.setItem("key", input.value.trim());
    button.hidden = false;
  };
  const content = [h("p", {}, reason), h("label", { class: "field" }, h("span", {}, "API key"), input)];
  asking ??= ask({ title: "Enter a key", content, verb: "Continue", submit }).finally(() => (asking = null));
  return asking;
}

button.hidden = !currentKey();
button.addEventListener(
  "click",
  async () => (await askForKey("The new key replaces the one in use.")) && reload(),
);
