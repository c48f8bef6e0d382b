// What was inferred from a table, and the form that trains on it.

import { get } from "../lib/api.js";
import { h, path } from "../lib/dom.js";
import { warnings } from "../lib/feedback.js";
import { counted, when, whole } from "../lib/format.js";
import { badge, deleteButton, heading, table } from "../lib/widgets.js";
import { trainingForm } from "./training.js";

const TYPES = { numeric: "Number", categorical: "Category", datetime: "Date" };

function columnTable(columns, useBox) {
  return table(
    [
      { title: "Use", kind: "tight", cell: useBox },
      { title: "Column", kind: "name", cell: (column) => column.name },
      { title: "Type", cell: (column) => badge(TYPES[column.type], column.type) },
      { title: "Missing", kind: "number", cell: (column) => (column.missing ? whole(column.missing) : "–") },
      { title: "Distinct", kind: "number wide", cell: (column) => whole(column.distinct) },
      { title: "Examples", kind: "examples wide", cell: (column) => column.examples.slice(0, 6).join(", ") },
    ],
    columns,
  );
}

export async function datasetPage({ name, signal }) {
  const resource = path`v1/datasets/${name}`;
  const [dataset, { rows }] = await Promise.all([
    get(resource, {}, signal),
    get(`${resource}/rows`, { limit: 100 }, signal),
  ]);
  for (const column of dataset.columns) {
    column.examples = [...new Set(rows.map((row) => row[column.name]))].filter((value) => value !== null);
  }
  const title = dataset.name || dataset.id;
  const facts = `${counted(dataset.rows, "row")} · ${counted(dataset.columns.length, "column")} · ${when(dataset.created_at)}`;
  const { form, useBox } = trainingForm(dataset);
  const content = h(
    "div",
    { class: "page" },
    heading(
      title,
      facts,
      deleteButton(
        "datasets",
        dataset.id,
        "Delete this dataset?",
        "Its rows are removed for good. Models that were trained on it stay.",
      ),
    ),
    warnings(dataset.warnings),
    form,
    h("div", { class: "card scroll" }, columnTable(dataset.columns, useBox)),
  );
  return { title, content };
}
