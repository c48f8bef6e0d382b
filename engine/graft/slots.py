"""Adds up a run of slots, and deals it out to a node's children."""

import numpy as np

from engine.arrays import Floats, Longs
from engine.graft.work import TRAINING, Work
from engine.kernel import inline, routine
from engine.routing import branch
from engine.tally import MEAN, ROWS, SQUARES, SUMS, WEIGHT
from engine.tree import SHARED

START, STOP = range(2)
NO_ROOM = -1


@inline
def count(work: Work, start: int, stop: int, base: Floats, on_base: bool, lines: Floats) -> None:
    """Sets one node's `lines` to the sums of the slots, on top of `base` if so asked."""
    for role in range(2):
        for at in range(lines.shape[1]):
            lines[role, at] = base[role, at] * on_base
    for slot in range(start, stop):
        row = work.row[slot]
        line, y, weight = lines[work.role[row]], work.rows.y[row], work.part[slot] * work.rows.weight[row]
        line[ROWS] += work.part[slot]
        line[WEIGHT] += weight
        if work.classes:
            line[SUMS + int(y)] += weight
        else:
            line[MEAN] += weight * y
            line[SQUARES] += weight * y * y


@inline
def may_be_empty_below(work: Work, node: int) -> bool:
    """An empty leaf predicts as its parent, so such a parent is counted before its children."""
    return bool(
        work.splits.unseen[node] == SHARED and work.splits.level_stop[node] > work.splits.level_start[node]
    )


@inline
def deal(work: Work, node: int, start: int, stop: int, free: int, runs: Longs, share: Floats) -> int:
    """Sets the children's `runs`. Returns the first slot that is then free, or NO_ROOM.

    Unless rows are shared, the children's runs lie inside the node's own. If any is, `share` is set too.
    """
    if work.shares_rows or work.splits.children[node] > 2:
        return _scatter(work, node, start, stop, free, runs, share)
    rows, spare, values = work.row[start:stop], work.side, work.rows.x[work.splits.feature[node]]
    for at in range(len(rows)):  # In a loop of their own, many of these reads miss the cache at once.
        work.value[at] = values[np.uint32(rows[at])]
    left = right = np.uint64(0)
    for at in range(len(rows)):
        rows[left] = spare[right] = rows[at]
        side = np.uint64(branch(work.splits, node, work.value[at]))
        left, right = left + (side ^ np.uint64(1)), right + side
    for at in range(right):
        rows[left + at] = spare[at]
    first, middle = work.splits.first[node], start + np.int64(left)
    runs[first, START], runs[first, STOP], runs[first + 1, START], runs[first + 1, STOP] = (
        start,
        middle,
        middle,
        stop,
    )
    return free


@routine
def _scatter(work: Work, node: int, start: int, stop: int, free: int, runs: Longs, share: Floats) -> int:
    first, last = work.splits.first[node], work.splits.first[node] + work.splits.children[node]
    for child in range(first, last):
        runs[child, STOP], share[child] = 0, 0.0
    values, shared, known = work.rows.x[work.splits.feature[node]], 0, 0.0
    for slot in range(start, stop):
        row = work.row[slot]
        work.side[slot] = side = branch(work.splits, node, values[row])
        if side == SHARED:
            shared += 1
            continue
        weight = work.part[slot] * work.rows.weight[row] * (work.role[row] == TRAINING)
        runs[first + side, STOP] += 1
        share[first + side] += weight
        known += weight
    end = free
    for child in range(first, last):
        share[child] = share[child] / known if known > 0 else 1 / (last - first)
        size = runs[child, STOP] + shared * (share[child] > 0)
        runs[child, START] = runs[child, STOP] = end
        end += size
    if end > len(work.row):
        return NO_ROOM
    for slot in range(start, stop):
        side = work.side[slot]
        for child in range(first, last) if side == SHARED else range(first + side, first + side + 1):
            part = share[child] if side == SHARED else 1.0
            if part > 0:
                work.row[runs[child, STOP]], work.part[runs[child, STOP]] = (
                    work.row[slot],
                    work.part[slot] * part,
                )
                runs[child, STOP] += 1
    if shared:
        return end
    copy(work, free, end, start)
    for child in range(first, last):
        runs[child, START] += start - free
        runs[child, STOP] += start - free
    return free


@inline
def copy(work: Work, start: int, stop: int, to: int) -> int:
    for slot in range(start, stop):
        work.row[to], work.part[to] = work.row[slot], work.part[slot]
        to += 1
    return to
