"""Pessimistic error pruning."""

from typing import ClassVar, Literal

import numpy as np

from engine.fit import Candidates, Fit
from engine.pruning.method import Method
from engine.shape import leaf_sums


class Pep(Method):
    """A branch must beat its root by a standard error, with half an error charged for each leaf."""

    counts_errors: ClassVar[bool] = True
    method: Literal["pep"] = "pep"

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        fitted = fit.full().fitted
        as_leaf, weight = fitted.errors + 0.5, fitted.weight
        branch = leaf_sums(fitted.splits, as_leaf)
        variance = np.maximum(branch * (weight - branch), 0) / np.where(weight > 0, weight, 1)
        return fit.full().keeping(as_leaf > (branch + np.sqrt(variance)) * (1 + 1e-12))
