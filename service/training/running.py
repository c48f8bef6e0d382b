"""In the worker: load a job's rows, train on them, and store the trees."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

import engine
from service.database import reading
from service.datasets.loading import describe, get_dataset, load_columns, load_values
from service.datasets.tables import DatasetRow
from service.reading.cells import Floats
from service.reading.column import Column
from service.schemas import Notice
from service.training import notices
from service.training.errors import NoLabelledRows
from service.training.labelled import known_classes_only, load_labelled
from service.training.outcomes import Outcomes, read_outcomes
from service.training.request import JobRequest
from service.training.rows import drop_unused_levels, keep_rows
from service.training.saving import Trained, write_trees

Progress = Callable[[str, float], None]

LOADED, TRAINED = 0.03, 0.97
"""The engine's part of a job's progress lies between these."""


class _Table(NamedTuple):
    features: list[Column]
    x: Floats
    outcomes: Outcomes


def _load(dataset: DatasetRow, request: JobRequest) -> _Table:
    names = request.features or []
    *features, target = load_columns(dataset, [*names, request.target])
    values = load_values(dataset, [*names, *request.roles.values()])
    outcomes = read_outcomes(request, target, values[len(names) :])
    x = keep_rows(values[: len(names)], outcomes.kept)
    if not outcomes.kept.all():
        features = list(map(drop_unused_levels, features, x))
    return _Table(features, x, outcomes)


def _load_validation(
    dataset: DatasetRow, request: JobRequest, table: _Table
) -> tuple[engine.Sample, Sequence[Notice]]:
    target, classes, field = table.outcomes.target, table.outcomes.classes, "validation_dataset_id"
    sample, warnings = load_labelled(dataset, table.features, target, classes, field, request.weight_column)
    if classes and not len((sample := known_classes_only(sample)).y):
        raise NoLabelledRows(f"{field}: no row has a class that occurs in training. Check their spelling.")
    return sample, warnings


def _pose(table: _Table, validation: engine.Sample | None) -> engine.Problem:
    features, x, outcomes = table
    return engine.Problem(
        sample=engine.Sample(x, outcomes.y, outcomes.weight),
        levels=np.array([len(column.levels) for column in features], np.int32),
        grain=np.array([column.grain for column in features], np.float64),
        classes=len(outcomes.classes),
        class_weight=outcomes.class_weight,
        costs=outcomes.costs,
        fold=outcomes.fold,
        validation=validation,
    )


def _train(request: JobRequest, threads: int, progress: Progress) -> tuple[engine.Model, dict[str, object]]:
    """The model, and what its row says about the data. The table itself is freed on return."""
    with reading() as session:
        dataset = get_dataset(session, request.dataset_id)
        held = get_dataset(session, request.validation_dataset_id) if request.validation_dataset_id else None
    table, validation = _load(dataset, request), None
    warnings = [*notices.about_columns(describe(dataset), request), *notices.about_outcomes(table.outcomes)]
    if held:
        validation, more = _load_validation(held, request, table)
        warnings += [*more, *notices.about_validation(held.sha256 == dataset.sha256)]
    problem = _pose(table, validation)
    model = engine.train(problem, request, threads=threads, progress=progress)
    warnings += notices.about_model(request, table.features, problem, model)
    return model, {
        "dataset_sha256": dataset.sha256,
        "validation_sha256": held.sha256 if held else None,
        "classes": table.outcomes.classes or None,
        "columns": [column.model_dump() for column in (*table.features, table.outcomes.target)],
        "warnings": [warning.model_dump() for warning in warnings],
    }


def run(request: JobRequest, threads: int, progress: Progress) -> Trained:
    """Train on a resolved request. What it stores is swept away unless `save` follows."""
    progress("loading", 0)
    model, data = _train(
        request, threads, lambda stage, at: progress(stage, LOADED + (TRAINED - LOADED) * at)
    )
    progress("saving", TRAINED)
    return write_trees(request, model, data)
