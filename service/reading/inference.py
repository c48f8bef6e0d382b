"""Finds a column's type from all of its cells, and turns them into the engine's form."""

import re
from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from service.reading.categories import categorise
from service.reading.cells import finite, unread
from service.reading.column import DAY, SECOND, Column
from service.reading.conventions import decimal_mark, read_dates
from service.reading.dates import DATE_LIKE, microseconds
from service.reading.errors import Ambiguous, BadCell, listed, quote
from service.reading.identifiers import is_identifier
from service.reading.marks import AMONG_TEXT
from service.reading.numbers import NUMBER_LIKE, parse_numbers
from service.reading.options import UploadOptions
from service.reading.packing import Packed, Summary, pack
from service.reading.remarks import Remarks
from service.reading.table import Table, is_text

FEW = 20  # distinct values, which may as well be levels
STRAY = 0.05  # the share of a column's cells up to which others are mistakes
SAMPLE = 100
DATED = r"\b(?:19|20)\d\d\b.*\d\d|\d.*\b(?:19|20)\d\d\b"  # a year, and other digits
CODE = r"^0[0-9]+$"


class Typed(NamedTuple):
    column: Column
    values: Packed
    levels: pl.Series | None
    remarks: dict[str, str]


def type_column(table: Table, name: str, options: UploadOptions) -> Typed:
    typed = _Typing(table, name, options).result()
    if not is_identifier(typed.column, table.rows):
        return typed
    column = typed.column.model_copy(update={"identifier": True})
    return typed._replace(column=column, remarks=typed.remarks | {"identifier": quote(name)})


