"""Columns made ready for growth, once for all the trees of a job.

A numeric column with many values is *sorted*: each node keeps its rows in that column's order. Any other
is *counted*: each node adds its rows up by value, into groups. Both ways see every cut.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bits, Entries, Flags, Floats, Ints
from engine.kernel import kernel
from engine.threads import spread

MOST_COUNTED = 32
"""Distinct values, up to which a numeric column is counted."""

# Equal values are ordered by their row times this odd number. In row order, a table that is sorted by its
# target would show large gains inside each run of equal values, which the scan must then rule out one by one.
_SCATTER = 0x9E3779B1
_GATHER = pow(_SCATTER, -1, 1 << 32)


class Columns(NamedTuple):
    x: Floats
    levels: Ints
    place: Ints  # the column's row of `order`, or its column of `groups`
    tied: Flags  # whether any value repeats
    gaps: Flags  # whether any value is missing
    known: Bits  # whether each cell has a value; unlike `x`, this stays in the cache
    rows: int
    order: Entries  # (sorted columns, `rows` or more): rows by rising value, the missing last
    groups: Entries  # (rows, counted columns): the group of each cell
    group_start: Ints  # a column has the groups from here to the next column's start; its last is the missing
    group_value: Floats


class _Ranking(NamedTuple):
    values: Floats | None  # the distinct values of a counted column
    tied: bool
    gaps: bool
    known: Bits


def prepare(x: Floats, levels: Ints, rows: int, threads: int) -> Columns:
    """Covers the first `rows` rows."""
    entries = np.empty((len(x), rows), np.uint32)
    rankings = spread(lambda at: _rank(x[at, :rows], levels[at], entries[at]), range(len(x)), threads)
    values = [np.empty(0) if r.values is None else np.append(r.values, np.nan) for r in rankings]
    start = np.cumsum([0, *map(len, values)]).astype(np.int32)
    counted = np.diff(start) > 0
    groups = np.empty((rows, np.count_nonzero(counted)), np.uint32)
    np.add(entries[counted].T, start[:-1][counted].astype(np.uint32), out=groups)
    return Columns(
        x=x,
        levels=levels,
        place=(np.where(counted, np.cumsum(counted), np.cumsum(~counted)) - 1).astype(np.int32),
        tied=np.array([ranking.tied for ranking in rankings], np.bool_),
        gaps=np.array([ranking.gaps for ranking in rankings], np.bool_),
        known=np.array([ranking.known for ranking in rankings], np.uint8, ndmin=2),
        rows=rows,
        order=entries[~counted] if counted.any() else entries,
        groups=groups,
        group_start=start,
        group_value=np.concatenate([np.empty(0), *values]),
    )


def _rank(column: Floats, levels: int, out: Entries) -> _Ranking:
    """Writes the order of a sorted column to `out`, or the codes of a counted one."""
    missing = np.isnan(column)
    known = len(column) - int(np.count_nonzero(missing))
    gaps = known < len(column), np.packbits(~missing, bitorder="little")
    if levels:
        out[:] = np.where(missing, levels, column)
        return _Ranking(np.arange(levels, dtype=np.float64), True, *gaps)
    distinct = known - _sort(column, out)
    if distinct > MOST_COUNTED:
        return _Ranking(None, distinct < known, *gaps)
    ordered = column[out[:known]]
    starts = np.flatnonzero(np.append(known > 0, ordered[1:] != ordered[:-1]))
    codes = np.repeat(np.arange(distinct + 1, dtype=np.uint32), np.diff([*starts, known, len(column)]))
    out[out.astype(np.intp)] = codes
    return _Ranking(ordered[starts], True, *gaps)


def _sort(column: Floats, order: Entries) -> int:
    """An argsort that returns the number of repeated values.

    numpy sorts integers several times faster than it argsorts. So each row is packed into the low bits of its
    value, and only neighbours whose remaining bits are equal are compared again.
    """
    mask = (1 << len(column).bit_length()) - 1
    keys, close = np.empty(len(column), np.int64), np.zeros(len(column), np.bool_)
    _pack(column, column.view(np.int64), mask, keys)
    keys.sort()
    _unpack(keys, mask, order, close)
    doubtful = np.flatnonzero(close)
    values = column[order[doubtful]]
    if (values[1:] < values[:-1]).any():
        by_value = np.argsort(values, kind="stable")
        order[doubtful], values = order[doubtful][by_value], values[by_value]
    return int(np.count_nonzero(values[1:] == values[:-1]))


_LARGEST = np.iinfo(np.int64).max


@kernel
def _pack(column: Floats, bits: NDArray[np.int64], mask: int, keys: NDArray[np.int64]) -> None:
    for row in range(len(column)):
        size = bits[row] & _LARGEST
        key = _LARGEST if np.isnan(column[row]) else -size if bits[row] < 0 else size
        keys[row] = (key & ~mask) | (row * _SCATTER & mask)


@kernel
def _unpack(keys: NDArray[np.int64], mask: int, order: Entries, close: Flags) -> None:
    for at in range(len(keys)):
        order[at] = keys[at] * _GATHER & mask
    for at in range(len(keys) - 1):
        if keys[at] | mask == keys[at + 1] | mask != _LARGEST:
            close[at] = close[at + 1] = True
