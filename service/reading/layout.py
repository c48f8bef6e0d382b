"""Finds the table among the rows of a text file or a sheet: titles above it, blanks in it, notes under it.

Whatever is left out that is not blank is quoted in a warning.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

import polars as pl

from service.reading.dates import DATE_LIKE
from service.reading.errors import EmptyTable, MalformedTable, listed, quote
from service.reading.marks import USUAL
from service.reading.numbers import NUMBER_LIKE
from service.reading.table import Table, Wanted, is_text

Row = Sequence[str]

BODY_ROWS = 20  # that show what a column holds
MOST_NOTES = 20
UNIT = re.compile(r"(1/)?\D{1,20}([23]\D{0,10})?")
PROSE = r"^[#*(`]|: |\S+ \S+ \S"
TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|totale|totaal)\W*")


class Layout(NamedTuple):
    header: list[str]
    start: int  # the index of the first row under the header
    titles: list[str]
    named: bool = True


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_value(cell: str) -> bool:
    return len(cell) < 40 and bool(NUMBER_LIKE.fullmatch(cell) or DATE_LIKE.match(cell))


class Body:
    """What some rows of data look like, to tell whether another row is one of them."""

    def __init__(self, rows: Sequence[Row]) -> None:
        columns = [[cell.strip() for cell in cells] for cells in zip_longest(*rows, fillvalue="")]
        present = [[cell for cell in cells if cell.lower() not in USUAL] for cells in columns]
        self.numeric = [2 * sum(map(_is_value, cells)) > len(cells) for cells in present]
        self.texts = list(map(set, present))

    def _split(self, row: Row) -> tuple[list[str], list[bool]]:
        """The row's cells over columns of numbers, and whether each other cell recurs under itself."""
        cells = zip(map(str.strip, row), self.numeric, self.texts, strict=False)
        present = [each for each in cells if each[0].lower() not in USUAL]
        numbers = [cell for cell, numeric, _ in present if numeric]
        return numbers, [cell in texts for cell, numeric, texts in present if not numeric]

    def is_named_by(self, row: Row) -> bool:
        numbers, recurring = self._split(row)
        return (
            bool(numbers or not any(self.numeric)) and not any(recurring) and not any(map(_is_value, numbers))
        )

    def has_units(self, row: Row) -> bool:
        """As in a second row of the header: `kg`, `m2` or `-` over the numbers, and no level of the data."""
        cells = [cell.strip() for cell, numeric in zip(row, self.numeric, strict=False) if numeric and cell]
        units = [
            cell for cell in cells if UNIT.fullmatch(cell) and (cell == "-" or cell.lower() not in USUAL)
        ]
        others = self._split(row)[1]
        sure = len(set(units)) > 1 or (len(units) > 1 and not others) or "".join(units).startswith(("(", "["))
        return sure and len(units) == len(cells) and not any(others)

    def holds(self, row: Row) -> bool:
        """Names that are numbers are years, or rise from left to right, as positions and wavelengths do."""
        numbers, recurring = self._split(row)
        if not numbers or not all(map(_is_value, numbers)):
            return False
        plain = pl.Series(numbers).str.replace(",", ".").cast(pl.Float64, strict=False).drop_nulls()
        if any(recurring) or plain.is_between(1900, 2100).all():
            return any(recurring)
        steps = {after - before for before, after in pairwise(plain)}
        return min(steps, default=1) <= 0 if recurring else steps != {1}


def find_layout(head: Sequence[Row], header_row: int | None) -> Layout:
    used = [index for index, row in enumerate(head) if filled(row)]
    if not used or (header_row and header_row - 1 not in used):
        raise EmptyTable(f"The file has no cells{f' in row {header_row}' if header_row else ''}.")
    at = _header_index(head, used) if header_row is None else max(header_row - 1, 0)
    below = [head[index] for index in used if index > at][:BODY_ROWS]
    titles = [_as_text(head[index]) for index in used if index < at]
    if header_row == 0 or (header_row is None and Body(below).holds(head[at])):
        if titles:
            raise MalformedTable(
                f"The rows are ragged: row {at + 1} has {len(head[at])} cells of data, but no row above "
                "names as many columns. Mend the header, or pass separator= or header_row=."
            )
        width = len(head[used[0]])
        return Layout([f"column_{number}" for number in range(1, width + 1)], used[0], [], named=False)
    if header_row is not None:
        titles = []
    if below and below[0] is head[at + 1] and Body(below[1:]).has_units(below[0]):
        return Layout(list(head[at]), at + 2, [*titles, _as_text(below[0])])
    return Layout(list(head[at]), at + 1, titles)


def _as_text(row: Row) -> str:
    return " ".join(" ".join(row).split())


