"""A node's rows, added up by their value in each counted column."""

import numpy as np

from engine.arrays import Entries, Floats
from engine.grow.columns import Columns
from engine.grow.node import Node
from engine.grow.work import LOAD, PART, Arena, Groups, Terms
from engine.kernel import inline, routine
from engine.sorting import sort_by_key
from engine.tally import ROWS, SUMS, WEIGHT


@inline
def line_of(groups: Groups, node: Node, group: int) -> tuple[Floats]:
    width = SUMS + node.channels
    return (groups.lines[group * width : (group + 1) * width],)


@routine
def add_up(columns: Columns, arena: Arena, terms: Terms, groups: Groups, node: Node) -> None:
    """All columns in one pass, which reads each row's groups from one place."""
    lines, width = groups.lines, np.uint32(SUMS + node.channels)
    rows, weights = lines[ROWS:], lines[WEIGHT:]
    for slot in range(node.start, node.stop):
        cells, part, weight = (
            columns.groups[arena.row[slot]],
            arena.cargo[PART, slot],
            arena.cargo[LOAD, slot],
        )
        if node.channels > 1:
            sums, amount = lines[SUMS + terms.channel[slot] :], weight
        else:
            sums, amount = lines[SUMS:], terms.amount[slot] * node.amount_unit
        for place in range(len(cells)):
            at = cells[place] * width
            rows[at] += part
            sums[at] += amount
            if not node.plain:
                weights[at] += weight


@inline
def list_present(columns: Columns, arena: Arena, groups: Groups, node: Node, column: int) -> tuple[Entries]:
    """The column's groups that have rows, in their own order."""
    start, stop = columns.group_start[column], columns.group_start[column + 1]
    present, count, width = groups.present[start:stop], 0, SUMS + node.channels
    if stop - start <= 16 * (node.stop - node.start):
        for group in range(start, stop):
            present[count] = group
            count += groups.lines[group * width + ROWS] > 0
    else:  # Going through a small node's rows is quicker than going through thousands of levels.
        for slot in range(node.start, node.stop):
            groups.key[columns.groups[arena.row[slot], columns.place[column]]] = 1
        for slot in range(node.start, node.stop):
            present[count] = cell = columns.groups[arena.row[slot], columns.place[column]]
            count += int(groups.key[cell])
            groups.key[cell] = 0
        sort_by_key(present[:count], groups.key)
    groups.listed[column] = count
    if node.plain:
        for at in range(count):
            groups.lines[present[at] * width + WEIGHT] = groups.lines[present[at] * width + ROWS]
    return (present[:count],)


@inline
def clear(groups: Groups, node: Node, present: Entries) -> None:
    width = SUMS + node.channels
    for group in present:
        for at in range(width):
            groups.lines[group * width + at] = 0
