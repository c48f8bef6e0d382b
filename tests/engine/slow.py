"""Slow, obvious twins of the engine's fast paths. A pruning is the set of nodes that stay split."""

import itertools
import math

import numpy as np

from engine import SHARED


def children(tree, node):
    first = int(tree.splits.first[node])
    return list(range(first, first + tree.splits.children[node]))


def inner(tree):
    return {node for node in range(len(tree.ids)) if children(tree, node)}


def inner_ids(tree):
    return {int(tree.ids[node]) for node in inner(tree)}


def leaves(tree, split, node=0):
    if node not in split:
        return [node]
    return [leaf for child in children(tree, node) for leaf in leaves(tree, split, child)]


def reachable(tree, split, node=0):
    if node not in split:
        return set()
    return {node}.union(*(reachable(tree, split, child) for child in children(tree, node)))


def prunings(tree, node=0):
    yield frozenset()
    if below := children(tree, node):
        for parts in itertools.product(*(list(prunings(tree, child)) for child in below)):
            yield frozenset({node}).union(*parts)


def position(splits, node, value):
    listed = slice(splits.level_start[node], splits.level_stop[node])
    levels = dict(zip(splits.level_code[listed], splits.level_child[listed], strict=True))
    if math.isnan(value):
        return splits.missing[node]
    return levels.get(value, splits.unseen[node]) if levels else int(value > splits.threshold[node])


def way(tree, row, split=None, node=0, part=1.0):
    """Every node that the row reaches, with the part of the row that does."""
    yield node, part
    if (below := children(tree, node)) and (split is None or node in split):
        taken = position(tree.splits, node, row[tree.splits.feature[node]])
        for at, child in enumerate(below):
            share = tree.splits.share[child] if taken == SHARED else float(at == taken)
            if share:
                yield from way(tree, row, split, child, part * share)


def predict(tree, row, split=None, values=None):
    split, values = inner(tree) if split is None else split, tree.value if values is None else values
    return sum(part * values[node] for node, part in way(tree, row, split) if node not in split)


def loss(prediction, y, metric, costs=None):
    if metric == "mse":
        return (prediction[0] - y) ** 2
    if metric == "brier":
        return sum((share - (label == y)) ** 2 for label, share in enumerate(prediction))
    costs = 1 - np.eye(len(prediction)) if costs is None else costs
    return costs[int(y), np.argmin((prediction @ costs).round(10))]


def row_losses(tree, sample, metric, split=None, costs=None, values=None):
    rows = zip(sample.x.T, sample.y, strict=True)
    return np.array([loss(predict(tree, row, split, values), y, metric, costs) for row, y in rows])


def impurity(y, weight, criterion):
    """Times the weight."""
    if criterion == "squared_error":
        return weight @ (y - np.average(y, weights=weight)) ** 2
    shares = np.array([weight[y == label].sum() for label in set(y)]) / weight.sum()
    return weight.sum() * (1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares))


def binary_splits(column, categorical):
    """Every way to part the rows, lower thresholds first, as flags for the left side."""
    missing, values = np.isnan(column), np.unique(column[~np.isnan(column)])
    if categorical:
        sets = (chosen for size in range(len(values)) for chosen in itertools.combinations(values, size + 1))
        sides = [np.isin(column, chosen) for chosen in sets]
    else:
        sides = [column <= value for value in values]
    return [left for side in sides for left in (side, side | missing)]


def best_split(problem, rows, criterion, least):
    """Its gain, its column and its left side; or None."""
    x, y, weight = problem.sample
    y, weight, best = y[rows], np.ones(len(rows)) if weight is None else weight[rows], None
    whole = impurity(y, weight, criterion)
    for column, levels in enumerate(problem.levels):
        for left in binary_splits(x[column, rows], levels > 0):
            if least <= left.sum() <= len(rows) - least:
                gain = whole - sum(impurity(y[side], weight[side], criterion) for side in (left, ~left))
                if best is None or gain > best[0] + 1e-9:
                    best = gain, column, left
    return best


def weakest_links(tree):
    """The path, as (alpha, pruning) for each step."""
    split, alpha, steps = inner(tree), 0.0, []

    def strength(node):
        below = leaves(tree, split, node)
        return (tree.risk[node] - tree.risk[below].sum()) / (len(below) - 1)

    while True:
        while weak := {node for node in split if strength(node) <= alpha * (1 + 1e-9) + 1e-14}:
            split = reachable(tree, split - weak)
        steps.append((alpha, split))
        if not split:
            return steps
        alpha = min(map(strength, split))


def at_alpha(steps, alpha):
    return [split for start, split in steps if start <= alpha][-1]
