// How the page answers what people do.

import { fill, h, prose } from "./dom.js";

export const notice = (kind, message) =>
  h("p", { class: `notice ${kind}`, role: kind === "error" && "alert" }, prose(message));

export const warnings = (list) => list.map((warning) => notice("warning", warning.message));

let toastTimer;

export function toast(message, kind = "done") {
  const place = fill(document.getElementById("toast"), h("p", { class: kind }, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(place), kind === "done" ? 4000 : 10000);
}

export const complain = (error) => error.name !== "AbortError" && toast(error.message, "error");

// An event handler that ignores repeats while it works. A failure shows in `errors`, or else as a toast.
export function action(work, errors) {
  return async (event) => {
    event.preventDefault();
    const source = event.currentTarget;
    if (source.ariaBusy) return;
    source.ariaBusy = true;
    if (errors) fill(errors);
    try {
      await work(event);
    } catch (error) {
      if (errors) fill(errors, notice("error", error.message)).scrollIntoView({ block: "nearest" });
      else complain(error);
    } finally {
      source.ariaBusy = null;
    }
  };
}

// Resolves to whether `submit` ran to its end. If it throws, the dialog stays open and says why.
export function ask({ title, content, verb, danger = false, submit = () => {} }) {
  const errors = h("div");
  const onsubmit = action(async () => {
    await submit();
    dialog.close("done");
  }, errors);
  const buttons = [
    h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
    h("button", { class: danger ? "danger" : "primary" }, verb),
  ];
  const form = h(
    "form",
    { class: "stack", onsubmit },
    h("h2", {}, title),
    content,
    errors,
    h("div", { class: "row end" }, buttons),
  );
  const dialog = document.body.appendChild(h("dialog", { "aria-label": title }, form));
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    }),
  );
}
