"""Gathers what typing found in single columns into one warning of each kind."""

from collections.abc import Mapping, Sequence

import polars as pl

from service.reading.errors import listed, quote
from service.schemas import Notice

MOST_COLUMNS = 10

MESSAGES = {
    "missing_marks": "Cells read as missing: {}. If they are values, list the true marks with na=.",
    "cells_dropped": "Cells that are no numbers, and so are missing as numeric= asks: {}.",
    "mixed_column": "{}. Such a column is read as levels. If the cell means missing, pass na= or numeric=.",
    "mixed_units": "Amounts and percentages were read as the numbers that they show in {}. "
    "If they should not be compared, give each kind its own column.",
    "unread_dates": "Read as levels, in no order: {}. If they are dates, pass date_format=.",
    "leading_zeros": "{}. A leading zero marks codes, which are read as levels. For numbers, pass numeric=.",
    "levels_merged": "Spellings that differ in case or spaces were read as one level in {}. "
    "To keep letter cases apart, pass categorical=.",
    "similar_levels": "Levels that differ only in letter case or a last stop were kept apart in {}. "
    "If they mean the same, spell them alike.",
    "identifier": "Taken for row identifiers, and left out of training unless named in features: {}.",
}


class Remarks(dict[str, str]):
    """One column's part of each warning that concerns it, by the warning's code."""

    def __init__(self, column: str) -> None:
        self._column = quote(column)

    def add(self, code: str, examples: str) -> None:
        self[code] = f"{self._column} ({examples})"

    def count(self, code: str, cells: int, texts: pl.Series) -> None:
        self[code] = f"{cells:,} in {self._column} ({listed(texts.unique().sort().to_list())})"


def as_warnings(remarks: Sequence[Mapping[str, str]]) -> list[Notice]:
    warnings = []
    for code, message in MESSAGES.items():
        if parts := [column[code] for column in remarks if code in column]:
            more = f"; and {len(parts) - MOST_COLUMNS} more columns" if parts[MOST_COLUMNS:] else ""
            warnings.append(Notice(code=code, message=message.format("; ".join(parts[:MOST_COLUMNS]) + more)))
    return warnings
