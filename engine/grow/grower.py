"""Sets a tree's growth up, and finishes the tree."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.errors import Refusal
from engine.grow import thresholds, work
from engine.grow.columns import Columns
from engine.grow.loop import LEVELS, NODES, SLOTS, grow_all
from engine.grow.partition import GONE, sift
from engine.grow.record import HEAVIER
from engine.grow.rules import C45, CART, Rules
from engine.problem import Rows
from engine.tally import WEIGHT, Fitted, line_width
from engine.tree import Splits

MOST_NODES = 50_000_000
_FIRST_LINES = 1 << 27  # Room is only reserved until it is used, but there is a limit even to that.


class Ground(NamedTuple):
    """What the trees of a job have in common."""

    columns: Columns
    grain: Floats
    weighted: bool


def narrowed(ground: Ground, rows: Rows) -> Ground:
    """The same for trees on these rows alone, which then need not pass over the others."""
    order, kept = ground.columns.order, np.full(len(rows.y), GONE)
    kept[rows.picked] = rows.picked
    fewer = np.empty((len(order), len(rows.picked) + 1), np.uint32)
    sift(order, 0, ground.columns.rows, kept, fewer, 0)
    return ground._replace(columns=ground.columns._replace(order=fewer, rows=len(rows.picked)))


def grow(ground: Ground, rules: Rules, rows: Rows) -> Fitted:
    """`ground.columns` must cover the rows. If the room guessed for the tree runs out, it starts again."""
    count = len(rows.picked)
    sharing = rules.algorithm != CART and bool(ground.columns.gaps.any())
    nodes = 2 * int(count / max(rules.leaf_rows, 1)) + 1
    if rules.algorithm != CART:
        nodes = 2 * nodes + 16 * int(ground.columns.levels.max(initial=0))
    room = {
        NODES: min(nodes, _FIRST_LINES // line_width(rules.classes)),
        LEVELS: 16 * count if ground.columns.levels.any() else 0,
        SLOTS: 4 * count if sharing else count,
    }
    while True:
        tree = work.new_sapling(room[NODES], room[LEVELS], rules.classes)
        outcome = _attempt(
            ground.columns, rules, rows, tree, room[SLOTS], 3 if sharing else 1 + ground.weighted
        )
        if outcome > 0:
            return _finish(ground, rules, rows, tree, outcome)
        if outcome == NODES and room[NODES] >= MOST_NODES:
            advice = "Leave out columns with many levels, use cart, or raise min_samples_leaf."
            raise Refusal(f"The tree has more than {MOST_NODES:,} nodes. {advice}", "tree_too_large")
        room[outcome] = min(4 * room[outcome], MOST_NODES) if outcome == NODES else 4 * room[outcome]


def _attempt(columns: Columns, rules: Rules, rows: Rows, tree: work.Sapling, slots: int, carried: int) -> int:
    count = len(rows.picked)
    arena = work.new_arena(columns, count, slots, carried)
    arena.row[:count] = rows.picked
    arena.cargo[work.TARGET, :count] = rows.y[rows.picked]
    if carried > work.LOAD:
        arena.cargo[work.LOAD, :count], arena.cargo[work.PART, :count] = rows.weight[rows.picked], 1
    slot_of = np.full(len(rows.y), GONE)
    slot_of[rows.picked] = np.arange(count, dtype=np.uint32)
    sift(columns.order, 0, columns.rows, slot_of, arena.order, 0)
    terms, groups = work.new_terms(count, slots, rules.classes), work.new_groups(columns, rules.classes)
    return grow_all(columns, arena, terms, groups, rules, tree, np.empty((len(columns.x), 3)), count)


def _finish(ground: Ground, rules: Rules, rows: Rows, tree: work.Sapling, nodes: int) -> Fitted:
    listed = int(tree.splits.level_stop[:nodes].max())
    by_node, by_level = tree.splits[:-2], tree.splits[-2:]
    splits = Splits._make([*(a[:nodes].copy() for a in by_node), *(a[:listed].copy() for a in by_level)])
    lines = tree.lines[:nodes].copy()
    inner = np.flatnonzero(splits.children)
    cuts = inner[splits.level_start[inner] == splits.level_stop[inner]]
    low, high, feature = splits.threshold[cuts], tree.above[cuts], splits.feature[cuts]
    if rules.algorithm == C45:
        splits.threshold[cuts] = thresholds.training_values(low, high, feature, rows)
    else:
        splits.threshold[cuts] = thresholds.short_decimals(low, high, ground.grain[feature])
    if rules.algorithm == CART:
        first = splits.first[inner]
        splits.unseen[inner] = lines[first + 1, WEIGHT] > lines[first, WEIGHT] * (1 + 1e-12)
        np.copyto(splits.missing, splits.unseen, where=splits.missing == HEAVIER)
        return Fitted(splits, lines, rules.classes)
    return Fitted(_list_every_level(splits, ground.columns), lines, rules.classes)


def _list_every_level(splits: Splits, columns: Columns) -> Splits:
    """A multiway split has a branch for each level, seen at the node or not. All share one list."""
    multiway = splits.level_stop > splits.level_start
    every = np.arange(columns.levels.max(initial=0), dtype=np.int32)
    stop = np.where(multiway, splits.children, 0).astype(np.int32)
    return splits._replace(
        level_start=np.zeros_like(stop), level_stop=stop, level_code=every, level_child=every
    )
