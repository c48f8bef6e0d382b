"""The values of one column that travel down a branch, and the merging of several tests into one."""

import math
from typing import NamedTuple

from engine import Splits


class Interval(NamedTuple):
    """Numbers or dates with `low < x <= high`."""

    feature: int
    low: float
    high: float
    missing: bool  # whether a missing value comes this way too

    @property
    def empty(self) -> bool:
        return self.low >= self.high

    @property
    def total(self) -> bool:
        return self.low == -math.inf and self.high == math.inf


class Levels(NamedTuple):
    """The levels in `codes` or, if `inverted`, every other level, including those that training never saw."""

    feature: int
    codes: frozenset[int]
    inverted: bool
    missing: bool
    listed: frozenset[int] | None = None  # the levels that the tests name; the rest follow by default

    @property
    def empty(self) -> bool:
        return not self.inverted and not self.codes

    @property
    def total(self) -> bool:
        return self.inverted and not self.codes


Condition = Interval | Levels


def branches(splits: Splits, node: int, categorical: bool) -> list[Condition]:
    """What the node's test asks of a row, for each child. A row that is shared meets none of them."""
    feature, missing = splits.feature.item(node), splits.missing.item(node)
    if splits.level_stop[node] > splits.level_start[node]:
        return _level_branches(splits, node)
    if categorical:  # the test only asks whether the value is missing
        return [Levels(feature, frozenset(), position == 0, position == missing) for position in (0, 1)]
    threshold = splits.threshold.item(node)
    return [
        Interval(feature, -math.inf, threshold, missing == 0),
        Interval(feature, threshold, math.inf, missing == 1),
    ]


def _level_branches(splits: Splits, node: int) -> list[Condition]:
    span = slice(splits.level_start[node], splits.level_stop[node])
    codes = splits.level_code[span].tolist()
    groups: list[list[int]] = [[] for _ in range(splits.children[node])]
    for code, position in zip(codes, splits.level_child[span].tolist(), strict=True):
        groups[position].append(code)
    feature, missing, unseen = splits.feature.item(node), splits.missing.item(node), splits.unseen.item(node)
    return [
        Levels(feature, frozenset(codes) - own, True, position == missing, own)
        if position == unseen
        else Levels(feature, own, False, position == missing, own)
        for position, own in enumerate(map(frozenset, groups))
    ]


def both(outer: Condition, inner: Condition) -> Condition:
    """The values that meet two conditions on the same column."""
    missing = outer.missing and inner.missing
    if isinstance(outer, Interval):
        assert isinstance(inner, Interval)
        return Interval(outer.feature, max(outer.low, inner.low), min(outer.high, inner.high), missing)
    assert isinstance(inner, Levels)
    if outer.inverted:
        codes = outer.codes | inner.codes if inner.inverted else inner.codes - outer.codes
    else:
        codes = outer.codes - inner.codes if inner.inverted else outer.codes & inner.codes
    listed = outer.listed if inner.listed is None else inner.listed
    return Levels(outer.feature, codes, outer.inverted and inner.inverted, missing, listed)
