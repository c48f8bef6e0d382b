"""Cross-validated scores, from the sums of each fold."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.ladder import LOSS, SQUARED, WRONG

Pick = tuple[int, int]
"""A strength and a setting of a ladder, by index."""


class Scores(NamedTuple):
    """Means over the held-out rows, for one candidate or shaped (strengths, settings)."""

    loss: Floats
    se: Floats
    error: Floats
    blend: Floats  # the loss plus, where all mistakes cost the same, the error rate
    rows: float  # their effective number, given their weights


class Folds(NamedTuple):
    sums: Floats  # (folds, strengths, settings, 3)
    weights: Floats  # (folds, 2): the sum of the held-out weights, and of their squares
    equal_costs: bool

    def pooled(self) -> Scores:
        return self._scores(self.sums.sum(axis=0), self.weights.sum(axis=0))

    def nested(self, pick: Callable[[Scores], Pick]) -> Scores:
        """Each fold is scored with the candidate that the others pick, so picking earns no credit."""
        sums, weights = self.sums.sum(axis=0), self.weights.sum(axis=0)
        if sums.size == 3:
            return self._scores(sums[0, 0], weights)
        picked = [
            own[pick(self._scores(sums - own, weights - held))]
            for own, held in zip(self.sums, self.weights, strict=True)
        ]
        return self._scores(np.sum(picked, axis=0), weights)

    def _scores(self, sums: Floats, weights: Floats) -> Scores:
        total, squares = weights
        loss, error = sums[..., LOSS] / total, sums[..., WRONG] / total
        se = np.sqrt(np.maximum(sums[..., SQUARED] / total - loss**2, 0) * squares) / total
        return Scores(loss, se, error, loss + error * self.equal_costs, total**2 / squares)


def smallest_within(losses: Floats, margin: float = 0.0) -> int:
    """The last setting, which is the smallest tree, whose loss is within a margin of the least."""
    return int(np.flatnonzero(losses <= losses.min() + margin + 1e-12 * losses.max())[-1])
