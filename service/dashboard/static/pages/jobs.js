// Jobs, with their progress kept up to date.

import { call, get } from "../lib/api.js";
import { fill, h, path } from "../lib/dom.js";
import { action, complain, notice } from "../lib/feedback.js";
import { sentence, when } from "../lib/format.js";
import { badge, heading, listPage, modelAddress } from "../lib/widgets.js";

const unfinished = (job) => ["queued", "running"].includes(job.status);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const stage = (job) => (job.status === "queued" ? "Waiting for a worker" : sentence(job.progress.stage));

function outcome(job) {
  if (job.error) return notice("error", job.error.detail);
  return job.model_id && h("a", { href: modelAddress(job.model_id) }, "Open the model");
}

// The same button stays while the job runs, so that it keeps the keyboard's focus.
function liveStatus(job) {
  const [label, doing, progress] = [h("span"), h("small"), h("progress", { "aria-label": "Progress" })];
  const cancel = action(async () => update(await call("POST", path`v1/jobs/${job.id}/cancel`)));
  const detail = h(
    "div",
    { class: "running" },
    h("div", {}, progress, doing),
    h("button", { onclick: cancel }, "Cancel"),
  );
  function update(now) {
    Object.assign(job, now);
    fill(label, badge(sentence(job.status), job.status));
    if (!unfinished(job)) return fill(detail, outcome(job));
    progress.value = job.progress.fraction;
    return fill(doing, `${stage(job)} · ${Math.floor(100 * job.progress.fraction)}%`);
  }
  update(job);
  return { job, label, detail, update };
}

// Polls while the page is shown, and goes on through an outage of the service.
async function watch(statuses, signal, finished = () => {}) {
  for (let wait = 300; await pause(wait), !signal.aborted;) {
    const id = [...statuses.values()]
      .map(({ job }) => job)
      .filter(unfinished)
      .slice(0, 100)
      .map((job) => job.id);
    if (!id.length) continue;
    try {
      const { items } = await get("v1/jobs", { id, limit: id.length }, signal);
      for (const job of items) statuses.get(job.id).update(job);
      items.filter((job) => job.model_id).forEach(finished);
      wait = 300;
    } catch (error) {
      complain(error);
      wait = 3000;
    }
  }
}

export function jobsPage({ signal }) {
  const statuses = new Map();
  const status = (job) => statuses.get(job.id) ?? statuses.set(job.id, liveStatus(job)).get(job.id);
  const columns = [
    { title: "Target", cell: (job) => h("a", { href: path`#/jobs/${job.id}` }, job.params.target) },
    { title: "Status", cell: (job) => status(job).label },
    { title: "Result", kind: "result", cell: (job) => status(job).detail },
    { title: "Created", kind: "time wide", cell: (job) => when(job.created_at) },
  ];
  watch(statuses, signal);
  return listPage({
    title: "Jobs",
    resource: "v1/jobs",
    columns,
    empty: "No job has been submitted yet.",
    signal,
  });
}

function described(value) {
  if (Array.isArray(value)) return value.map(described).join(", ");
  if (typeof value !== "object") return String(value);
  const { name, ...rest } = value.method ? value : {};
  const set = Object.entries(name ? rest : value).filter(
    ([key, each]) => each !== null && !(key === "method" && each === name),
  );
  return [name, set.length && `(${set.map(([key, each]) => `${key}: ${described(each)}`).join(", ")})`]
    .filter(Boolean)
    .join(" ");
}

function parameters(params) {
  const set = Object.entries(params).filter(([, value]) => value !== null);
  const rows = set.map(([name, value]) => [h("dt", {}, name), h("dd", {}, described(value))]);
  return h("details", { class: "options" }, h("summary", {}, "Options in effect"), h("dl", {}, rows));
}

export async function jobPage({ name, query, signal }) {
  const status = liveStatus(await get(path`v1/jobs/${name}`, {}, signal));
  const { job } = status;
  const open = (done) => location.replace(modelAddress(done.model_id));
  if (job.model_id && query.has("follow")) open(job);
  watch(new Map([[job.id, status]]), signal, open);
  const title = `Job for ${job.params.target}`;
  const facts = [
    `${when(job.created_at)} · `,
    h("a", { href: path`#/datasets/${job.params.dataset_id}` }, "Dataset"),
  ];
  const card = h("div", { class: "card padded stack" }, status.label, status.detail);
  return {
    title,
    content: h("div", { class: "page slim" }, heading(title, facts), card, parameters(job.params)),
  };
}
