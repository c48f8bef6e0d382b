"""Reads cells by a training column, to the engine's form. Nothing is inferred afresh."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from math import isfinite, nan
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine import UNSEEN
from service.reading.column import Column
from service.reading.conventions import decimal_mark, read_dates
from service.reading.dates import microseconds
from service.reading.errors import BadCell, listed, quote
from service.reading.levels import dictionary
from service.reading.numbers import parse_numbers
from service.reading.table import Table
from service.reading.threads import in_order
from service.schemas import Notice

Floats = NDArray[np.float64]

LONG = 50_000  # rows, from which threads pay
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
NUMBERS_OR_NULL = frozenset((float, int, type(None)))


class Matrix(NamedTuple):
    x: Floats  # (columns, rows), with NaN where a value is missing and UNSEEN for a new level
    unseen: dict[str, list[str]]  # the new levels of each column that has some

    @property
    def warnings(self) -> list[Notice]:
        return [
            Notice(code="unseen_level", message=f"Column {quote(name)}: training never saw {listed(levels)}.")
            for name, levels in sorted(self.unseen.items())
        ]


def read_table(columns: Sequence[Column], table: Table) -> Matrix:
    matrix = Matrix(np.empty((len(columns), table.rows)), {})

    def fill(position: int) -> None:
        start = 0
        for part in read_column(columns[position], table, matrix.unseen).get_chunks():  # joining would copy
            matrix.x[position, start : start + len(part)] = part.to_numpy()
            start += len(part)

    list((in_order if table.rows > LONG else map)(fill, range(len(columns))))
    return matrix


def read_column(column: Column, table: Table, unseen: dict[str, list[str]]) -> pl.Series:
    """The table's column of the same name, as Float64. New levels are added to `unseen`."""
    cells = table.columns[column.name]
    if column.type == "categorical":
        texts, codes = dictionary(cells)
        return pl.Series(np.array([*(_level(column, text, unseen) for text in texts.to_list()), nan])[codes])
    if column.type == "datetime" and cells.dtype.is_temporal():
        return microseconds(cells)
    if column.type == "numeric" and cells.dtype.is_numeric():
        return finite(table, column, cells).cast(pl.Float64)
    text = column.marks.blank(cells.cast(pl.String))
    if column.type == "datetime":
        values, kind = read_dates(table, column.name, text, column).values, "date"
    else:
        values, kind = _numbers(column, table, text), "number"
    if values.null_count() > text.null_count():
        row = unread(text, values)[0]
        form = f" in the form {column.date_format} or 2024-01-31" if column.date_format else ""
        raise BadCell(
            f"{table.place(column.name, row)}: {quote(text[row])} is not a {kind}{form}, as this column was "
            "in training. Correct it, or leave it empty if it is missing."
        )
    return finite(table, column, values)


def unread(text: pl.Series, values: pl.Series) -> pl.Series:
    """The rows whose text gave no value."""
    return (values.is_null() & text.is_not_null()).arg_true()


def finite(table: Table, column: Column, numbers: pl.Series) -> pl.Series:
    """The numbers, with null for those that are marks. Refuses an infinity."""
    if column.marks.numbers:
        numbers = numbers.set(numbers.cast(pl.Float64).is_in(column.marks.numbers).fill_null(False), None)
    if numbers.dtype.is_float() and (infinite := numbers.is_infinite()).any():
        raise BadCell(
            f"{table.place(column.name, infinite.arg_true()[0])}: the value is infinite. "
            "Replace it with a finite number, or leave it empty if it is missing."
        )
    return numbers


def _numbers(column: Column, table: Table, text: pl.Series) -> pl.Series:
    if column.whole and column.distinct <= 2:
        text = text.str.replace(r"(?i)^true$", "1").str.replace(r"(?i)^false$", "0")
    unit = column.unit or min(text.str.extract(r"\p{Sc}|%", 0).drop_nulls().head(1), default="")
    return parse_numbers(text, decimal_mark(table, column.name, text, column), unit).values


def _level(column: Column, text: str, unseen: dict[str, list[str]]) -> float:
    code = column.level_index.exact.get(text)
    if code is None and column.marks.holds(text):
        return nan
    if code is None and (code := column.level_index.find(text)) is None:
        unseen.setdefault(column.name, []).append(text)
        return UNSEEN
    return code


def read_json(columns: Sequence[Column], cells: Sequence[Sequence[object]], rows: int) -> Matrix:
    """`cells` has a list of `rows` JSON values for each column. Usual values never reach polars."""
    matrix = Matrix(np.empty((len(columns), rows)), {})
    for position, column in enumerate(columns):
        try:
            matrix.x[position] = _usual_values(column, cells[position])
        except (KeyError, TypeError, ValueError, OverflowError):
            matrix.x[position] = _any_values(column, cells[position], matrix.unseen)
    if np.isinf(matrix.x).any():
        position = int(np.isinf(matrix.x).any(axis=1).argmax())
        _any_values(columns[position], cells[position], {})  # raises, with the place
    return matrix


def _usual_values(column: Column, cells: Sequence[object]) -> Sequence[Any]:
    """What numpy turns into the column's values. Raises a built-in error at the first unusual cell."""
    if column.type == "categorical":
        exact: dict[object, float] = column.level_index.exact  # type: ignore[assignment]
        return [nan if cell is None else exact[cell] for cell in cells]
    if column.type == "datetime":
        return [nan if cell is None else _iso_date(column, cell) for cell in cells]
    if column.marks.numbers:
        return [nan if value in column.marks.numbers else value for value in map(_plain_number, cells)]
    return cells if NUMBERS_OR_NULL.issuperset(map(type, cells)) else list(map(_plain_number, cells))


def _plain_number(cell: object) -> object:
    if isinstance(cell, str) and PLAIN_NUMBER.fullmatch(cell):
        return float(cell)
    if type(cell) not in NUMBERS_OR_NULL:
        raise TypeError
    return cell


def _iso_date(column: Column, cell: object) -> float:
    if not isinstance(cell, str) or not ISO_DATE.fullmatch(cell) or column.marks.holds(cell):
        raise TypeError
    moment = datetime.fromisoformat(cell)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // timedelta(microseconds=1)


def _any_values(
    column: Column, cells: Sequence[object], unseen: dict[str, list[str]]
) -> Floats | list[float]:
    """Reads the cells as a file's would be read."""
    texts = [_as_text(column, cell, row) for row, cell in enumerate(cells)]
    if column.type == "categorical":
        codes = {text: _level(column, text, unseen) for text in dict.fromkeys(texts)}
        return [codes[text] for text in texts]
    table = Table({column.name: pl.Series(texts, dtype=pl.String)}, len(texts))
    if column.type == "datetime":
        return read_column(column, table, unseen).to_numpy()
    # A JSON number has a decimal point whatever the mark of the texts beside it.
    typed = [row for row, cell in enumerate(cells) if type(cell) is float and isfinite(cell)]
    table.columns[column.name].scatter(typed, "")
    values = read_column(column, table, unseen).to_numpy(writable=True)
    values[typed] = _usual_values(column, [cells[row] for row in typed])
    return values


def _as_text(column: Column, cell: object, row: int) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str | int | float):
        return str(cell).encode(errors="replace").decode()
    raise BadCell(f"Column {quote(column.name)}, row {row + 1}: give one number, text, boolean or null.")
