"""The pruning of least risk with at most so many leaves, on the path or not.

This is a knapsack over the tree, narrowed by the path. Price each leaf at the alpha where the path drops
below the limit. The smaller path member there is a feasible answer, so the best one costs more than it by at
most the price of the unused leaves. Sizes at which a branch alone exceeds its optimum by more are dropped.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints, Longs
from engine.kernel import inline, kernel
from engine.path import path_of
from engine.subtrees import at_alpha, cut
from engine.tree import Tree

_NOISE = 1e-12
START, FEWEST, COUNT = range(3)


class _Tables(NamedTuple):
    """Least risks by size. A table is COUNT entries of `risk` from START, for FEWEST leaves and up."""

    risk: Floats
    branch: Longs  # (nodes, 3): the node's branch, if it is split
    siblings: Longs  # (nodes, 3): the node with its earlier siblings, each split or not


def at_size(full: Tree, leaves: int) -> Tree:
    """On a tie in risk, the smaller tree."""
    path = path_of(full.splits, full.risk, full.alpha)
    step = int(np.argmax(path.leaves <= leaves))
    price, unused = float(path.alpha[step]), leaves - int(path.leaves[step])
    if step == 0 or unused == 0:
        return at_alpha(full, price)
    tree = at_alpha(full, 0)
    first, children, nodes = tree.splits.first, tree.splits.children, len(tree.risk)
    room, slack = 16 * nodes, price * (unused + 1e-3)
    while True:
        tables = _Tables(np.empty(room), *np.zeros((2, nodes, 3), np.int64))
        if _fill(first, children, tree.risk, leaves, price, slack, tables):
            break
        room *= 4
    start, fewest, count = tables.branch[0]
    risks = np.append(tree.risk[0], tables.risk[start : start + count])
    best = int(np.argmax(risks <= risks.min() * (1 + _NOISE)))
    size, split = np.zeros(nodes, np.int64), np.zeros(nodes, np.bool_)
    size[0] = fewest + best - 1 if best else 1
    _trace(first, children, tree.risk, tables, size, split)
    return cut(tree, split)


@inline
def _entry(tables: _Tables, table: Longs, leaves: int) -> float:
    at = leaves - table[FEWEST]
    return float(tables.risk[table[START] + at]) if 0 <= at < table[COUNT] else np.inf


@inline
def _option(tables: _Tables, risk: Floats, node: int, leaves: int) -> float:
    return float(risk[node]) if leaves == 1 else _entry(tables, tables.branch[node], leaves)


@kernel
def _fill(
    first: Ints, children: Ints, risk: Floats, most: int, price: float, slack: float, tables: _Tables
) -> bool:
    """False if `tables.risk` is too short."""
    tables.risk[0], used = 0.0, 1
    for node in range(len(first) - 1, -1, -1):
        start, fewest, count = 0, 0, min(children[node], 1)
        for child in range(first[node], first[node] + children[node]):
            own = tables.branch[child]
            largest = own[FEWEST] + own[COUNT] - 1 if own[COUNT] else 1
            width = max(0, min(count + largest - 1, most - fewest)) if count else 0
            if used + width > len(tables.risk):
                return False
            earlier, joined = tables.risk[start : start + count], tables.risk[used : used + width]
            for at in range(width):
                joined[at] = np.inf
            for leaves in range(1, min(largest, width) + 1):
                added, shifted = _option(tables, risk, child, leaves), joined[leaves - 1 :]
                for at in range(min(count, len(shifted)) if added < np.inf else 0):
                    total = earlier[at] + added
                    shifted[at] = total if total < shifted[at] else shifted[at]
            skipped, count = _trim(joined, price, slack)
            start, fewest = used + skipped, fewest + 1 + skipped
            used = start + count
            table = tables.siblings[child]
            table[START], table[FEWEST], table[COUNT] = start, fewest, count
        table = tables.branch[node]
        table[START], table[FEWEST], table[COUNT] = start, fewest, count
    return True


@inline
def _trim(risks: Floats, price: float, slack: float) -> tuple[int, int]:
    """How many entries to skip, and how many then to keep."""
    least = np.inf
    for at in range(len(risks)):
        least = min(least, risks[at] + price * at)
    low, high, bar = 0, len(risks), least * (1 + _NOISE) + slack
    while low < high and risks[low] + price * low > bar:
        low += 1
    while low < high and risks[high - 1] + price * (high - 1) > bar:
        high -= 1
    return low, high - low


@kernel
def _trace(first: Ints, children: Ints, risk: Floats, tables: _Tables, size: Longs, split: Flags) -> None:
    """Shares each node's leaves out among its children, last child first."""
    for node in range(len(first)):
        split[node], left = size[node] > 1, size[node]
        for child in range(first[node] + children[node] * split[node] - 1, first[node], -1):
            earlier, least = tables.siblings[child - 1], np.inf
            for leaves in range(
                max(1, left - earlier[FEWEST] - earlier[COUNT] + 1), left - earlier[FEWEST] + 1
            ):
                total = _entry(tables, earlier, left - leaves) + _option(tables, risk, child, leaves)
                if total < least:
                    least, size[child] = total, leaves
            left -= size[child]
        if split[node]:
            size[first[node]] = left
