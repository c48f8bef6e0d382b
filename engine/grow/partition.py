"""Moves a node's rows to its children, keeping every column in order."""

import numpy as np

from engine.arrays import Entries, Floats
from engine.grow.work import LOAD, PART, TARGET, Arena
from engine.kernel import inline, kernel, routine
from engine.tree import SHARED

GONE = np.uint32(0xFFFFFFFF)


@routine
def part_rows(arena: Arena, start: int, stop: int, children: int, spare: Floats) -> None:
    """In place, when no row is shared. `arena.cursor` goes from each child's start to its end."""
    side, moved = arena.side[start:stop], arena.moved[start:stop]
    if children == 2:
        left, right = arena.cursor[0], arena.cursor[1]
        for at in range(len(side)):
            moved[at] = left + side[at] * (right - left)
            left, right = left + 1 - side[at], right + side[at]
        arena.cursor[0], arena.cursor[1] = left, right
    else:
        for at in range(len(side)):
            moved[at] = arena.cursor[side[at]]
            arena.cursor[side[at]] += 1
    _move(arena.row[start:stop], moved, start, arena.spare)
    for carried in range(arena.carried):
        _move(arena.cargo[carried][start:stop], moved, start, spare)


@inline
def _move(values: Entries | Floats, moved: Entries, start: int, spare: Entries | Floats) -> None:
    for at in range(len(values)):
        spare[np.uint32(moved[at] - start)] = values[at]
    copy(spare, values)


@inline
def copy(source: Entries | Floats, target: Entries | Floats) -> None:
    for at in range(len(target)):
        target[at] = source[at]


@routine
def part_columns(arena: Arena, start: int, stop: int, children: int) -> None:
    """After `part_rows`."""
    for place in range(len(arena.order)):
        slots = arena.order[place][start:stop]
        if children == 2:
            _halve(slots, arena.moved, np.uint32(arena.cursor[0]), arena.spare)
            continue
        for at in range(len(slots) - 1, -1, -1):
            side = arena.side[slots[at]]
            arena.cursor[side] -= 1
            arena.spare[arena.cursor[side] - start] = arena.moved[slots[at]]
        copy(arena.spare, slots)
        for side in range(children):  # Each child ends where the next one starts.
            arena.cursor[side] = arena.cursor[side + 1] if side + 1 < children else stop


@inline
def _halve(slots: Entries, moved: Entries, middle: np.uint32, spare: Entries) -> None:
    """Each slot is written to both sides, and only one side advances: there is no branch to mispredict."""
    left = right = np.uint64(0)
    for at in range(len(slots)):
        slots[left] = spare[right] = slot = moved[slots[at]]
        left += np.uint64(slot < middle)
        right += np.uint64(slot >= middle)
    copy(spare, slots[left:])


@routine
def copy_rows(arena: Arena, start: int, stop: int, position: int, share: float, to: int) -> int:
    """Gives a child its own rows and its share of the shared ones, from slot `to` on. Returns its end."""
    for slot in range(start, stop):
        side = arena.side[slot]
        arena.moved[slot] = GONE
        if side == position or (side == SHARED and share > 0):
            part = share if side == SHARED else 1.0
            arena.moved[slot], arena.row[to], arena.cargo[TARGET, to] = (
                to,
                arena.row[slot],
                arena.cargo[TARGET, slot],
            )
            arena.cargo[LOAD, to], arena.cargo[PART, to] = (
                arena.cargo[LOAD, slot] * part,
                arena.cargo[PART, slot] * part,
            )
            to += 1
    return to


@kernel
def sift(source: Entries, start: int, stop: int, moved: Entries, target: Entries, to: int) -> None:
    """For each column, renames its entries by `moved` and keeps those not GONE. It may write one more."""
    for place in range(len(source)):
        entries, kept, filled = source[place][start:stop], target[place][to:], np.uint64(0)
        for at in range(len(entries)):
            kept[filled] = entry = moved[entries[at]]
            filled += np.uint64(entry != GONE)
