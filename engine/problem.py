"""What the engine learns from."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints


class Sample(NamedTuple):
    x: Floats  # (columns, rows): a number or a level's code; NaN where missing
    y: Floats  # a number or a class's index
    weight: Floats | None = None


class Problem(NamedTuple):
    sample: Sample
    levels: Ints  # how many each column has; 0 for a numeric one
    grain: Floats | None = None  # thresholds of a column are multiples of this, unless it is 0
    classes: int = 0  # 0 for regression
    class_weight: Floats | None = None
    costs: Floats | None = None  # [actual, predicted]
    fold: Ints | None = None  # each row's fold, from 0
    validation: Sample | None = None


class Rows(NamedTuple):
    """Some rows of a table, in the form that kernels take."""

    x: Floats
    y: Floats
    weight: Floats
    picked: Ints  # rising; only these rows count

    def only(self, picked: Ints) -> "Rows":
        return self._replace(picked=picked)

    def packed(self) -> "Rows":
        """A copy of the picked rows. Scattered over a large table, each value would miss the cache."""
        every = np.arange(len(self.picked), dtype=np.int32)
        return Rows(self.x.take(self.picked, axis=1), self.y[self.picked], self.weight[self.picked], every)
