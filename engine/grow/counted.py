"""The best split of a counted column. The child of each group is left in `groups.side`."""

import numpy as np

from engine.arrays import Entries, Floats
from engine.grow.columns import Columns
from engine.grow.criteria import line_purity, purity, size, term
from engine.grow.groups import clear, line_of
from engine.grow.levels import order_levels
from engine.grow.node import Node
from engine.grow.rules import C45, CART, SLACK, Rules
from engine.grow.scan import Cut, Values, is_enough, no_cut, pick, side_weight
from engine.grow.work import MOST_SEARCHED, Groups
from engine.kernel import inline, routine
from engine.tally import ROWS, SUMS, WEIGHT
from engine.tree import SHARED


@inline
def counted_split(
    columns: Columns,
    groups: Groups,
    present: Entries,
    gains: Floats,
    rules: Rules,
    node: Node,
    column: int,
    bar: float,
) -> Cut:
    missing = columns.group_start[column + 1] - 1
    gap, cut = present[-1] == missing, no_cut()
    groups.side[missing] = SHARED
    tried = present[: len(present) - (gap and rules.algorithm != CART)]
    if len(tried) > 1:
        whole = groups.sums[0][: SUMS + node.channels]
        _empty(whole)
        apart = 0.0
        for group in tried:
            apart += line_purity(line_of(groups, node, group)[0], rules.entropy)
            _add(whole, line_of(groups, node, group)[0], 1.0)
        apart -= line_purity(whole, rules.entropy)  # No split gains more than a branch for every group.
        if columns.levels[column] and rules.algorithm != CART:
            cut = _multiway(groups, rules, node, tried, whole, apart, columns.group_start[column])
        elif apart > bar:
            cut = _binary(groups, gains, rules, node, tried, whole, columns.levels[column] > 0, gap, bar)
    clear(groups, node, present)
    return cut


@inline
def _empty(line: Floats) -> None:
    for at in range(len(line)):
        line[at] = 0


@inline
def _add(line: Floats, other: Floats, sign: float) -> None:
    for at in range(len(line)):
        line[at] += sign * other[at]


@routine
def _multiway(
    groups: Groups, rules: Rules, node: Node, known: Entries, whole: Floats, gain: float, first: int
) -> Cut:
    """Its `left_weight` is the sum of the branches' terms, from which C4.5 takes the split information."""
    large, spread = 0, 0.0
    for group in known:
        (line,) = line_of(groups, node, group)
        if not is_enough(line[ROWS], line[WEIGHT], whole, node, rules, 0.0):
            return no_cut()
        large += line[WEIGHT] >= rules.leaf_weight - SLACK
        spread += term(line[WEIGHT], True)
        groups.side[group] = group - first
    return Cut(gain, 0, False, spread, whole[WEIGHT], 1) if large >= 2 else no_cut()


@routine
def _binary(
    groups: Groups,
    gains: Floats,
    rules: Rules,
    node: Node,
    tried: Entries,
    whole: Floats,
    categorical: bool,
    gap: bool,
    bar: float,
) -> Cut:
    """Cut `k` is the `k`th set of groups that the left side is given, each set one group away from the last.

    Those are the heads of `tried`, each then with the missing values too; or all subsets, in Gray code order.
    """
    subsets = categorical and node.channels > 2 and len(tried) <= MOST_SEARCHED
    both_sides = gap and rules.algorithm == CART and not categorical
    if categorical and not subsets:
        order_levels(groups, node, tried, whole)
    last = (1 << (len(tried) - 1)) - 1 if subsets else 2 * len(tried) - 3 if both_sides else len(tried) - 1
    left, own, least = (
        groups.sums[1][: len(whole)],
        line_purity(whole, rules.entropy),
        side_weight(rules, whole[WEIGHT]),
    )
    _empty(left)
    top, allowed = -np.inf, 0
    for cut in range(1, last + 1):
        if subsets:
            at = 0
            while not cut >> at & 1:
                at += 1
            _add(left, line_of(groups, node, tried[at])[0], 1.0 if _gray(cut) >> at & 1 else -1.0)
        elif both_sides and cut % 2 == 0:
            _add(left, line_of(groups, node, tried[-1])[0], 1.0)
        else:
            if both_sides and cut > 1:
                _add(left, line_of(groups, node, tried[-1])[0], -1.0)
            _add(left, line_of(groups, node, tried[(cut - 1) >> both_sides])[0], 1.0)
        gains[cut] = _purities(left, whole, rules, node, least) - own
        top, allowed = max(top, gains[cut]), allowed + (gains[cut] > -np.inf)
    top = bar if rules.algorithm == C45 else top
    cut = pick(gains, 1, last, top, bar, node.tolerance, Values(tried[:0], tried, gains))
    if cut < 0:
        return no_cut()
    left_weight = 0.0
    for at, group in enumerate(tried):
        goes_left = _gray(cut) >> at & 1 == 1 if subsets else at <= (cut - 1) >> both_sides
        goes_left |= both_sides and cut % 2 == 0 and at == len(tried) - 1
        groups.side[group] = not goes_left
        left_weight += goes_left * line_of(groups, node, group)[0][WEIGHT]
    return Cut(gains[cut], 0, False, left_weight, whole[WEIGHT], allowed)


@inline
def _gray(number: int) -> int:
    return number ^ (number >> 1)


@inline
def _purities(left: Floats, whole: Floats, rules: Rules, node: Node, least: float) -> float:
    """The sum of both sides' purities, or minus infinity if one is too small."""
    right_weight = max(whole[WEIGHT] - left[WEIGHT], whole[WEIGHT] * 1e-12)
    if not (
        is_enough(left[ROWS], left[WEIGHT], whole, node, rules, least)
        and is_enough(whole[ROWS] - left[ROWS], right_weight, whole, node, rules, least)
    ):
        return -np.inf
    head = tail = 0.0
    for channel in range(SUMS, len(whole)):
        head += term(left[channel], rules.entropy)
        tail += term(whole[channel] - left[channel], rules.entropy)
    head = purity(head, size(left[WEIGHT], rules.entropy), rules.entropy)
    return head + purity(tail, size(right_weight, rules.entropy), rules.entropy)
