"""Grows a tree, depth first, from a stack of pending nodes."""

from engine.arrays import Floats
from engine.grow.columns import Columns
from engine.grow.node import is_pure, summarise, take_up
from engine.grow.partition import copy_rows, part_columns, part_rows, sift
from engine.grow.record import record
from engine.grow.rules import SLACK, Rules
from engine.grow.search import search
from engine.grow.sweeps import tabulate
from engine.grow.work import LOAD, Arena, Groups, Sapling, Terms
from engine.kernel import inline, kernel, routine
from engine.tally import ROWS, WEIGHT
from engine.tree import SHARED

# A pending node. Unless its POSITION is PLACED, the slots are still its parent's, and it must copy its rows
# out, to slot FREE. The last child to do so takes its parent's place, which a negative FREE marks.
INDEX, START, STOP, DEPTH, POSITION, FREE = range(6)
PLACED = -1

# What can run out.
NODES, LEVELS, SLOTS = -1, -2, -3


@kernel
def grow_all(
    columns: Columns,
    arena: Arena,
    terms: Terms,
    groups: Groups,
    rules: Rules,
    tree: Sapling,
    found: Floats,
    rows: int,
) -> int:
    """The root's rows are in the first slots. Returns the number of nodes, or what ran out."""
    splits = tree.splits
    if arena.carried == LOAD and (rules.classes > 2 or rules.entropy):
        tabulate(terms, rows, rules.entropy)
    nodes, levels = 1, 0
    height = _push(tree, 0, 0, 0, rows, 0, PLACED, rows)
    while height:
        height -= 1
        task = tree.pending[height]
        index, start, stop, depth, position, free = task[0], task[1], task[2], task[3], task[4], task[5]
        source_start, source_stop = start, stop
        if position != PLACED:
            start = free if free >= 0 else start
            if start + source_stop - source_start > len(arena.row):
                return SLOTS
            stop = copy_rows(arena, source_start, source_stop, position, splits.share[index], start)
            free = stop if free >= 0 else -free
        line = tree.lines[index]
        offset = summarise(arena, start, stop, rules.classes, line)
        if not _may_split(rules, line[ROWS], depth) or line[WEIGHT] < rules.split_weight - SLACK:
            continue
        if is_pure(line, rules.classes):
            continue
        if position != PLACED:
            sift(arena.order, source_start, source_stop, arena.moved, arena.order, start)
        node = take_up(arena, terms, rules, start, stop, line, offset)
        column, cut = search(columns, arena, terms, groups, rules, node, found, rows)
        if column < 0:
            continue
        if levels + min(columns.levels[column], stop - start) > len(splits.level_code):
            return LEVELS
        splits.first[index], splits.level_start[index], splits.level_stop[index] = nodes, levels, levels
        record(columns, arena, groups, rules, node, column, cut, tree, index)
        nodes, levels = nodes + splits.children[index], splits.level_stop[index]
        if nodes > len(splits.first):
            return NODES
        height = _divide(arena, terms.gains, rules, tree, height, index, start, stop, depth + 1, free)
    return nodes


@inline
def _may_split(rules: Rules, rows: float, depth: int) -> bool:
    return depth < rules.max_depth and rows >= max(rules.split_rows, 2 * rules.leaf_rows) - SLACK


@inline
def _push(
    tree: Sapling, height: int, index: int, start: int, stop: int, depth: int, position: int, free: int
) -> int:
    task = tree.pending[height]
    task[INDEX], task[START], task[STOP] = index, start, stop
    task[DEPTH], task[POSITION], task[FREE] = depth, position, free
    return height + 1


@routine
def _divide(
    arena: Arena,
    spare: Floats,
    rules: Rules,
    tree: Sapling,
    height: int,
    index: int,
    start: int,
    stop: int,
    depth: int,
    free: int,
) -> int:
    """Puts a node's children on the stack, and returns its new height."""
    first, children = tree.splits.first[index], tree.splits.children[index]
    share, sizes, side = tree.splits.share[first : first + children], arena.cursor, arena.side[start:stop]
    for position in range(children):
        sizes[position] = 0
    if tree.splits.unseen[index] == SHARED:
        known, shared, heaviest = 0.0, False, 0
        for at, weight in enumerate(arena.cargo[LOAD][start:stop]):
            shared |= side[at] == SHARED
            if side[at] != SHARED:
                share[side[at]] += weight
                sizes[side[at]] += 1
                known += weight
        for position in range(children):
            share[position] /= known
            heaviest = position if share[position] > share[heaviest] else heaviest
        if shared:
            height = _push(tree, height, first + heaviest, start, stop, depth, heaviest, -free)
            for position in range(children):
                if position != heaviest and sizes[position]:
                    height = _push(tree, height, first + position, start, stop, depth, position, free)
            return height
    else:
        right = 0
        for at in range(len(side)):
            right += side[at]
        sizes[0], sizes[1] = len(side) - right, right
    end, largest = stop, 0
    for position in range(children - 1, -1, -1):
        size = sizes[position]
        height = _push(tree, height, first + position, end - size, end, depth, PLACED, free) - (size == 0)
        sizes[position] = end = end - size
        largest = max(largest, size)
    part_rows(arena, start, stop, children, spare)
    if _may_split(rules, largest, depth):
        part_columns(arena, start, stop, children)
    return height
