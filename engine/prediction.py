"""What a tree says about rows."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints, floats
from engine.kernel import inline, kernel
from engine.routing import Way, descend, new_way, walk
from engine.tree import Splits, Tree

_NOISE = 1e-12  # Rounding must not break a tie between classes, or between leaves.
NO_COSTS = np.empty((0, 0))


class Prediction(NamedTuple):
    value: Floats  # (rows, classes) probabilities, or (rows, 1) means
    leaf: Ints  # an index into the tree's arrays; the heaviest leaf of a shared row
    shared: Flags


def predict(tree: Tree, x: Floats) -> Prediction:
    rows = x.shape[1]
    value = np.zeros((rows, tree.value.shape[1]))
    prediction = Prediction(value, np.empty(rows, np.int32), np.empty(rows, np.bool_))
    _predict(tree.splits, tree.value, floats(x), new_way(tree.splits), prediction)
    return prediction


@kernel
def _predict(splits: Splits, values: Floats, x: Floats, way: Way, out: Prediction) -> None:
    for row in range(x.shape[1]):
        node, out.shared[row] = walk(splits, x, row), False
        if splits.children[node] == 0:
            out.leaf[row] = node
            for channel in range(values.shape[1]):
                out.value[row, channel] = values[node, channel]
            continue
        heaviest, leaves = 0.0, 0
        for at in range(descend(splits, x, row, way)):
            leaf, part = way.node[at], way.part[at]
            if splits.children[leaf] == 0:
                for channel in range(values.shape[1]):
                    out.value[row, channel] += part * values[leaf, channel]
                if leaves == 0 or part > heaviest * (1 + _NOISE):
                    heaviest, out.leaf[row] = part, leaf
                leaves += 1
        out.shared[row] = leaves > 1


@inline
def label(shares: Floats, costs: Floats) -> int:
    """The class of least expected cost, or without costs the likeliest. A tie goes to the earlier class."""
    best, least = 0, np.inf
    for predicted in range(len(shares)):
        cost = 0.0 if len(costs) else -shares[predicted]
        for actual in range(len(costs)):
            cost += shares[actual] * costs[actual, predicted]
        if cost + abs(cost) * _NOISE < least:
            best, least = predicted, cost
    return best


def decide(value: Floats, costs: Floats | None) -> Ints:
    """The class to predict for each row of probabilities."""
    labels = np.empty(len(value), np.int32)
    _decide(floats(value), NO_COSTS if costs is None else costs, labels)
    return labels


@kernel
def _decide(value: Floats, costs: Floats, labels: Ints) -> None:
    for row in range(len(value)):
        labels[row] = label(value[row], costs)
