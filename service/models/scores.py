"""How well one tree predicts labelled rows. Every row counts once, whatever the model's weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import engine
from service.models.served import Served
from service.reading.cells import Floats
from service.reading.threads import in_order

ROWS_AT_ONCE, NUMBERS_AT_ONCE = 2**16, 2**20


class Groups(NamedTuple):
    """Rows that get the same probabilities: those of one leaf, or a single row that was shared."""

    probabilities: Floats  # (groups, classes)
    counts: Floats  # (groups, classes + 1); the last column is for classes that training never saw


def predict_in_slices(served: Served, x: Floats) -> Iterator[tuple[slice, engine.Prediction]]:
    """On every core, and in bounded memory however many rows and classes there are."""
    step = min(ROWS_AT_ONCE, NUMBERS_AT_ONCE // served.tree.value.shape[1] + 1)
    slices = (slice(start, start + step) for start in range(0, x.shape[1] or 1, step))
    return in_order(
        lambda rows: (rows, engine.predict(served.tree, np.ascontiguousarray(x[:, rows]))), slices
    )


def _group(served: Served, x: Floats, y: Floats) -> Groups:
    value = served.tree.value
    nodes, width = len(value), value.shape[1] + 1
    keys, mixtures, mixed = np.empty(len(y), np.int64), [], nodes
    for rows, prediction in predict_in_slices(served, x):
        keys[rows] = np.where(prediction.shared, mixed + prediction.shared.cumsum() - 1, prediction.leaf)
        mixtures.append(prediction.value[prediction.shared])
        mixed += len(mixtures[-1])
    reached = np.bincount(keys, minlength=mixed) > 0
    cells = (reached.cumsum() - 1)[keys] * width + y.astype(np.int64) % width
    counts = np.bincount(cells, minlength=reached.sum() * width).reshape(-1, width)
    return Groups(np.concatenate([value[reached[:nodes]], *mixtures]), counts.astype(np.float64))


def _auc(groups: Groups) -> float | None:
    """Each class against the rest, averaged over the classes that occur. A tie counts as half."""
    areas, rows = [], groups.counts.sum(axis=1)
    for scores, events in zip(groups.probabilities.T, groups.counts.T, strict=False):
        if 0 < events.sum() < rows.sum():
            _, rank = np.unique(scores, return_inverse=True)
            hits, others = np.bincount(rank, events), np.bincount(rank, rows - events)
            areas.append((hits * (others.cumsum() - others / 2)).sum() / (hits.sum() * others.sum()))
    return float(np.mean(areas)) if areas else None


def classification_scores(served: Served, x: Floats, y: Floats, costs: Floats | None) -> dict[str, object]:
    """`y` holds class indices, and UNSEEN for a class that can only be predicted wrongly."""
    probabilities, counts = groups = _group(served, x, y)
    classes = probabilities.shape[1]
    by_prediction = np.zeros((classes, classes + 1))
    np.add.at(by_prediction, engine.decide(probabilities, served.costs), counts)
    confusion, unseen = by_prediction.T[:classes], by_prediction[:, classes].sum()
    squares = counts.sum(axis=1) * (1 + np.square(probabilities).sum(axis=1))
    brier = squares.sum() - 2 * (counts[:, :classes] * probabilities).sum()
    return {
        "error": float((len(y) - confusion.trace()) / len(y)),
        "brier": max(0.0, float(brier / len(y))),
        "auc": _auc(groups),
        "confusion": confusion.astype(np.int64).tolist(),
        "cost": None if costs is None else float(((confusion * costs).sum() + unseen) / len(y)),
    }


def regression_scores(served: Served, x: Floats, y: Floats) -> dict[str, object]:
    with np.errstate(over="ignore", invalid="ignore"):  # a figure past float64 is reported as null
        errors = engine.predict(served.tree, x).value[:, 0] - y
        mse, varies = np.square(errors).mean(), y.min() < y.max() and y.var() > 0
        r2 = float(1 - mse / y.var()) if varies else None
        return {"mse": float(mse), "mae": float(np.abs(errors).mean()), "r2": r2}
