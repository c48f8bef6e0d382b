"""The memory that one tree grows in.

Rows sit in the *slots* of an arena, and a node owns a run of slots. A split moves each row to a new slot of
the same run, so the deeper a node is, the less memory it touches. Only where rows are shared between branches
does a child get a fresh run, above those in use.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Entries, Floats, Ints, Longs
from engine.grow.columns import Columns
from engine.tally import line_width
from engine.tree import Splits

TARGET, LOAD, PART = range(3)
MOST_SEARCHED = 10
"""Groups, up to which every subset is tried when there are more than two classes."""


class Arena(NamedTuple):
    order: Entries  # (sorted columns, slots): a node's slots, by rising value
    row: Entries  # the row in each slot
    cargo: Floats  # (3, slots): its TARGET, its weight (LOAD), and the PART of it that is here
    carried: int  # how many rows of `cargo` differ between slots; the others are all ones
    side: Ints  # the position of the child that takes each slot, or SHARED
    moved: Entries  # the next slot of each slot
    spare: Entries
    cursor: Longs  # by child


class Terms(NamedTuple):
    """The slots of the node in hand, as the scan adds them up. Whole numbers add fast, in any order alike."""

    mass: Longs  # weight
    amount: Longs  # weight times the target's distance from the mean
    channel: Entries
    channel_of: Entries  # by class
    before: Longs  # by channel, during a sweep
    after: Longs
    rises: Floats  # by whole number: how much its term is below the next one's
    sizes: Floats  # by whole number
    scale: Floats  # by cut, as are the rest
    gains: Floats
    tails: Floats
    tail_sizes: Floats


class Groups(NamedTuple):
    """The groups of the node in hand, for all counted columns."""

    lines: Floats  # one line for each group, as wide as the node needs; all zero between nodes
    present: Entries  # from each column's `group_start`, its groups that have rows
    listed: Ints  # by column: how many those are
    key: Floats  # by group: what orders it
    side: Ints  # by group: its child under the column's best cut
    sums: Floats  # (3, width): room for lines


class Sapling(NamedTuple):
    """The tree so far. `splits.threshold` holds the value below each cut, and `above` the one above it."""

    splits: Splits
    above: Floats
    lines: Floats
    pending: Longs  # a stack of the nodes to grow


def new_arena(columns: Columns, rows: int, slots: int, carried: int) -> Arena:
    cargo = np.empty((3, slots))
    cargo[carried:] = 1
    row, moved, spare = (np.empty(size, np.uint32) for size in (slots, slots, rows + 1))
    order = np.empty((len(columns.order), slots + 1), np.uint32)
    cursor = np.empty(int(columns.levels.max(initial=2)), np.int64)
    return Arena(order, row, cargo, carried, np.empty(slots, np.int32), moved, spare, cursor)


def new_terms(rows: int, slots: int, classes: int) -> Terms:
    mass, amount, before, after = (np.empty(size, np.int64) for size in (slots, slots, classes, classes))
    by_cut = np.empty((6, max(rows + 1, 1 << MOST_SEARCHED)))
    channel, channel_of = np.empty(slots, np.uint32), np.empty(classes, np.uint32)
    return Terms(mass, amount, channel, channel_of, before, after, *by_cut)


def new_groups(columns: Columns, classes: int) -> Groups:
    groups, width = len(columns.group_value), line_width(classes)
    present, count = np.empty(groups, np.uint32), np.zeros(len(columns.x), np.int32)
    side = np.empty(groups, np.int32)
    return Groups(np.zeros(groups * width), present, count, np.empty(groups), side, np.empty((3, width)))


def new_sapling(nodes: int, listed_levels: int, classes: int) -> Sapling:
    first, children, feature, missing, unseen, start, stop = np.zeros((7, nodes), np.int32)
    threshold, share, above = np.zeros((3, nodes))
    code, child = np.empty((2, listed_levels), np.int32)
    splits = Splits(first, children, feature, threshold, missing, unseen, share, start, stop, code, child)
    return Sapling(splits, above, np.zeros((nodes, line_width(classes))), np.empty((nodes, 6), np.int64))
