"""The best threshold of a sorted column."""

import numpy as np

from engine.arrays import Entries, Floats
from engine.grow.columns import Columns
from engine.grow.node import Node
from engine.grow.partition import copy
from engine.grow.rules import C45, Rules
from engine.grow.scan import Cut, Values, is_enough, no_cut, parts, pick, side_weight
from engine.grow.sweeps import sweep
from engine.grow.work import LOAD, PART, Arena, Terms
from engine.kernel import inline, routine
from engine.tally import ROWS, WEIGHT


@inline
def slots_of(columns: Columns, arena: Arena, node: Node, column: int) -> tuple[Entries, int]:
    """The node's slots in a column's order, and how many have a value."""
    slots = arena.order[columns.place[column]][node.start : node.stop]
    if not columns.gaps[column]:
        return slots, len(slots)
    known, doubtful = 0, len(slots) + 1
    while doubtful > 1:  # A binary search with no branch to mispredict.
        half = doubtful >> 1
        row = arena.row[slots[np.uint32(known + half - 1)]]
        known += half * (columns.known[column, row >> 3] >> (row & 7) & 1)
        doubtful -= half
    return slots, known


@inline
def _values(columns: Columns, arena: Arena, column: int, slots: Entries) -> Values:
    return Values(slots[: len(slots) * columns.tied[column]], arena.row, columns.x[column])


@inline
def cart_threshold(
    columns: Columns, arena: Arena, terms: Terms, rules: Rules, node: Node, column: int, bar: float
) -> Cut:
    """Missing values come last, where the last cut leaves them alone, and then first."""
    slots, known = slots_of(columns, arena, node, column)
    missing, least = len(slots) - known, int(rules.leaf_rows)
    best = no_cut()
    for turned in range(1 + (0 < known < len(slots))):
        if turned:
            copy(slots[known:], arena.spare[:missing])
            copy(slots, arena.spare[missing : len(slots)])
            slots = arena.spare[: len(slots)]
        ahead = missing * turned
        low, high = max(least, ahead + 1), min(len(slots) - least, ahead + known)
        top = sweep(slots, low, high, node, terms, rules.entropy) if low <= high else bar
        if top <= bar:
            continue
        cut = pick(terms.gains, low, high, top, bar, node.tolerance, _values(columns, arena, column, slots))
        if cut >= 0 and (cut - ahead < best.at or terms.gains[cut] > best.gain + node.tolerance):
            best = Cut(terms.gains[cut], cut - ahead, turned == 1, 0.0, 0.0, 0)
            bar = max(bar, best.gain - node.tolerance)
    return best


@routine
def shared_threshold(
    columns: Columns,
    arena: Arena,
    terms: Terms,
    rules: Rules,
    node: Node,
    column: int,
    bar: float,
    line: Floats,
) -> Cut:
    """Only rows with a value count. `line` is room for their sums."""
    slots, known = slots_of(columns, arena, node, column)
    line[ROWS], line[WEIGHT] = node.rows, node.weight
    for slot in slots[known:]:
        line[ROWS] -= arena.cargo[PART, slot]
        line[WEIGHT] -= arena.cargo[LOAD, slot]
    slots = slots[:known]
    if known < max(2.0, 2 * side_weight(rules, line[WEIGHT])):
        return no_cut()
    low = _fewest(arena, rules, node, line, slots, 0, 1)
    high = known - _fewest(arena, rules, node, line, slots, known - 1, -1)
    top = sweep(slots, low, high, node, terms, rules.entropy) if low <= high else bar
    if top <= bar:
        return no_cut()
    values = _values(columns, arena, column, slots)
    # C4.5's wide tolerance makes the order of the cuts matter, so none is tried ahead of its turn.
    cut = pick(terms.gains, low, high, bar if rules.algorithm == C45 else top, bar, node.tolerance, values)
    if cut < 0:
        return no_cut()
    left, allowed = 0.0, 0
    if rules.algorithm == C45:
        for slot in slots[:cut]:
            left += arena.cargo[LOAD, slot]
        for other in range(low, high + 1):
            allowed += parts(values, other)
    return Cut(terms.gains[cut], cut, False, left, line[WEIGHT], allowed)


@inline
def _fewest(
    arena: Arena, rules: Rules, node: Node, known: Floats, slots: Entries, end: int, step: int
) -> int:
    """How many slots from one end make a branch that is large enough."""
    rows, weight, least = 0.0, 0.0, side_weight(rules, known[WEIGHT])
    for taken in range(len(slots)):
        rows += arena.cargo[PART, slots[end + step * taken]]
        weight += arena.cargo[LOAD, slots[end + step * taken]]
        if is_enough(rows, weight, known, node, rules, least):
            return taken + 1
    return len(slots)