def _header_index(head: Sequence[Row], used: list[int]) -> int:
    """The first row that fills the table's width, unless the next is more like a header."""
    body = [head[index] for index in used[len(used) // 2 :][:BODY_ROWS]]
    width = Counter(map(len, body)).most_common(1)[0][0]
    columns = sum(bool(filled(cells)) for cells in zip_longest(*body, fillvalue=""))
    full = [index for index in used[:100] if _spans(head[index], min(columns, width))] or used
    spaced = len(used) < (used[-1] - used[0]) * 0.6  # blank rows set nothing apart if they are everywhere
    for at, following in pairwise(full):
        pattern = Body([head[index] for index in used if index > following][:BODY_ROWS])
        row, rival = head[at], head[following]
        if not pattern.texts or len(rival) != width or not pattern.is_named_by(rival):
            return at
        set_apart = not spaced and not filled(head[following - 1])
        fuller = filled(rival) > filled(row) + (not row[0].strip())
        signs = (any(pattern.numeric), set_apart, fuller or len(row) != width)
        if sum(signs) < 2:
            return at
    return full[-1]


def _spans(row: Row, columns: int) -> bool:
    """A lone name does so only beside an unnamed index."""
    return filled(row) > columns / 2 or (columns == len(row) == 2 and not row[0].strip())


def blank_rows(table: Table) -> pl.Series:
    blank = pl.repeat(True, table.rows, eager=True)
    for cells in sorted(table.columns.values(), key=lambda cells: (is_text(cells), cells.null_count())):
        if is_text(cells):
            rows = blank.arg_true()
            blank.scatter(rows, cells.gather(rows).cast(pl.String).str.strip_chars().fill_null("") == "")
        else:
            blank &= cells.is_null()
        if not blank.any():
            break
    return blank


def trim(table: Table, layout: Layout, blank: pl.Series) -> None:
    """Leaves only the rows of data. `blank` marks those to drop as empty."""
    if not layout.named and table.options.header_row is None:
        table.warn(
            "no_header",
            "The first row looks like data, so the columns are named column_1, column_2 and so on. "
            "If it does name them, pass header_row=1.",
        )
    table.keep(~blank)
    left_out = [*layout.titles, *_drop_repeated_headers(table, layout), *_drop_notes(table)]
    if left_out:
        table.warn(
            "rows_skipped",
            f"Left out as titles, units, notes, totals or repeated headers: {listed(left_out)}. "
            "If the wrong row was taken for the header, pass header_row=.",
        )


def _drop_repeated_headers(table: Table, layout: Layout) -> list[str]:
    """As in files that were joined end to end."""
    if len(table.columns) < 2 or not all(map(is_text, table.columns.values())):
        return []
    repeats = pl.repeat(True, table.rows, eager=True)
    for name, cells in zip(layout.header, table.columns.values(), strict=False):
        repeats &= cells.eq_missing(name) if name else cells.is_null()
        if not repeats.any():
            return []
    table.keep(~repeats)
    return [_as_text(layout.header)]


def _drop_notes(table: Table) -> list[str]:
    end, notes = table.rows, list[str]()
    while (
        len(table.columns) > 1 and end > max(1, table.rows - MOST_NOTES) and (note := _note(table, end - 1))
    ):
        end, notes = end - 1, [note, *notes]
    if notes:
        table.keep(pl.int_range(table.rows, eager=True) < end)
    return notes


def _note(table: Table, row: int) -> str | None:
    """The text of a total, or of a lone cell of prose that is unlike those above it."""
    present = [cells for cells in table.columns.values() if str(cells[row] or "").strip() or cells[row] == 0]
    if not present or not is_text(present[0]):
        return None
    text: str = present[0][row]
    total = TOTAL.fullmatch(text.strip()) and all(_is_value(str(cells[row]).strip()) for cells in present[1:])
    if not total and (len(present) > 1 or present[0] is not next(iter(table.columns.values()))):
        return None
    above = present[0][: min(row, BODY_ROWS)].cast(pl.String).str.strip_chars()
    set_apart = table.lines is not None and table.lines[row] > table.lines[row - 1] + 1
    prose = re.search(PROSE, text) and not above.head(3).str.contains(PROSE).any()
    fits = total or prose or (set_apart and not _is_value(text.strip()))
    return text.strip() if fits and (present[0] == text).sum() == 1 else None


def select(table: Table, layout: Layout, wanted: Wanted) -> Table:
    """Names the wanted columns. Those with neither a name nor a cell are only padding."""
    cells = list(table.columns.values())
    header = [*layout.header, *[""] * (len(cells) - len(layout.header))]
    real = [at for at, name in enumerate(header) if name.strip() or not _is_empty(cells[at])]
    if strays := [at for at in real if at >= len(layout.header)]:
        row = cells[strays[0]].is_not_null().arg_max() or 0
        raise MalformedTable(
            f"The rows are ragged: row {table.lines[row] if table.lines is not None else row} has "
            f"{quote(cells[strays[0]][row])} beyond the header's {len(layout.header)} columns."
        )
    places = wanted.locate([header[at] for at in real])
    table.columns = {name: cells[real[at]] for name, at in places.items()}
    return table


def _is_empty(cells: pl.Series) -> bool:
    return is_text(cells) and not (cells.unique().cast(pl.String).str.strip_chars() != "").any()
