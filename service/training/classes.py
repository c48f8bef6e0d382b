"""The classes of a target, and the options that name them."""

from collections.abc import Mapping, Sequence

import numpy as np

import engine
from service.models.tables import Label
from service.reading.cells import Floats
from service.reading.column import Column
from service.reading.errors import listed, quote
from service.reading.levels import LevelIndex
from service.training.errors import UnknownLabel


def find_classes(target: Column, cells: Floats) -> list[Label]:
    """The sorted classes, given the target's present cells."""
    values = range(len(target.levels)) if target.type == "categorical" else np.unique(cells).tolist()
    return [target.label(value) for value in values]


def class_indices(target: Column, classes: Sequence[Label], cells: Floats) -> Floats:
    """The index of each present cell's class, or UNSEEN."""
    if target.type == "categorical":
        return cells
    values = np.array(classes, np.float64)
    indices = np.searchsorted(values, cells).clip(max=len(values) - 1)
    return np.where(values[indices] == cells, indices, engine.UNSEEN)


def class_text(label: Label) -> str:
    """A class as a key, a header or a parameter spells it."""
    return str(label).lower() if isinstance(label, bool) else str(label)


class Labels:
    """Finds a class by its text, so that `"1"` and `"1.0"` name the class 1, and `"true"` the class true."""

    def __init__(self, classes: Sequence[Label], field: str) -> None:
        self._field, self._texts = field, list(map(class_text, classes))
        self._index = LevelIndex(self._texts)

    def __getitem__(self, text: str) -> int:
        if (code := self._index.exact.get(text)) is None and (code := self._index.find(text)) is None:
            raise UnknownLabel(f"{self._field}: {quote(text)} is no class. They are {listed(self._texts)}.")
        return int(code)


def class_weights(weights: Mapping[str, float], classes: Sequence[Label]) -> Floats:
    labels, vector = Labels(classes, "class_weight"), np.ones(len(classes))
    for label, weight in weights.items():
        vector[labels[label]] = weight
    return vector


def balancing_weights(y: Floats, weight: Floats | None) -> Floats:
    """The class weights that give every class the same total."""
    totals = np.bincount(y.astype(np.intp), None if weight is None else weight / weight.max())
    return np.asarray(totals.mean() / totals)


def cost_matrix(costs: Mapping[str, Mapping[str, float]] | None, classes: Sequence[Label]) -> Floats | None:
    """[actual, predicted]. A cost that is left out is 1, or 0 for the right answer."""
    if costs is None:
        return None
    labels, matrix = Labels(classes, "costs"), 1 - np.eye(len(classes))
    for actual, by_prediction in costs.items():
        row = matrix[labels[actual]]
        for predicted, cost in by_prediction.items():
            row[labels[predicted]] = cost
    return matrix