class _Typing:
    def __init__(self, table: Table, name: str, options: UploadOptions) -> None:
        self.table, self.name, self.options, self.cells = table, name, options, table.columns[name]
        self.column = Column(name=name, type="numeric", na=None if options.na is None else tuple(options.na))
        self.remarks = Remarks(name)

    def result(self) -> Typed:
        if self.name in self.options.categorical:
            return self._as_levels(by_case=False)
        if self.cells.dtype.is_temporal():
            return self._as_dates(microseconds(self.cells))
        if not is_text(self.cells) and not self._may_be_compact_dates():
            return self._as_numbers(self.cells) or self._as_levels()
        if self.name in self.options.numeric:
            return self._force_numbers(self.column.marks.blank(self.cells.cast(pl.String)))
        if attempts := self._attempts():
            text = self.column.marks.blank(self.cells.cast(pl.String))
            for attempt in attempts:
                if typed := attempt(text):
                    return typed
        return self._as_levels()

    def _may_be_compact_dates(self) -> bool:
        """Such as 20240131, when the format says so."""
        return self.cells.dtype.is_integer() and bool(re.fullmatch(r"(%\w)+", self.options.date_format or ""))

    def _attempts(self) -> list[Callable[[pl.Series], Typed | None]]:
        """A quick look at some cells, which spares most columns the attempts that would fail."""
        sample = self.cells.drop_nulls().gather_every(self.cells.count() // SAMPLE + 1).cast(pl.String)
        texts = self.column.marks.blank(sample).drop_nulls().unique().str.head(50).to_list()
        dates = sum(bool(DATE_LIKE.search(text)) for text in texts)
        if self.options.date_format or dates > len(texts) / 2:
            return [self._try_dates, self._try_numbers]
        numbers = sum(bool(NUMBER_LIKE.fullmatch(text)) for text in texts)
        return [self._try_numbers, self._try_dates] if numbers + dates >= len(texts) / 4 else []

    def _try_numbers(self, text: pl.Series) -> Typed | None:
        if (codes := text.str.contains(CODE)).any():
            if text.str.len_chars().drop_nulls().n_unique() > 1:
                row = codes.arg_true()[0]
                self.remarks["leading_zeros"] = f"{self.table.place(self.name, row)}: {quote(text[row])}"
            return None
        try:
            decimal = decimal_mark(self.table, self.name, text)
        except Ambiguous:
            if parse_numbers(text, ".").values.count() > text.count() / 2:
                raise
            return None
        numbers = parse_numbers(text, decimal)
        if not self._accepts(text, numbers.values, "number"):
            return None
        if len(numbers.unit) > 3 and numbers.unit.isalpha() and numbers.values.n_unique() <= FEW:
            return None  # "36 months" and "5 stars" read better as they are
        self._refuse_bare_fractions(text, numbers.values, numbers.unit)
        if " " in numbers.unit:
            self.remarks.add("mixed_units", listed(numbers.unit.split()))
        self._set(decimal=decimal, grouped=numbers.grouped, unit=numbers.unit)
        return self._as_numbers(numbers.values, text)

    def _refuse_bare_fractions(self, text: pl.Series, values: pl.Series, unit: str) -> None:
        if unit != "%":
            return
        bare = ~text.str.contains("%", literal=True) & (values != 0)
        if bare.any() and (values.filter(bare).abs() <= 1).all():
            row = bare.arg_true()[0]
            raise Ambiguous(
                f"{self.table.place(self.name, row)}: among percentages, {quote(text[row])} may be a "
                "fraction or a percentage. Write every cell with %, or none."
            )

    def _force_numbers(self, text: pl.Series) -> Typed:
        decimal = decimal_mark(self.table, self.name, text)
        numbers = parse_numbers(text, decimal)
        if len(rows := unread(text, numbers.values)):
            texts = text.gather(rows).unique(maintain_order=True).to_list()
            self.remarks.count("cells_dropped", len(rows), text.gather(rows))
            usual = self.column.marks.among_numbers if self.column.na is None else self.column.na
            self._set(na=(*usual, *texts[:FEW]))  # missing in later files too
        self._set(decimal=decimal, grouped=numbers.grouped, unit=numbers.unit)
        return self._finish(pack(finite(self.table, self.column, numbers.values)))

    def _try_dates(self, text: pl.Series) -> Typed | None:
        dates = read_dates(self.table, self.name, text)
        if not self._accepts(text, dates.values, "date"):
            if not dates.values.count() and text.count() and text.str.contains(DATED).all():
                self.remarks.add("unread_dates", quote(text.drop_nulls()[0]))
            return None
        self._set(date_format=dates.date_format, first_year=dates.first_year)
        return self._as_dates(dates.values)

    def _accepts(self, text: pl.Series, values: pl.Series, kind: str) -> bool:
        """Whether every cell was read. Refuses a column that is surely of this kind, but for some cells."""
        rows = unread(text, values)
        if not values.count() or not len(rows):
            return bool(values.count())
        others, many = text.gather(rows), values.drop_nulls().n_unique() > FEW
        spellings = others.unique(maintain_order=True)
        stray = len(rows) <= max(STRAY * text.count(), values.count() >= 4)
        mostly = values.count() > len(rows)
        plenty = mostly or (kind == "number" and 4 * values.count() > len(rows))
        numeric = plenty and all(map(NUMBER_LIKE.fullmatch, spellings.str.head(50)[:SAMPLE]))
        alike = numeric or len(spellings) <= 5  # another notation, or marks that we do not know
        cause = f"{self.table.place(self.name, rows[0])}: {quote(others[0])} is not a {kind}"
        if (many and (stray or alike)) or (stray and len(rows) < 3 * len(spellings)):
            remedy = "numeric= to make all such cells missing" if kind == "number" else "date_format="
            raise BadCell(
                f"{cause} like the column's {values.count():,} others. Correct it, or pass na= if it means "
                f"missing, {remedy}, or categorical= to read the column as levels."
            )
        if mostly or (many and kind == "number"):
            self.remarks["mixed_column"] = cause
        return False

    def _as_numbers(self, numbers: pl.Series, text: pl.Series | None = None) -> Typed | None:
        """None for whole numbers too long for a float64 to tell apart, which can only be codes."""
        values = pack(finite(self.table, self.column, numbers))
        summary = values.summary()
        if summary.whole and summary.largest >= 2**53 and self.name not in self.options.numeric:
            digits = (numbers if text is None else text).cast(pl.String).cast(pl.Int128, strict=False)
            if digits.drop_nulls().n_unique() > summary.distinct:
                return None
        if text is not None and not self.column.marks.chosen and text.null_count() > self.cells.null_count():
            marks = self.cells.filter(text.is_null()).drop_nulls().cast(pl.String).str.strip_chars()
            unusual = marks.filter(~marks.str.to_lowercase().is_in(["", *map(str.lower, AMONG_TEXT)]))
            if len(unusual):
                self.remarks.count("missing_marks", len(unusual), unusual)
        return self._finish(values, summary)

    def _as_dates(self, moments: pl.Series) -> Typed:
        ticks = moments.cast(pl.Int64)
        grain = next(grain for grain in (DAY, SECOND, 1) if (ticks % grain == 0).all())
        self._set(type="datetime", grain=grain)
        return self._finish(pack(moments))

    def _finish(self, values: Packed, summary: Summary | None = None) -> Typed:
        missing, distinct, whole, _ = summary or values.summary()
        self._set(missing=missing, distinct=distinct, whole=whole and self.column.type == "numeric")
        return Typed(self.column, values, None, self.remarks)

    def _as_levels(self, *, by_case: bool = True) -> Typed:
        levels, codes, missing = categorise(self.cells, self.column.marks, self.remarks, by_case=by_case)
        if not len(levels) and by_case:
            return self._finish(codes)  # with no values, it may as well be numeric
        self._set(type="categorical", missing=missing, distinct=len(levels))
        return Typed(self.column, codes, levels, self.remarks)

    def _set(self, **fields: object) -> None:
        self.column = Column.model_validate(self.column.model_dump() | fields)
