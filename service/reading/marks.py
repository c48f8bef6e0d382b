"""The texts that stand for a missing value. An empty cell always does."""

import re
from collections.abc import Sequence
from functools import cached_property

import polars as pl

AMONG_TEXT = ("NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?", "#N/A", "<NA>", "\\N")
"""Matched exactly, since `Na`, `Nan` and `none` are ordinary levels."""

AMONG_NUMBERS = (
    *(mark.lower() for mark in AMONG_TEXT),
    *("n.a.", "-nan", "nat", "none", "nil", "missing", ".", "..", "-", "--", "\N{EN DASH}", "\N{EM DASH}"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#null!", "#name?"),
)
"""Matched in any letter case, among numbers and dates."""


USUAL = frozenset(("", *AMONG_NUMBERS))


class Marks:
    """The usual marks, or those that replace them."""

    def __init__(self, chosen: Sequence[str] | None) -> None:
        self.chosen = chosen is not None
        self.among_text = frozenset(("", *(AMONG_TEXT if chosen is None else map(str.strip, chosen))))
        self.among_numbers = [mark.lower() for mark in (self.among_text if self.chosen else AMONG_NUMBERS)]
        self.numbers: list[float] = []
        """Marks such as -999, which also match -999.0 and cells that are typed already."""
        if chosen:
            parsed = pl.Series(list(self.among_text)).cast(pl.Float64, strict=False)
            self.numbers = parsed.drop_nulls().to_list()

    def holds(self, text: str) -> bool:
        """Whether a cell among levels is missing."""
        if self.numbers and re.fullmatch(r"-?[0-9]+\.0", text):
            return float(text) in self.numbers
        return text.strip() in self.among_text

    def blank(self, text: pl.Series) -> pl.Series:
        """The cells of a column of numbers or dates, stripped, with null in place of each mark."""
        if not text.str.contains(self._untidy).any():
            return text
        cell = pl.first().str.strip_chars()
        return text.to_frame().select(pl.when(~cell.str.contains(self._untidy)).then(cell)).to_series()

    @cached_property
    def _untidy(self) -> str:
        marks = "|".join(map(pl.escape_regex, self.among_numbers))
        return rf"^\s|\s$|^(?i:{marks})?$"
