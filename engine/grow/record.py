"""Writes a node's split into the tree, and marks the child of each of its slots."""

import numpy as np

from engine.arrays import Ints
from engine.grow.columns import Columns
from engine.grow.node import Node
from engine.grow.rules import CART, Rules
from engine.grow.scan import Cut
from engine.grow.search import is_counted
from engine.grow.sorted import slots_of
from engine.grow.work import Arena, Groups, Sapling
from engine.kernel import inline, routine
from engine.sorting import sort_by_key
from engine.tree import SHARED

HEAVIER = -2
"""Stands for the position of the heavier child until the children have been weighed."""


@routine
def record(
    columns: Columns,
    arena: Arena,
    groups: Groups,
    rules: Rules,
    node: Node,
    column: int,
    cut: Cut,
    tree: Sapling,
    index: int,
) -> None:
    """The node's `level_start` must be set. `missing` is HEAVIER if no value is missing here."""
    splits = tree.splits
    splits.feature[index] = column
    splits.children[index] = (
        columns.levels[column] if columns.levels[column] and rules.algorithm != CART else 2
    )
    splits.missing[index] = splits.unseen[index] = HEAVIER if rules.algorithm == CART else SHARED
    if not is_counted(columns, column):
        slots, known = slots_of(columns, arena, node, column)
        values, missing = columns.x[column], int(not cut.missing_left) if rules.algorithm == CART else SHARED
        splits.threshold[index] = values[arena.row[slots[cut.at - 1]]]
        tree.above[index] = values[arena.row[slots[cut.at]]] if cut.at < known else np.inf
        for at in range(len(slots)):
            arena.side[slots[at]] = missing if at >= known else at >= cut.at
        if known < len(slots):
            splits.missing[index] = missing
        return
    _record_groups(columns, groups, rules, column, tree, index)
    for slot in range(node.start, node.stop):
        arena.side[slot] = groups.side[columns.groups[arena.row[slot], columns.place[column]]]


@inline
def _record_groups(
    columns: Columns, groups: Groups, rules: Rules, column: int, tree: Sapling, index: int
) -> None:
    splits, first, missing = tree.splits, columns.group_start[column], columns.group_start[column + 1] - 1
    present, gap, sides = groups.present[first : first + groups.listed[column]], False, 0
    for group in present:
        groups.key[group] = 0
        gap |= group == missing
        sides |= 0 if group == missing else 1 << min(groups.side[group], 1)
    sort_by_key(present, groups.key)
    known = present[: len(present) - gap]
    tree.above[index] = np.inf
    if sides != 3 and rules.algorithm == CART:  # Missing values alone against the rest.
        for group in present:
            groups.side[group] = group == missing
    elif columns.levels[column]:
        for group in known:
            _list_level(
                splits.level_code,
                splits.level_child,
                splits.level_stop,
                index,
                group - first,
                groups.side[group],
            )
    else:
        for group in known:
            if groups.side[group] == 1:
                tree.above[index] = columns.group_value[group]
                break
            splits.threshold[index] = columns.group_value[group]
    if gap:
        splits.missing[index] = groups.side[missing]


@inline
def _list_level(codes: Ints, positions: Ints, stop: Ints, index: int, code: int, position: int) -> None:
    codes[stop[index]], positions[stop[index]] = code, position
    stop[index] += 1
