"""Reads CSV and its kin, in UTF-8.

Reading every cell as text and typing it afterwards takes three times as long as letting polars parse plain
numbers, and twice the memory. So columns that start with plain numbers are parsed at once, and read as text
only if a later cell turns out to be something else.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from service.reading.dialect import Dialect, rows_of, sniff, standardise
from service.reading.errors import MalformedTable
from service.reading.layout import Layout, Row, blank_rows, find_layout, select, trim
from service.reading.levels import fold, own_categories
from service.reading.marks import AMONG_TEXT, Marks
from service.reading.options import HEAD_ROWS, FileOptions
from service.reading.spool import Spool
from service.reading.table import Table, Wanted, check_shape, is_text
from service.settings import MIB

HEAD_CELLS = 200_000
INTEGERS = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})\n)++")
DECIMALS = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?\n)++")
ZERO = ord("0")


class Source(NamedTuple):
    spool: Spool
    separator: str
    start: int  # rows before the data
    mark: str | None  # what else than an empty cell is missing among numbers

    def scan(self, types: Sequence[pl.DataType]) -> pl.LazyFrame:
        schema = {str(position): dtype for position, dtype in enumerate(types)}
        marks = {name: self.mark for name, dtype in schema.items() if self.mark and dtype.is_numeric()}
        return pl.scan_csv(
            self.spool.rewound(),
            separator=self.separator,
            has_header=False,
            skip_rows=self.start,
            schema=schema,
            null_values=marks or None,
            missing_columns="insert",
        )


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
        frame = _read(source, _likely_types(table, layout, wanted, source.mark))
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
        elif len(table.head) >= HEAD_ROWS // 2 and len(set(present)) < len(cells) / 2:
            types.append(own_categories())  # 4 bytes a cell, where a String has 16
        else:
            types.append(pl.String())
    return types


def _read(source: Source, types: list[pl.DataType]) -> pl.DataFrame:
    if any(dtype.is_integer() for dtype in types) and _has_leading_zeros(source):
        types = _confirm(source, types, [at for at, dtype in enumerate(types) if dtype.is_integer()])
    with suppress(pl.exceptions.ComputeError):
        return source.scan(types).collect()
    return source.scan(_confirm(source, types, range(len(types)))).collect()


def _confirm(source: Source, types: list[pl.DataType], doubtful: Sequence[int]) -> list[pl.DataType]:
    """The types that hold for whole columns. Streams, so that the text is never all in memory."""

    def misfit(position: int) -> pl.Expr:
        cell, dtype = pl.col(str(position)), types[position]
        unread = cell.cast(dtype, strict=False).is_null() & ~cell.is_in(["", source.mark or ""])
        code = cell.str.starts_with("0") & (cell != "0") if dtype.is_integer() else pl.lit(False)
        return (cell.is_not_null() & (unread | code)).any()

    checks = [misfit(position) for position in doubtful if types[position].is_numeric()]
    misfits = source.scan([pl.String()] * len(types)).select(checks).collect(engine="streaming")
    wrong = {int(result.name) for result in misfits if result[0]}
    return [pl.String() if position in wrong else dtype for position, dtype in enumerate(types)]


def _blocks(spool: Spool) -> Iterator[NDArray[np.uint8]]:
    """Small enough to stay in the cache. Each is whole lines, after a line end."""
    with spool.binary() as file:
        while block := file.read(MIB // 4):
            yield np.frombuffer(b"".join((b"\n", block, file.readline())), np.uint8)


def _has_leading_zeros(source: Source) -> bool:
    """Whether any cell may be a code such as 007, which polars would parse as 7."""
    for block in _blocks(source.spool):
        before = block[:-2]
        starts = (before == ord(source.separator)) | (before == ord("\n")) | (before == ord('"'))
        if (starts & (block[1:-1] == ZERO) & (block[2:] - np.uint8(ZERO) < 10)).any():
            return True
    return False


def _widths(source: Source) -> NDArray[np.int64]:
    """How many cells each row of the file has."""
    with rows_of(source.spool, Dialect(source.separator)) as rows:
        return np.fromiter(map(len, rows), np.int64)


def _rows_to_drop(table: Table, source: Source, wanted: Wanted) -> pl.Series:
    """Blank rows, unless they can be rows to score with every value missing: those keep their place."""
    blank = blank_rows(table)
    if source.mark and blank.any():  # a row of marks is not blank, though it was parsed to nulls
        texts = source.scan([pl.String()] * len(table.columns)).with_row_index()
        rows = texts.filter(pl.col("index").is_in(blank.arg_true().implode())).collect(engine="streaming")
        blank.scatter(rows["index"], blank_rows(Table(rows.drop("index").to_dict(), rows.height)))
    if wanted.names is None or len(wanted.names) < len(table.columns) or not blank.any():
        return blank
    if len(table.columns) == 1:
        return blank.reverse().cum_min().reverse()
    return blank & pl.Series(_widths(source)[source.start :][: table.rows] < len(table.columns))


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
    in_file = sum(int(np.count_nonzero(block == ord(source.separator))) for block in _blocks(source.spool))
    texts = (cells.cast(pl.String) for cells in table.columns.values() if is_text(cells))
    in_cells = sum(int(text.str.count_matches(source.separator, literal=True).sum()) for text in texts)
    whole = table.lines is not None and source.start == 1 and table.lines[-1] == table.rows + 1
    return whole and in_file - in_cells == (table.rows + 1) * (len(table.columns) - 1)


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
