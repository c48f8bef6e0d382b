"""Minimum error pruning, after Niblett and Bratko."""

from typing import ClassVar, Literal

import numpy as np

from engine.fit import Candidates, Fit
from engine.pruning.method import Amount, Method
from engine.shape import cheapest, parents


class Mep(Method):
    """A node becomes a leaf if its expected error is at most that of its children."""

    counts_errors: ClassVar[bool] = True
    method: Literal["mep"] = "mep"
    m: Amount | None = None
    """The rows' worth of the root's shares to add at each node. By default one row of each class is added."""

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        grown = fit.full()
        fitted = grown.fitted
        prior = np.ones(fitted.classes) if self.m is None else self.m * grown.values()[0]
        total = fitted.weight + prior.sum()
        static = 1 - (fitted.class_weights + prior).max(axis=1) / np.where(total > 0, total, 1)
        share = fitted.weight / fitted.weight[parents(fitted.splits)]
        return grown.keeping(cheapest(fitted.splits, static, share)[1])
