"""Cuts a tree down to the nodes that stay split."""

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.kernel import kernel
from engine.shape import child_sums
from engine.tally import Fitted
from engine.tree import Splits, Tree


def select(splits: Splits, split: Flags) -> tuple[Splits, Ints]:
    """The tree in which only flagged nodes keep their children, and the old index of each of its nodes."""
    children = splits.children * split
    reached = np.zeros(len(split), np.bool_)
    _reach(splits.first, children, reached)
    kept = np.flatnonzero(reached).astype(np.int32)
    old = Splits._make([*(array[kept] for array in splits[:-2]), *splits[-2:]])
    inner = children[kept] > 0
    sizes = (old.level_stop - old.level_start) * inner
    stop = np.cumsum(sizes, dtype=np.int32)
    listed = np.repeat(old.level_start - stop + sizes, sizes) + np.arange(stop[-1])
    new = old._replace(
        first=(np.cumsum(reached, dtype=np.int32)[old.first] - 1) * inner,
        children=children[kept],
        level_start=stop - sizes,
        level_stop=stop,
        level_code=old.level_code[listed],
        level_child=old.level_child[listed],
    )
    return new, kept


@kernel
def _reach(first: Ints, children: Ints, reached: Flags) -> None:
    reached[0] = True
    for node in range(len(first)):
        for child in range(first[node], first[node] + children[node] * reached[node]):
            reached[child] = True


def cut_fitted(fitted: Fitted, split: Flags) -> Fitted:
    splits, kept = select(fitted.splits, split)
    return Fitted(splits, fitted.lines[kept], fitted.classes)


def cut(tree: Tree, split: Flags) -> Tree:
    splits, kept = select(tree.splits, split)
    return Tree._make([splits, *(array[kept] for array in tree[1:])])


def at_alpha(full: Tree, alpha: float) -> Tree:
    """T(alpha): the smallest pruning that minimises risk plus alpha times leaves."""
    return cut(full, full.alpha > alpha)


def narrow(tree: Tree) -> tuple[Tree, Ints]:
    """The same tree, for an `x` that holds only the columns it tests; and those columns."""
    inner = tree.splits.children > 0
    columns = np.unique(tree.splits.feature[inner])
    feature = (np.searchsorted(columns, tree.splits.feature) * inner).astype(np.int32)
    return tree._replace(splits=tree.splits._replace(feature=feature)), columns


def importance(tree: Tree, columns: int) -> Floats:
    """Each column's share of the fall in risk. All are 0 if the risk does not fall."""
    inner = tree.splits.children > 0
    fall = np.maximum(tree.risk - child_sums(tree.splits, tree.risk), 0)
    by_column = np.bincount(tree.splits.feature[inner], fall[inner], columns).astype(np.float64)
    return by_column / (float(by_column.sum()) or 1.0)
