"""What the engine learns from."""

from typing import NamedTuple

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
