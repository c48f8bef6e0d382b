"""Critical value pruning, after Mingers."""

import math
from typing import Any, ClassVar, Literal

import numpy as np

from engine.arrays import Floats
from engine.fit import Candidates, Fit
from engine.ladder import Ladder
from engine.objective import bits
from engine.path import midway
from engine.pruning.method import Amount, Method, thinned
from engine.scores import Pick
from engine.shape import branch_maxima, child_sums
from engine.tally import Fitted

_G_PER_BIT = 2 * math.log(2)


class Cvp(Method):
    """A branch stays if any split in it has a G statistic above a critical value."""

    counts_errors: ClassVar[bool] = True
    method: Literal["cvp"] = "cvp"
    critical_value: Amount | None = None
    """By default the folds pick it."""

    @property
    def tuned(self) -> bool:
        return self.critical_value is None

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        level = _strongest(fit.full().fitted)
        settings = _values(whole.full().fitted) if self.tuned else np.array([self.critical_value])
        return Candidates(fit.full(), Ladder(level, settings))

    def picked(self, ladder: Ladder, pick: Pick) -> dict[str, Any]:
        return {"critical_value": float(ladder.settings[pick[1]])}


def _strongest(fitted: Fitted) -> Floats:
    """The largest G statistic in each branch."""
    information = bits(fitted)
    gain = information - child_sums(fitted.splits, information)
    real = (fitted.splits.children > 0) & (gain > 1e-11 * information)
    return branch_maxima(fitted.splits, _G_PER_BIT * gain * real)


def _values(fitted: Fitted) -> Floats:
    """One between each two that the tree has, and one that no split on these rows can pass."""
    values = midway(np.unique(_strongest(fitted).astype(np.float32)).astype(np.float64))
    values[-1] = _G_PER_BIT * (fitted.weight[0] * math.log2(fitted.classes) + 1)
    return thinned(values)
