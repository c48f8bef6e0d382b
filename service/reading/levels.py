"""When two texts are one level: `Yes` and `YES `, but not the genotypes `Aa` and `aa`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

BOOLEANS = {"false": False, "true": True}
SHORT_WORDS = {"y", "n", "no", "t", "f", "m", "ok", "ja", "si", "sí"}
SLIP = 0.05
"""A spelling with at most this share of its level's rows is a slip of the hand, even among codes."""

INVISIBLE = dict.fromkeys(map(ord, "\0\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}"))
PLAIN_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,14})(\.[0-9]{1,17})?(e[+-]?[0-9]{1,2})?")


def dictionary(text: pl.Series) -> tuple[pl.Series, NDArray[np.uint32]]:
    """The sorted distinct texts, and each cell's index among them. A null's is one past the last."""
    if text.dtype.is_float():
        text = text.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if not isinstance(text.dtype, pl.Categorical):
        text = text.cast(pl.String).cast(own_categories())
    assert isinstance(text.dtype, pl.Categorical)
    known = text.dtype.categories.to_series()
    ids = text.to_physical().fill_null(len(known)).to_numpy()
    used = np.zeros(len(known) + 1, bool)
    used[ids] = True
    present = pl.DataFrame({"text": known}).with_row_index().filter(used[:-1]).sort("text")
    codes = np.full(len(used), present.height, np.uint32)
    codes[present["index"].to_numpy()] = np.arange(present.height)
    return present["text"], codes[ids]


def own_categories() -> pl.Categorical:
    """A type for one column. By default polars numbers the texts of all columns together."""
    return pl.Categorical(pl.Categories.random())


def tidy(text: str) -> str:
    """The text without the differences that no reader sees: kinds of space, and composed accents."""
    return " ".join(unicodedata.normalize("NFC", text.translate(INVISIBLE)).split())


def fold(text: str) -> str:
    """The text without letter case or letter width either."""
    return unicodedata.normalize("NFKC", tidy(text)).lower()


def merge_spellings(counts: Mapping[str, int], *, by_case: bool) -> tuple[dict[str, str], list[str]]:
    """Maps each rarer spelling to the usual one. Also lists the levels that stay apart by case alone."""
    groups = _alike(counts, map(fold, counts))
    apart: list[str] = []
    if not by_case or any(_are_codes(group, counts) for group in groups):
        apart = [text for group in groups if len(set(map(tidy, group))) > 1 for text in group]
        groups = _alike(counts, map(tidy, counts))
    return {text: group[0] for group in groups for text in group[1:]}, apart


def _alike(counts: Mapping[str, int], keys: Iterable[str]) -> list[list[str]]:
    """The texts that share a key, the most frequent first."""
    groups = defaultdict(list)
    for text, key in zip(counts, keys, strict=True):
        groups[key].append(text)
    return [sorted(group, key=lambda text: -counts[text]) for group in groups.values() if len(group) > 1]


def _are_codes(spellings: list[str], counts: Mapping[str, int]) -> bool:
    """Whether letter case seems to carry meaning. A word is written in small letters, capitals or both."""
    texts, key = set(map(tidy, spellings)), fold(spellings[0])
    rows = sum(counts[text] for text in spellings)
    if len(texts) == 1 or key in SHORT_WORDS or counts[spellings[0]] >= (1 - SLIP) * rows:
        return False
    odd = [
        text for text in texts if text not in (text.lower(), text.upper(), text.title(), text.capitalize())
    ]
    return len(odd) > 1 or not re.search(r"[^\W\d_]{3}", key)


class LevelIndex:
    """Finds the level that a later cell means: as spelled, else by a looser match that one level has."""

    def __init__(self, levels: Sequence[str]) -> None:
        self.exact = {level: float(code) for code, level in enumerate(levels)}
        self._loose: dict[tuple[int, object], float | None] | None = None

    def find(self, text: str) -> float | None:
        if self._loose is None:
            loose: dict[tuple[int, object], float | None] = {}
            for level, code in self.exact.items():
                for key in _keys(level):
                    loose[key] = None if key in loose else code
            self._loose = loose
        return next((self._loose[key] for key in _keys(text) if key in self._loose), None)


def _keys(text: str) -> list[tuple[int, object]]:
    """Ever looser. A number has no leading zeros here, so `41.0` is `41` but `7` is not `007`."""
    folded = fold(text)
    number = folded.replace(",", ".") if not re.search(r",[0-9]{3}$", folded) else folded
    return [(0, tidy(text)), (1, float(number) if PLAIN_NUMBER.fullmatch(number) else folded)]
