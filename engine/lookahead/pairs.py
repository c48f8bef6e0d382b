"""Finds pairs of columns that say more together than apart, on a coarse grid over a sample of rows."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Entries, Floats, Ints, Longs
from engine.kernel import kernel
from engine.problem import Rows

_BINS = 16  # A column's last bin is for missing values and rare levels.
_MOST_ROWS, _FEWEST_ROWS, _MOST_VISITS = 4096, 256, 1 << 22
_MOST_CLASSES = 4
_PAIRS = 2
_SURPRISE = 2.5  # In standard deviations of the statistic.


class Hint(NamedTuple):
    pair: tuple[int, int]
    contrast: Floats  # by row: its sign tells the sides of the first column's split apart


def interactions(rows: Rows, levels: Ints, classes: int) -> list[Hint]:
    columns, count = len(rows.x), len(rows.picked)
    size = min(count, max(_FEWEST_ROWS, min(_MOST_ROWS, 2 * _MOST_VISITS // columns**2)))
    sampled = np.sort(np.random.default_rng(0).choice(count, size, replace=False))
    x, weight = rows.x[:, rows.picked[sampled]], rows.weight[rows.picked[sampled]]
    residuals = _residuals(rows.y[rows.picked], sampled, weight, classes)
    grids = [_Grid(column, levels[at] > 0) for at, column in enumerate(x)]
    bins = np.array([grid.bins(column) for grid, column in zip(grids, x, strict=True)])
    sums = np.column_stack([np.ones(size), residuals[sampled] * (weight / weight.mean())[:, None]])
    table = np.empty((_BINS + 1, _BINS + 1, sums.shape[1]))
    partner, surprise = np.zeros(columns, np.int32), np.zeros(columns)
    _best_partners(bins, sums, table, partner, surprise)
    hints = []
    for first in np.argsort(-surprise, kind="stable")[:_PAIRS].tolist():
        if surprise[first] > _SURPRISE:
            second = int(partner[first])
            _tabulate(bins[first], bins[second], sums, table)
            # The leading pattern of the interaction, as a score for each bin of the second column.
            pattern = np.linalg.svd(table[:-1, :-1, 1:].reshape(_BINS, -1)).Vh[0].reshape(_BINS, -1)
            scores = pattern[grids[second].bins(rows.x[second, rows.picked])]
            hints.append(Hint((first, second), np.einsum("rc,rc->r", residuals, scores)))
    return hints


def _residuals(y: Floats, sampled: Longs, weight: Floats, classes: int) -> Floats:
    """The target, or a flag for each of the commonest classes, with mean 0 and variance 1 in the sample."""
    channels = y[:, None]
    if classes:
        counts = np.bincount(y[sampled].astype(np.intp))
        kept = min(_MOST_CLASSES, max(1, int(np.count_nonzero(counts)) - 1))
        channels = (channels == np.argsort(-counts, kind="stable")[:kept]).astype(np.float64)
    channels = channels - np.average(channels[sampled], axis=0, weights=weight)
    spread = channels[sampled].std(axis=0)
    return np.asarray(channels / np.where(spread > 0, spread, 1))


class _Grid:
    """Quantiles of a numeric column, or the commonest levels of a categorical one."""

    def __init__(self, values: Floats, categorical: bool) -> None:
        known, self.categorical = np.sort(values[~np.isnan(values)]), categorical
        if categorical:
            levels, counts = np.unique(known, return_counts=True)
            self.marks = np.sort(levels[np.argsort(-counts, kind="stable")[: _BINS - 1]])
        else:
            parts = 8 if len(known) >= _FEWEST_ROWS else 4 if len(known) else 1
            self.marks = np.unique(known[np.arange(1, parts) * len(known) // parts])

    def bins(self, values: Floats) -> Entries:
        below, on_mark = (
            compare(values, self.marks[:, None]).sum(axis=0, dtype=np.uint8)
            for compare in (np.greater, np.equal)
        )
        if self.categorical:
            return np.where(on_mark, below, _BINS - 1).astype(np.uint32)
        # A value on a mark may be most of the column, so it gets a bin of its own.
        return np.where(np.isnan(values), _BINS - 1, 2 * below + on_mark).astype(np.uint32)


@kernel
def _best_partners(bins: Entries, sums: Floats, table: Floats, best: Ints, surprise: Floats) -> None:
    """For each column, the later one with which it interacts most."""
    for first in range(len(bins)):
        for second in range(first + 1, len(bins)):
            found = _tabulate(bins[first], bins[second], sums, table)
            if found > surprise[first]:
                best[first], surprise[first] = second, found


@kernel
def _tabulate(first: Entries, second: Entries, sums: Floats, table: Floats) -> float:
    """Leaves in each cell what the two columns alone do not explain, and returns its standardised chi-square.

    The table's last row and column are its margins, and each cell's first entry is its number of rows.
    """
    width, flat = sums.shape[1], table.reshape(table.size)
    for at in range(len(flat)):
        flat[at] = 0
    for row in range(len(first)):
        for channel in range(width):
            table[first[row], second[row], channel] += sums[row, channel]
    cells = 0
    for one in range(_BINS):
        for other in range(_BINS):
            if table[one, other, 0]:
                cells += 1 - (table[one, _BINS, 0] == 0) - (table[_BINS, other, 0] == 0)
                for channel in range(width):
                    table[one, _BINS, channel] += table[one, other, channel]
                    table[_BINS, other, channel] += table[one, other, channel]
    squares = 0.0
    for one in range(_BINS):
        for other in range(_BINS if table[one, _BINS, 0] else 0):
            cell, across, down = table[one, other], table[one, _BINS], table[_BINS, other]
            for channel in range(1, width if cell[0] else 0):
                expected = cell[0] * (across[channel] / across[0] + down[channel] / down[0])
                cell[channel] = (cell[channel] - expected) / math.sqrt(cell[0])
                squares += cell[channel] ** 2
    freedom = (cells + 1) * (width - 1)
    return (squares - freedom) / math.sqrt(2 * freedom) if freedom > 0 else 0.0
