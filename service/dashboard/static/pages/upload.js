// The start: a file becomes a dataset.

import { call, get } from "../lib/api.js";
import { fill, h, path } from "../lib/dom.js";
import { notice } from "../lib/feedback.js";
import { foldedOptions } from "../lib/options.js";
import { table } from "../lib/widgets.js";
import { MODEL_COLUMNS } from "./lists.js";

const readingSchemas = (document) =>
  Object.fromEntries(
    document.paths["/v1/datasets"].post.parameters
      .filter((each) => each.in === "query")
      .map((each) => [each.name, each.schema]),
  );

function uploader(options, status, signal) {
  let busy = false;
  return async function upload(file) {
    if (!file || busy) return;
    busy = true;
    const progress = h("progress", { value: 0, "aria-label": "Upload" });
    const doing = h("p", {}, `Uploading ${file.name}`);
    fill(status, doing, progress);
    const onprogress = (share) => {
      progress.value = share;
      if (share === 1) fill(doing, `Reading ${file.name}`);
    };
    try {
      const query = { ...options.read(), name: file.name };
      location.hash = path`#/datasets/${(await call("POST", "v1/datasets", { file, query, signal, onprogress })).id}`;
    } catch (error) {
      options.element.open = true;
      fill(
        status,
        notice("error", error.message),
        h("div", {}, h("button", { onclick: () => upload(file) }, "Try again")),
      );
    }
    busy = false;
  };
}

// A file may be dropped anywhere on the page; the browser would otherwise leave to show it.
function dropZone(upload, signal) {
  const input = h("input", {
    type: "file",
    class: "unseen",
    onchange: () => (upload(input.files[0]), (input.value = "")),
  });
  const zone = h(
    "label",
    { class: "drop" },
    input,
    h("strong", {}, "Drop a table here"),
    h("span", { class: "button primary" }, "Choose a file"),
    h("small", {}, "CSV, TSV, Excel, Parquet or JSON, with the column names first"),
  );
  const handle = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") upload(event.dataTransfer.files[0]);
  };
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, handle, { signal });
  return zone;
}

export async function uploadPage({ signal }) {
  const recent = (await get("v1/models", { limit: 5 }, signal)).items;
  const options = foldedOptions("How to read the file", readingSchemas, { name: null });
  const status = h("div", { class: "stack", "aria-live": "polite" });
  const content = h(
    "div",
    { class: "page slim" },
    h(
      "header",
      { class: "welcome" },
      h("h1", {}, "From a table to one small tree"),
      h(
        "p",
        {},
        "Pick the column to predict. Prunery grows a decision tree, prunes it to the right size and serves it.",
      ),
    ),
    dropZone(uploader(options, status, signal), signal),
    status,
    options.element,
    recent.length > 0 && [
      h("h2", {}, "Latest models"),
      h("div", { class: "card scroll" }, table(MODEL_COLUMNS, recent)),
    ],
  );
  return { title: "New tree", content };
}
