// The lists of datasets and of models.

import { h, path } from "../lib/dom.js";
import { sentence, when, whole } from "../lib/format.js";
import { listPage, modelAddress } from "../lib/widgets.js";

const CREATED = { title: "Created", kind: "time", cell: (item) => when(item.created_at) };

const DATASET_COLUMNS = [
  {
    title: "Name",
    cell: (dataset) => h("a", { href: path`#/datasets/${dataset.id}` }, dataset.name || dataset.id),
  },
  { title: "Rows", kind: "number", cell: (dataset) => whole(dataset.rows) },
  { title: "Columns", kind: "number wide", cell: (dataset) => whole(dataset.columns.length) },
  CREATED,
];

export const MODEL_COLUMNS = [
  { title: "Target", cell: (model) => h("a", { href: modelAddress(model.id) }, model.target) },
  { title: "Task", kind: "wide", cell: (model) => sentence(model.task) },
  { title: "Served tree", kind: "wide", cell: (model) => model.chosen.subtree },
  { title: "Leaves", kind: "number", cell: (model) => whole(model.chosen.leaves) },
  CREATED,
];

export const datasetsPage = ({ signal }) =>
  listPage({
    title: "Datasets",
    resource: "v1/datasets",
    columns: DATASET_COLUMNS,
    empty: "No table has been uploaded yet.",
    signal,
  });

export const modelsPage = ({ signal }) =>
  listPage({
    title: "Models",
    resource: "v1/models",
    columns: MODEL_COLUMNS,
    empty: "No tree has been trained yet.",
    signal,
  });
