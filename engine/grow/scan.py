"""The best cut of a sequence, whether of slots or of groups."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Entries, Floats
from engine.grow.node import Node
from engine.grow.rules import C45, SLACK, Rules
from engine.kernel import inline, routine
from engine.tally import ROWS, WEIGHT


class Cut(NamedTuple):
    """The best split of one column."""

    gain: float
    at: int  # for a sorted column, the slots with a value that go left; -1 if the column has no split
    missing_left: bool
    left_weight: float  # the next three are for C4.5
    known_weight: float
    allowed: int  # how many cuts there were to choose from


@inline
def no_cut() -> Cut:
    return Cut(-np.inf, -1, False, 0.0, 0.0, 0)


class Values(NamedTuple):
    """A way to look up the value at each place of a sequence. It is empty if no value repeats."""

    slots: Entries
    row: Entries
    column: Floats


@inline
def parts(values: Values, cut: int) -> bool:
    """Whether a cut lies between different values."""
    if len(values.slots) == 0:
        return True
    left, right = values.row[values.slots[cut - 1]], values.row[values.slots[cut]]
    return bool(values.column[left] != values.column[right])


@routine
def pick(gains: Floats, low: int, high: int, top: float, bar: float, tolerance: float, values: Values) -> int:
    """The first of the best cuts above `bar`, or -1. `top` is a gain that no cut is expected to pass.

    Looking a value up misses the cache, so cuts close to `top` are tried before any others.
    """
    for near in (top - tolerance, 0.9 * top, bar):
        best, least, window = -1, max(near, bar), gains[low : high + 1]
        for at in range(len(window)):
            if window[at] > least and parts(values, low + at):
                best, least = low + at, window[at] + tolerance
                if least >= top > bar:
                    break
        if best >= 0 or near <= bar:
            break
    return best


@inline
def side_weight(rules: Rules, known_weight: float) -> float:
    """The least weight on each side of a numeric cut."""
    if rules.algorithm != C45:
        return 0.0
    return max(rules.leaf_weight, min(25.0, 0.1 * known_weight / rules.classes))


@inline
def is_enough(rows: float, weight: float, known: Floats, node: Node, rules: Rules, least: float) -> bool:
    """Whether a branch is large enough, counting its part of the rows that are not in the line `known`."""
    if known[ROWS] < node.rows:
        rows += (node.rows - known[ROWS]) * weight / known[WEIGHT]
    return bool(rows >= rules.leaf_rows - SLACK and weight >= least - SLACK)
