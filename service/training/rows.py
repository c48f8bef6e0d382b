"""Leaving rows out of a table in the engine's form, without a second copy of it."""

import numpy as np
from numpy.typing import NDArray

from service.reading.cells import Floats
from service.reading.column import Column

Flags = NDArray[np.bool_]


def keep_rows(x: Floats, kept: Flags) -> Floats:
    """The kept rows of (columns, rows), moved to the front of the same memory."""
    if kept.all():
        return x
    rows = np.count_nonzero(kept)
    compact = x.reshape(-1)[: len(x) * rows].reshape(len(x), rows)
    for before, after in zip(x, compact, strict=True):
        after[:] = before[kept]
    return compact


def drop_unused_levels(column: Column, cells: Floats) -> Column:
    """The column as it would be in a file of these cells alone. Their codes are overwritten to match."""
    if column.type != "categorical":
        return column
    present = ~np.isnan(cells)
    codes = cells[present].astype(np.intp)
    used = np.bincount(codes, minlength=len(column.levels)) > 0
    cells[present] = (used.cumsum() - 1)[codes]
    levels = tuple(column.levels[code] for code in np.flatnonzero(used))
    return Column.model_validate(column.model_dump() | {"levels": levels, "distinct": len(levels)})
