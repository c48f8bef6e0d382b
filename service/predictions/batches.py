"""Scores a file. It is read whole first, so that a bad cell is an error and never half a reply."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

import engine
from service.models.scores import predict_in_slices
from service.models.served import Served
from service.predictions.schemas import PredictOptions
from service.reading.cells import Floats, read_table
from service.reading.errors import RepeatedColumn, listed
from service.reading.files import read_file
from service.reading.spool import Spool
from service.reading.table import Wanted
from service.rules.explanations import explain
from service.schemas import Notice
from service.training.classes import class_text


class Batch(NamedTuple):
    frames: Iterator[pl.DataFrame]  # at least one, each scored when it is asked for
    warnings: list[Notice]


def _answers(served: Served, x: Floats, prediction: engine.Prediction, explained: bool) -> pl.DataFrame:
    answers = pl.Series(prediction.value[:, 0])
    if served.classes:
        answers = pl.Series(served.classes, strict=False).gather(
            engine.decide(prediction.value, served.costs)
        )
    columns = {"prediction": answers, "leaf_id": pl.Series(served.tree.ids[prediction.leaf])}
    for label, shares in zip(served.classes or (), prediction.value.T, strict=False):
        columns[f"probability_{class_text(label)}"] = pl.Series(shares)
    if explained:
        columns["explanation"] = pl.Series(
            [why.text for why in explain(served, x, prediction)], dtype=pl.String
        )
    return pl.DataFrame(columns)


def _frames(served: Served, x: Floats, kept: list[pl.Series], explained: bool) -> Iterator[pl.DataFrame]:
    for rows, prediction in predict_in_slices(served, x):
        answers = _answers(served, x[:, rows], prediction, explained)
        if clashes := [cells.name for cells in kept if cells.name in answers.columns]:
            raise RepeatedColumn(
                f"keep: the reply has a column {listed(clashes)} of its own. Rename the file's."
            )
        yield pl.DataFrame([*(cells[rows] for cells in kept), *answers])


def score_file(served: Served, file: Spool, options: PredictOptions) -> Batch:
    keep = list(dict.fromkeys(options.keep))
    table = read_file(file, options, Wanted.by(served.features, keep=keep))
    matrix, kept = read_table(served.features, table), [table.columns[name].alias(name) for name in keep]
    return Batch(_frames(served, matrix.x, kept, options.explain), [*table.warnings, *matrix.warnings])
