"""Reads CSV and its kin, in UTF-8."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

import numpy as np
import polars as pl
from numpy.typing import NDArray

from service.reading.dialect import Dialect, rows_of, sniff, standardise
from service.reading.errors import MalformedTable
from service.reading.layout import Layout, Row, blank_rows, find_layout, select, trim
from service.reading.levels import fold, own_categories
from service.reading.marks import AMONG_TEXT, Marks
from service.reading.options import HEAD_ROWS, FileOptions
from service.reading.pieces import Source
from service.reading.spool import Spool
from service.reading.table import Table, Wanted, check_shape, is_text
from service.settings import MIB

HEAD_CELLS = 200_000
INTEGERS = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})\n)++")
DECIMALS = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?\n)++")


def read_delimited(spool: Spool, options: FileOptions, wanted: Wanted) -> Table:
    with spool.text(newline="") as file:
        dialect = sniff(file.read(MIB // 4) + file.readline(MIB), options.separator)
    if not dialect.standard:
        spool, dialect = standardise(spool, dialect), Dialect(dialect.separator)
    with rows_of(spool, dialect) as rows:
        head = list(_head(rows))
    layout = find_layout(head, options.header_row)
    table = Table({}, 0, options, dialect.separator, head[layout.start :])
    source = Source(spool, dialect.separator, layout.start, _usual_mark(table))
    try:
        frame = source.read(_likely_types(table, layout, wanted, source.mark))
    except pl.exceptions.PolarsError:
        raise _fault(source, len(layout.header)) from None
    check_shape(*frame.shape)
    table.columns, table.rows = frame.to_dict(), frame.height
    table.lines = pl.int_range(layout.start + 1, layout.start + table.rows + 1, dtype=pl.UInt32, eager=True)
    trim(table, layout, _rows_to_drop(table, source, wanted))
    _refuse_short_rows(table, source, layout)
    return select(table, layout, wanted)


def _head(rows: Iterator[Row]) -> Iterator[Row]:
    cells = 0
    for number, row in enumerate(islice(rows, HEAD_ROWS + 1)):
        check_shape(0, len(row))
        yield row
        if (cells := cells + len(row)) > HEAD_CELLS and number > 10:
            return


def _usual_mark(table: Table) -> str | None:
    marks = Marks(getattr(table.options, "na", None)).among_text.intersection(AMONG_TEXT)
    seen = Counter(cell for row in table.head for cell in marks.intersection(row))
    return max(seen, key=seen.__getitem__, default=None)


def _likely_types(table: Table, layout: Layout, wanted: Wanted, mark: str | None) -> list[pl.DataType]:
    """Past the header's last name there may be columns of empty cells."""
    spelled = set(map(fold, wanted.as_text))
    point = table.options.decimal or table.decimal or ("." if table.separator == "," else None)
    types: list[pl.DataType] = []
    for name, *cells in zip_longest(layout.header, *table.head, fillvalue=""):
        present = [cell for cell in cells if cell and cell != mark]
        lines = "" if fold(name) in spelled else "\n".join([*present, ""])
        if INTEGERS.fullmatch(lines):
            types.append(pl.Int32() if max(map(len, present)) < 8 else pl.Int64())
        elif point == "." and DECIMALS.fullmatch(lines):
            types.append(pl.Float64())
        elif len(table.head) >= HEAD_ROWS // 2 and len(set(present)) < 0.98 * len(present):
            types.append(own_categories())  # 4 bytes a cell, where a String has 16
        else:
            types.append(pl.String())
    return types


def _widths(source: Source) -> NDArray[np.int64]:
    """How many cells each row of the file has."""
    with rows_of(source.spool, Dialect(source.separator)) as rows:
        return np.fromiter(map(len, rows), np.int64)


def _rows_to_drop(table: Table, source: Source, wanted: Wanted) -> pl.Series:
    """Blank rows, unless they can be rows to score with every value missing: those keep their place."""
    blank = blank_rows(table)
    if source.mark and blank.any():  # a row of marks is not blank, though it was parsed to nulls
        pieces = source.texts(len(table.columns))
        blank = pl.concat(blank_rows(Table(texts.to_dict(), texts.height)) for texts in pieces)
    if wanted.names is None or len(wanted.names) < len(table.columns) or not blank.any():
        return blank
    blank &= pl.Series(_widths(source)[source.start :][: table.rows] < len(table.columns))
    return blank if len(table.columns) > 1 else blank.reverse().cum_min().reverse()  # only those at the end


def _refuse_short_rows(table: Table, source: Source, layout: Layout) -> None:
    """polars fills them with nulls, though a cell left out anywhere shifts all those after it."""
    width = max(position for position, name in enumerate(layout.header, 1) if name.strip() or position == 1)
    if width == 1 or table.lines is None or not table.columns[str(width - 1)].has_nulls():
        return
    if len(table.columns) == len(layout.header) and _separators_add_up(table, source):
        return
    widths = _widths(source)[table.lines.to_numpy() - 1]
    if (short := widths < width).any():
        raise _ragged(table.lines[int(short.argmax())], int(widths[short.argmax()]), width)


def _separators_add_up(table: Table, source: Source) -> bool:
    """No row is too long, so none is too short if the file has as many separators as full rows would."""
    texts = (cells.cast(pl.String) for cells in table.columns.values() if is_text(cells))
    in_cells = sum(int(text.str.count_matches(source.separator, literal=True).sum()) for text in texts)
    gapless = table.lines is not None and table.lines[-1] == source.start + table.rows
    return gapless and source.separators() - in_cells == table.rows * (len(table.columns) - 1)


def _ragged(number: int, cells: int, width: int) -> MalformedTable:
    return MalformedTable(
        f"The rows are ragged: row {number} has {cells} cell{'s' * (cells != 1)}, but the header has "
        f"{width}. Mend that row, and put quotes around any cell that holds the separator."
    )


def _fault(source: Source, width: int) -> MalformedTable:
    """Finds the row that polars gave up on: it names none."""
    with rows_of(source.spool, Dialect(source.separator)) as rows:
        for number, row in islice(enumerate(rows, 1), source.start, None):
            if len(row) > width:
                return _ragged(number, len(row), width)
    with source.spool.text("utf-8") as file:
        odd = next((number for number, line in enumerate(file, 1) if line.count('"') % 2), None)
    return MalformedTable(
        f"A quote is out of place{f', perhaps in line {odd}' if odd else ''}. Put quotes around the whole of "
        'a cell that holds one, and double it, as in "5"" disk".'
    )
