// Shows the page that the address names. A page is a function from {name, query, signal} to {title, content}
// and, if it must measure its content, a `start` to call once that is in place.

import { h } from "./lib/dom.js";
import { notice } from "./lib/feedback.js";
import { modelPage } from "./model/page.js";
import { aliasPage, aliasesPage } from "./pages/aliases.js";
import { datasetPage } from "./pages/dataset.js";
import { jobPage, jobsPage } from "./pages/jobs.js";
import { datasetsPage, modelsPage } from "./pages/lists.js";
import { uploadPage } from "./pages/upload.js";

// For each section, the page of all its things and the page of one.
const SECTIONS = new Map([
  ["", [uploadPage]],
  ["datasets", [datasetsPage, datasetPage]],
  ["jobs", [jobsPage, jobPage]],
  ["models", [modelsPage, modelPage]],
  ["aliases", [aliasesPage, aliasPage]],
]);

const main = document.querySelector("main");
let visit = new AbortController();

function failedPage(error) {
  const title = "This page cannot be shown";
  const home = h("a", { href: "#/" }, "Go to the start");
  return {
    title,
    content: h(
      "div",
      { class: "page slim" },
      h("h1", {}, title),
      notice("error", error.message),
      h("p", {}, home),
    ),
  };
}

async function load(section, name, query, signal) {
  const page = SECTIONS.get(section)?.[name ? 1 : 0];
  if (!page) throw new Error("There is no page at this address.");
  return page({ name: decodeURIComponent(name), query: new URLSearchParams(query), signal });
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [section, name = ""] = path.split("/");
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
  main.ariaBusy = true;
  const { title, content, start } = await load(section, name, query, signal).catch(failedPage);
  if (signal.aborted) return;
  document.title = `${title} · Prunery`;
  main.ariaBusy = null;
  main.replaceChildren(content);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  start?.();
}

addEventListener("hashchange", show);
show();
