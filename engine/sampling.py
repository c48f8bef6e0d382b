"""Which rows a job uses, with what weight, and in which fold."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints, floats
from engine.errors import Refusal
from engine.problem import Problem, Rows, Sample

LARGEST_TARGET = 1e60  # The standard error of a squared error takes fourth powers.


def gather(problem: Problem) -> tuple[Rows, Ints | None]:
    """The training rows, and the validation rows, which follow them in the same arrays.

    A row of weight 0 is no copy of that row, and is left out.
    """
    x, y, weight = problem.sample.x, problem.sample.y, _weights(problem.sample, problem, "training")
    rows = len(y)
    if (extra := problem.validation) is not None:
        x, y = np.hstack([x, extra.x]), np.append(y, extra.y)
        weight = np.append(weight, _weights(extra, problem, "validation"))
    if np.abs(y).max() > LARGEST_TARGET:
        raise Refusal(
            f"The target has values beyond {LARGEST_TARGET:g}. Give it a larger unit.", "target_too_large"
        )
    picked = np.flatnonzero(weight).astype(np.int32)
    training, validation = picked[picked < rows], picked[picked >= rows]
    return Rows(floats(x), floats(y), weight, training), None if extra is None else validation


def _weights(sample: Sample, problem: Problem, kind: str) -> Floats:
    weight = np.ones(len(sample.y)) if sample.weight is None else sample.weight
    if problem.class_weight is not None:
        weight = weight * problem.class_weight[sample.y.astype(np.intp)]
    if not weight.any():
        raise Refusal(f"No {kind} row has a weight above 0.", "no_rows")
    return mean_one(weight)


def mean_one(weight: Floats) -> Floats:
    weight = weight / float(weight.max())
    weight *= np.count_nonzero(weight) / weight.sum()
    return weight


def altered_priors(costs: Floats) -> Floats:
    """What each class's weight is multiplied by during growth: its total cost of being misclassified."""
    stakes: Floats = costs.sum(axis=1) - costs.diagonal()
    return np.maximum(stakes / (float(stakes.max()) or 1.0), 1e-6)


class Deal(NamedTuple):
    """Rows shuffled within each class, so that any regular choice among them is random and stratified."""

    order: Ints

    def folds(self, count: int, rows: int) -> Ints:
        fold = np.zeros(rows, np.int32)
        fold[self.order] = np.arange(len(self.order)) % count
        return fold

    def set_aside(self, rows: Rows, fraction: float) -> tuple[Ints, Ints]:
        """The rows to grow on, of which there is at least one, and those set aside."""
        among, aside = np.zeros((2, len(rows.y)), np.bool_)
        among[rows.picked] = True
        order = self.order[among[self.order]]
        aside[order] = np.diff(np.floor(np.arange(len(order) + 1) * fraction)) > 0
        return rows.picked[~aside[rows.picked]], rows.picked[aside[rows.picked]]


def shuffle(rows: Rows, place: Ints, classes: int, seed: int) -> Deal:
    """`place` lists the training rows as the table had them, so that arranging them changes no fold."""
    order = np.random.default_rng(seed).permutation(place[rows.weight[place] > 0])
    if classes:
        order = order[np.argsort(rows.y[order].astype(np.min_scalar_type(classes)), kind="stable")]
    return Deal(order)
