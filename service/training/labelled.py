"""Another dataset's rows, read by a model's columns, to prune on or to evaluate."""

from collections.abc import Sequence

import numpy as np

import engine
from service.datasets.loading import describe, load_as, load_values
from service.datasets.tables import DatasetRow
from service.models.tables import Label
from service.reading.column import Column
from service.schemas import Notice
from service.training import notices
from service.training.classes import class_indices
from service.training.outcomes import usable_rows
from service.training.rows import keep_rows


def load_labelled(
    dataset: DatasetRow,
    features: Sequence[Column],
    target: Column,
    classes: Sequence[Label] | None,
    field: str,
    weight_column: str | None = None,
) -> tuple[engine.Sample, list[Notice]]:
    """The rows that have a target. A class that training never saw is UNSEEN.

    `field` is where the request names the dataset. Without the weight column, each row counts once.
    """
    matrix, weight = load_as(dataset, [*features, target]), None
    if weight_column is not None and weight_column in describe(dataset):
        weight = load_values(dataset, [weight_column])[0]
    kept = usable_rows(target, matrix.x[-1], weight, field)
    unlabelled = np.count_nonzero(np.isnan(matrix.x[-1]))
    values = keep_rows(matrix.x, kept)
    y = class_indices(target, classes, values[-1]) if classes else values[-1]
    unknown = np.count_nonzero(y == engine.UNSEEN) if classes else 0
    matrix.unseen.pop(target.name, None)
    warnings = [*notices.about_labelled(field, target, int(unlabelled), int(unknown)), *matrix.warnings]
    return engine.Sample(values[:-1], y, None if weight is None else weight[kept]), warnings


def known_classes_only(sample: engine.Sample) -> engine.Sample:
    """The sample without its rows of an UNSEEN class. Its `x` is overwritten."""
    known = sample.y != engine.UNSEEN
    weight = None if sample.weight is None else sample.weight[known]
    return engine.Sample(keep_rows(sample.x, known), sample.y[known], weight)
