"""Numbers as people write them: `1,234.50`, `1.234,5`, `$12`, `15%`, `(3.75)`, `12 kg`."""

import re
from typing import NamedTuple

import polars as pl

from service.reading.column import DecimalMark

OTHER_MARK: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}
SPACES = " '\u2019\u00a0\u202f"
SYMBOL = r"(?:R|US|CA|AU?|NZ|HK|C|S)?\p{Sc}|%|°[CF]?"
CURRENCY = r"(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL)"
UNIT = rf"{SYMBOL}|^{CURRENCY} | \p{{L}}[\p{{L}}/]*[23]?\.?$"

NUMBER_LIKE = re.compile(r"(?:[A-Z]{1,3}[ $])?\W*\d[\d\W]*(?:[eE][+-]?\d+|[ °]\S+)?")
"""A quick first look. Whatever `parse_numbers` reads matches it."""

EITHER_WAY = r"^[^0-9.,]*[1-9][0-9]{0,2}([.,])[0-9]{3}(?:[^0-9.,eE][^0-9]*)?$"
"""Such as 1,234, which is a thousand times more under one decimal mark than under the other."""


class Numbers(NamedTuple):
    values: pl.Series  # Float64; null where the cell is null or no number
    grouped: bool = False  # some cell separates its thousands
    unit: str = ""


def parse_numbers(text: pl.Series, decimal: DecimalMark, unit: str | None = None) -> Numbers:
    """Reads stripped text. A cell may carry the given unit or, by default, the column's most frequent."""
    plain = text if decimal == "." else text.str.replace_many([".", ","], ["!", "."])
    values = plain.cast(pl.Float64, strict=False)
    if values.null_count() == text.null_count():
        return Numbers(values)
    rest = (values.is_null() & text.is_not_null()).arg_true()
    dressed = _parse_dressed(text.gather(rest), decimal, unit)
    return dressed._replace(values=values.scatter(rest, dressed.values))


def _parse_dressed(text: pl.Series, decimal: DecimalMark, unit: str | None) -> Numbers:
    text = text.str.normalize("NFKC").str.replace_many(["\N{MINUS SIGN}", "\N{EN DASH}"], ["-", "-"])
    units = text.str.extract(UNIT, 0).str.strip_chars()
    if unit is None:
        unit = _usual_unit(units.drop_nulls())
    bare = text.str.replace(UNIT, "").str.strip_chars()
    bare = bare.str.replace(r"^\( *(.*?) *\)$|^(.*[0-9])-$|^- +(.*)", "-$1$2$3")

    gap = f"[{OTHER_MARK[decimal]}{SPACES}]"
    groups = rf"[1-9][0-9]{{0,2}}(?:(?:{gap}[0-9]{{3}})*|(?:,[0-9]{{2}})+){gap}[0-9]{{3}}"
    grouped = bare.str.contains(rf"^[+-]?{groups}(?:[{decimal}][0-9]*)?$")
    fits = (grouped | ~bare.str.contains(gap)) & (units.is_null() | units.is_in([unit, *unit.split()]))
    digits = bare.str.replace_all(gap, "").str.replace(",", ".", literal=True)
    return Numbers(digits.cast(pl.Float64, strict=False).set(~fits, None), bool(grouped.any()), unit)


def _usual_unit(units: pl.Series) -> str:
    """Two currencies, or kg and lb, are on different scales. Percentages may stand beside one currency."""
    seen = sorted(units.unique())
    if len(seen) == 2 and "%" in seen and units.str.contains(r"\p{Sc}").any():
        return " ".join(seen)
    return str(min(units.mode(), default=""))


def proven_marks(text: pl.Series) -> dict[DecimalMark, int]:
    """For each decimal mark that some cells prove, by being numbers under it alone: how many do."""
    text = text.filter(~text.str.contains(EITHER_WAY))
    proofs = {}
    for mark, other in OTHER_MARK.items():
        number = (
            rf"[0-9{other}{SPACES}]*[{mark}][0-9]+|[0-9]{{1,3}}(?:[{other}][0-9]{{2,3}})+[{other}][0-9]{{3}}"
        )
        pattern = (
            rf"^(?:{CURRENCY}|{SYMBOL})?[^0-9.,\p{{L}}]*(?:{number})(?:[eE][+-]?[0-9]+|[^0-9.,][^0-9]*)?$"
        )
        proofs[mark] = int(text.str.contains(pattern).sum())
    return {mark: cells for mark, cells in proofs.items() if cells}
