"""Questions about the shape of a tree, each answered in one pass over its nodes."""

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.kernel import kernel
from engine.tree import Splits


def parents(splits: Splits) -> Ints:
    """The root is its own parent."""
    parent = np.zeros(len(splits.first), np.int32)
    _mark_parents(splits.first, splits.children, parent)
    return parent


@kernel
def _mark_parents(first: Ints, children: Ints, parent: Ints) -> None:
    for node in range(len(first)):
        for child in range(first[node], first[node] + children[node]):
            parent[child] = node


def depths(splits: Splits) -> Ints:
    steps = np.ones((len(splits.first), 1))
    return (sums_from_root(splits, steps)[:, 0] - 1).astype(np.int32)


def sums_from_root(splits: Splits, steps: Floats) -> Floats:
    """For each node, the sum of the rows of `steps` on the way to it, its own included."""
    sums = steps.copy()
    _add_down(parents(splits), sums)
    return sums


@kernel
def _add_down(parent: Ints, sums: Floats) -> None:
    for node in range(1, len(parent)):
        for channel in range(sums.shape[1]):
            sums[node, channel] += sums[parent[node], channel]


def minima_from_root(splits: Splits, values: Floats) -> Floats:
    minima = values.astype(np.float64)
    _lower_down(parents(splits), minima)
    return minima


@kernel
def _lower_down(parent: Ints, minima: Floats) -> None:
    for node in range(1, len(parent)):
        minima[node] = min(minima[node], minima[parent[node]])


def child_sums(splits: Splits, values: Floats) -> Floats:
    return np.bincount(parents(splits)[1:], values[1:], len(values)).astype(np.float64, copy=False)


def leaf_sums(splits: Splits, values: Floats) -> Floats:
    """For each node, the sum of `values` over the leaves of its branch."""
    return cheapest(splits, np.where(splits.children == 0, values, np.inf), np.ones(len(values)))[0]


def cheapest(splits: Splits, as_leaf: Floats, share: Floats) -> tuple[Floats, Flags]:
    """Bottom-up, the lesser of each node's cost as a leaf and its children's costs, each times its `share`.

    Also says where the children cost less. A tie goes to the leaf.
    """
    cost, split = as_leaf.copy(), np.zeros(len(as_leaf), np.bool_)
    _back_up(splits.first, splits.children, share, cost, split)
    return cost, split


@kernel
def _back_up(first: Ints, children: Ints, share: Floats, cost: Floats, split: Flags) -> None:
    for node in range(len(first) - 1, -1, -1):
        below = 0.0
        for child in range(first[node], first[node] + children[node]):
            below += share[child] * cost[child]
        if children[node] > 0 and below < cost[node] * (1 - 1e-12):
            cost[node], split[node] = below, True


def branch_maxima(splits: Splits, values: Floats) -> Floats:
    maxima = values.copy()
    _raise_up(parents(splits), maxima)
    return maxima


@kernel
def _raise_up(parent: Ints, maxima: Floats) -> None:
    for node in range(len(parent) - 1, 0, -1):
        maxima[parent[node]] = max(maxima[parent[node]], maxima[node])
