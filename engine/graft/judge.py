"""The errors that a leaf is charged."""

import math
from typing import NamedTuple

from engine.arrays import Floats
from engine.graft.work import TRAINING, VALIDATION
from engine.kernel import inline, kernel
from engine.prediction import label
from engine.tally import MEAN, SQUARES, SUMS, WEIGHT


class Judge(NamedTuple):
    """With a confidence, errors are C4.5's estimates. Without one they are counted on the validation rows."""

    confidence: float = 0.0
    quantile: float = 0.0  # of the normal distribution, at 1 - confidence
    grafts: bool = True


@kernel
def estimate(weight: float, errors: float, judge: Judge) -> float:
    """Est(N, e): the upper confidence limit of a leaf's errors."""
    if weight <= 0:
        return 0.0
    if errors >= 1:
        return errors + _excess(weight, errors, judge.quantile)
    flawless = weight * (1 - math.pow(judge.confidence, 1 / weight))
    return errors + flawless + errors * (_excess(weight, 1.0, judge.quantile) - flawless)


@inline
def _excess(weight: float, errors: float, z: float) -> float:
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    rate = (errors + 0.5) / weight
    spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - errors


@inline
def leaf_errors(lines: Floats, node: int, parent: int, judge: Judge, classes: int, costs: Floats) -> float:
    training, validation = lines[node, TRAINING], lines[node, VALIDATION]
    if judge.confidence:
        heaviest = training[SUMS + label(training[SUMS:], costs)]
        return estimate(training[WEIGHT], max(training[WEIGHT] - heaviest, 0.0), judge)
    if validation[WEIGHT] == 0:
        return 0.0
    if training[WEIGHT] == 0:
        training = lines[parent, TRAINING]
    if not classes:
        mean = training[MEAN] / training[WEIGHT]
        return float(validation[SQUARES] - mean * (2 * validation[MEAN] - mean * validation[WEIGHT]))
    predicted, errors = label(training[SUMS:], costs), 0.0
    for actual in range(classes):
        errors += validation[SUMS + actual] * (
            costs[actual, predicted] if len(costs) else actual != predicted
        )
    return errors
