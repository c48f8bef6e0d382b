"""Settles what a cell alone cannot: which mark is the decimal one, and whether the day or the month is first.

An option decides first, then what the column's other cells prove, then the training column or the rest of
the file. What is still open after that is refused, never guessed.
"""

from itertools import pairwise
from typing import NamedTuple

import polars as pl

from service.reading.column import Column, DecimalMark
from service.reading.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, microseconds, parse_dates
from service.reading.errors import Ambiguous, quote
from service.reading.numbers import EITHER_WAY, OTHER_MARK, proven_marks
from service.reading.table import Table


def decimal_mark(table: Table, name: str, text: pl.Series, trained: Column | None = None) -> DecimalMark:
    if table.options.decimal:
        return table.options.decimal
    if not text.str.contains(r"[.,]").any():
        return trained.decimal if trained else "."
    if proven := proven_marks(text.head(1000)) or proven_marks(text):
        return max(proven, key=proven.__getitem__)
    marks = text.str.extract(EITHER_WAY)
    row = marks.is_not_null().arg_max() or 0
    if mark := _likely_mark(table, marks[row] or ".", trained) if marks[row] else ".":
        return mark
    raise Ambiguous(
        f"{table.place(name, row)}: {quote(text[row])} may have a decimal mark or a thousands separator. "
        "Say which is the decimal mark with decimal=. or decimal=,"
    )


def _likely_mark(table: Table, seen: DecimalMark, trained: Column | None) -> DecimalMark | None:
    """The decimal mark of a column whose only marks stand before three digits."""
    by_machine = table.separator in (",", None)
    if seen == "." and by_machine:
        return None if table.decimal == "," and (not trained or trained.decimal == ",") else "."
    if trained and (trained.whole or (trained.grouped and trained.decimal != seen)):
        return OTHER_MARK[seen]
    if table.decimal:
        return None if by_machine and table.decimal == "," else table.decimal
    if seen == ("," if table.separator == ";" else ".") or (trained and trained.decimal == seen):
        return seen
    return "." if by_machine else None


class Dates(NamedTuple):
    values: pl.Series  # microseconds; null where the cell is null or no date
    date_format: str | None  # this and the next are what later cells need, to be read alike
    first_year: int | None


def read_dates(table: Table, name: str, text: pl.Series, trained: Column | None = None) -> Dates:
    values, date_format = _read_in_order(table, name, text, trained)
    short = values.is_not_null() & ~text.str.contains(r"\d{4}")
    if not short.any():
        return Dates(values, date_format, None)
    moments = values.filter(short).cast(pl.Int64).cast(pl.Datetime("us"))
    first = (trained and trained.first_year) or _first_year(moments.dt.year())
    centuries = (first + 99 - moments.dt.year()) // 100
    moved = microseconds(moments.dt.offset_by((centuries * 100).cast(pl.String) + "y"))
    return Dates(values.scatter(short.arg_true(), moved), date_format, first)


def _first_year(years: pl.Series) -> int:
    """The century turns in the middle of the longest run of unused years, so that the dates stay together."""
    used = sorted((years % 100).unique())
    before, after = max(pairwise([*used, used[0] + 100]), key=lambda pair: pair[1] - pair[0])
    return 1901 + int((before + after - 1) // 2) % 100


def _read_in_order(
    table: Table, name: str, text: pl.Series, trained: Column | None
) -> tuple[pl.Series, str | None]:
    date_format = table.options.date_format or (trained.date_format if trained else None)
    if date_format or not text.str.contains(r"^\d\d?[-/.]\d\d?[-/.]\d\d|, \d\d?/").any():
        return parse_dates(text, date_format), date_format
    readings = {order: parse_dates(text, order) for order in (DAY_FIRST, MONTH_FIRST, YEAR_FIRST)}
    fewest = min(values.null_count() for values in readings.values())
    best = [order for order, values in readings.items() if values.null_count() == fewest]
    order = _likely_order(table, text, best)
    differ = readings[best[0]].ne_missing(readings[best[-1]])
    if order is None and differ.any() and fewest - text.null_count() <= text.count() / 2:
        row = differ.arg_max() or 0
        raise Ambiguous(
            f"{table.place(name, row)}: in {quote(text[row])} the day and the month cannot be told apart. "
            f"Pass date_format={' or date_format='.join(best)}, or write dates as 2024-01-31."
        )
    return readings[order or best[0]], order or best[0]


def _likely_order(table: Table, text: pl.Series, possible: list[str]) -> str | None:
    if DAY_FIRST in possible and text.drop_nulls().str.contains(r"^\d+\.").all():
        return DAY_FIRST  # no custom puts the month first with dots
    return table.date_order if possible == [DAY_FIRST, MONTH_FIRST] else None
