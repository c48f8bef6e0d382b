"""Reduced-error pruning."""

from typing import ClassVar, Literal

import numpy as np

from engine.fit import Candidates, Fit
from engine.objective import losses
from engine.pruning.method import Method
from engine.shape import cheapest
from engine.tally import tally


class Rep(Method):
    """The smallest pruning with the fewest errors on the validation rows."""

    validates: ClassVar[bool] = True
    method: Literal["rep"] = "rep"

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        grown, validation = fit.validated()
        splits = grown.fitted.splits
        counted = tally(splits, validation.packed(), grown.fitted.classes)
        errors = losses(counted, grown.values(), grown.objective.counting_errors)
        return grown.keeping(cheapest(splits, errors, np.ones(len(errors)))[1])
