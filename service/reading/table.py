"""A file's cells before they are typed, and what the file as a whole says about how to read them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import polars as pl

from service.reading.column import Column, DecimalMark
from service.reading.dates import ORDER_PROOFS
from service.reading.errors import (
    AbsentColumn,
    BadCell,
    RepeatedColumn,
    TooManyColumns,
    UploadTooLarge,
    listed,
    quote,
)
from service.reading.levels import INVISIBLE, fold
from service.reading.numbers import proven_marks
from service.reading.options import FileOptions
from service.schemas import Notice
from service.settings import settings


class Wanted(NamedTuple):
    """Which columns to read from a file."""

    names: Sequence[str] | None = None  # None: all
    as_text: Collection[str] = ()  # those whose spelling matters, even if they look like numbers

    @classmethod
    def by(cls, columns: Sequence[Column], keep: Sequence[str] = ()) -> "Wanted":
        """What scoring by these columns needs, and other columns to echo."""
        spelled = [column.name for column in columns if column.type != "numeric"]
        return cls(list(dict.fromkeys([*(column.name for column in columns), *keep])), {*spelled, *keep})

    def locate(self, header: Sequence[str]) -> dict[str, int]:
        """Each wanted column's position. A name that the header lacks may match in another letter case."""
        exact = {name: position for position, name in enumerate(column_names(header))}
        if self.names is None:
            return exact
        folded = Counter(map(fold, exact))
        spare = exact.keys() - self.names
        loose = {fold(name): exact[name] for name in spare if folded[fold(name)] == 1}
        found = {name: exact.get(name, loose.get(fold(name), -1)) for name in self.names}
        uses = Counter(found.values())
        if absent := [name for name, position in found.items() if position < 0 or uses[position] > 1]:
            raise AbsentColumn(f"The file has no column {listed(absent)}. It has {listed(list(exact))}.")
        return found


def column_names(header: Sequence[str]) -> list[str]:
    check_shape(0, len(header))
    names = [
        name.translate(INVISIBLE).strip() or f"unnamed_{position}" for position, name in enumerate(header, 1)
    ]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise RepeatedColumn(
            f"The column name {listed(repeated)} is repeated. Give each column its own name."
        )
    return names


def check_shape(rows: int, columns: int) -> None:
    """Holds a compressed or sparse table to what a CSV file within the limit could hold."""
    if columns > settings.max_columns:
        raise TooManyColumns(
            f"The table has {columns:,} columns; the limit is {settings.max_columns:,} (PRUNERY_MAX_COLUMNS)."
        )
    check_unpacked(2 * rows * columns)


def check_unpacked(size: int) -> None:
    if size > settings.max_upload_bytes:
        raise UploadTooLarge(
            f"Unpacked, the file is over the limit of {settings.max_upload_bytes:,} bytes "
            "(PRUNERY_MAX_UPLOAD_BYTES)."
        )


def is_text(cells: pl.Series) -> bool:
    return cells.dtype.base_type() in (pl.String, pl.Categorical)


def plain(cells: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """A typed file's column as text, numbers or dates, as the same table's CSV file would give it."""
    if isinstance(dtype, pl.Duration):
        return cells.dt.total_seconds(fractional=True)
    if dtype in (pl.Float32, pl.Float16) or dtype.is_decimal():
        return cells.cast(pl.String).cast(pl.Float64)  # 0.1, not 0.10000000149
    if dtype.is_numeric() or dtype.base_type() in (pl.Date, pl.Datetime):
        return cells
    return cells.cast(pl.String)


@dataclass
class Table:
    columns: dict[str, pl.Series]  # each holds text, numbers or dates
    rows: int
    options: FileOptions = field(default_factory=FileOptions)
    separator: str | None = None  # of delimited text
    head: Sequence[Sequence[str]] = ()  # the first rows' texts, from every column
    lines: pl.Series | None = None  # each row's place in a text file or a sheet, counted from 1
    warnings: list[Notice] = field(default_factory=list)

    def warn(self, code: str, message: str) -> None:
        self.warnings.append(Notice(code=code, message=message))

    def keep(self, rows: pl.Series) -> None:
        """Drops the rows where the mask is false."""
        if not rows.all():
            self.rows = int(rows.sum())
            if rows[: self.rows].all():  # a slice copies nothing
                self.columns = {name: cells[: self.rows] for name, cells in self.columns.items()}
            else:
                self.columns = {name: cells.filter(rows) for name, cells in self.columns.items()}
            self.lines = None if self.lines is None else self.lines.filter(rows)

    def leave_out(self, nested: list[str], wanted: Wanted) -> None:
        """Drops columns whose cells are lists or bytes, unless they were asked for by name."""
        if nested and wanted.names is not None:
            raise BadCell(f"Column {listed(nested)} holds lists or bytes. Give one number or text in a cell.")
        if nested:
            self.columns = {name: cells for name, cells in self.columns.items() if name not in nested}
            self.warn("columns_skipped", f"Left out, as their cells are lists or bytes: {listed(nested)}.")

    def place(self, name: str, row: int) -> str:
        line = "" if self.lines is None else f" (row {self.lines[row]} of the file)"
        return f"Column {quote(name)}, row {row + 1}{line}"

    @cached_property
    def decimal(self) -> DecimalMark | None:
        """The decimal mark, if the first rows prove one and only one."""
        proven = proven_marks(pl.Series([cell.strip() for row in self.head for cell in row], dtype=pl.String))
        return next(iter(proven)) if len(proven) == 1 else None

    @cached_property
    def date_order(self) -> str | None:
        """Whether the day or the month is first, if the file's dates prove one and only one."""
        texts = [cells.unique().cast(pl.String) for cells in list(self.columns.values()) if is_text(cells)]
        proven = [
            order for order, proof in ORDER_PROOFS.items() if any(t.str.contains(proof).any() for t in texts)
        ]
        return proven[0] if len(proven) == 1 else None
