"""Risks and losses of nodes, from their lines."""

from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.prediction import NO_COSTS, decide
from engine.tally import MEAN, SQUARES, Fitted

Risk = Literal["gini", "entropy", "misclassification", "squared_error"]
Metric = Literal["brier", "error", "mse"]

METRICS: dict[Risk, Metric] = {
    "gini": "brier",
    "entropy": "brier",
    "misclassification": "error",
    "squared_error": "mse",
}


class Objective(NamedTuple):
    metric: Metric
    costs: Floats | None = None

    @property
    def cost_matrix(self) -> Floats:
        return NO_COSTS if self.costs is None else self.costs

    @property
    def counting_errors(self) -> "Objective":
        return self if self.metric == "mse" else self._replace(metric="error")


def losses(counted: Fitted, values: Floats, objective: Objective) -> Floats:
    """For each node, the summed loss of its counted rows if it predicts its row of `values`."""
    if objective.metric == "mse":
        return counted.lines[:, SQUARES] + counted.weight * (counted.lines[:, MEAN] - values[:, 0]) ** 2
    if objective.metric == "brier":
        others = np.einsum("nc,nc->n", values, values)[:, None] - values**2
        by_class = (1 - values) ** 2 + others
    elif objective.costs is None:
        by_class = np.arange(counted.classes) != decide(values, None)[:, None]
    else:
        by_class = objective.costs.T[decide(values, objective.costs)]
    summed: Floats = np.einsum("nc,nc->n", counted.class_weights, by_class)
    return summed


def bits(fitted: Fitted) -> Floats:
    """Each node's entropy times its weight."""
    values = fitted.values()
    surprise = -np.log2(values, out=np.zeros_like(values), where=values > 0)
    summed: Floats = np.einsum("nc,nc->n", fitted.class_weights, surprise)
    return summed + 0.0


def risks(fitted: Fitted, risk: Risk, costs: Floats | None) -> Floats:
    """R(t). Gini is the Brier score of a node's own shares, and variance the squared error of its mean."""
    summed = (
        bits(fitted)
        if risk == "entropy"
        else losses(fitted, fitted.values(), Objective(METRICS[risk], costs))
    )
    return summed / float(fitted.weight[0])
