"""Finds the levels of a categorical column: its distinct texts, less marks and stray spellings."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from service.reading.errors import listed, quote
from service.reading.levels import dictionary, merge_spellings
from service.reading.marks import Marks
from service.reading.packing import Packed, pack
from service.reading.remarks import Remarks

Counts = NDArray[np.intp]  # of the rows that have each text


class Categories(NamedTuple):
    levels: pl.Series
    codes: Packed
    missing: int


def categorise(cells: pl.Series, marks: Marks, remarks: Remarks, *, by_case: bool) -> Categories:
    texts, codes = dictionary(cells)
    counts = np.bincount(codes, minlength=len(texts) + 1)
    names = _without_marks(texts.str.strip_chars(), counts[:-1], marks, remarks)
    levels, renumbered = dictionary(_merged(names, counts[:-1], by_case, remarks))
    _note_stray_stops(levels, remarks)
    lookup = pl.Series(np.append(renumbered, len(levels)))
    absent = lookup == len(levels)
    packed = Packed(pack(lookup.set(absent, None)).array[codes])
    return Categories(levels, packed, int(counts[absent.to_numpy()].sum()))


def _without_marks(names: pl.Series, counts: Counts, marks: Marks, remarks: Remarks) -> pl.Series:
    marked = names.is_in(list(marks.among_text))
    if not marks.chosen:
        others = names.filter(~marked)
        if len(others) > 1 and others.str.contains("^[A-Z]{2}$").all():
            marked &= names != "NA"  # Namibia, or North America
        if (lost := marked & (names != "")).any():
            remarks.count("missing_marks", int(counts[lost.to_numpy()].sum()), names.filter(lost))
    return names.set(marked, None)


def _merged(names: pl.Series, counts: Counts, by_case: bool, remarks: Remarks) -> pl.Series:
    """polars picks out the few texts that may be alike, since there can be millions."""
    rough = names.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s\x00\p{Cf}]", "")
    alike = pl.DataFrame({"name": names, "rows": counts}).filter(rough.is_duplicated() & names.is_not_null())
    if alike.is_empty():
        return names
    rows = dict(alike.group_by("name").sum().sort("name").iter_rows())
    merged, apart = merge_spellings(rows, by_case=by_case)
    if merged:
        remarks.add("levels_merged", " as ".join(map(quote, next(iter(merged.items())))))
    if apart and by_case:
        remarks.add("similar_levels", listed(apart[:2]))
    return names.replace(merged)


def _note_stray_stops(levels: pl.Series, remarks: Remarks) -> None:
    stopped = levels.filter(levels.str.contains(r"[.,;!]$"))
    if len(stopped) and len(twins := stopped.filter(stopped.str.head(-1).is_in(levels.implode()))):
        remarks.add("similar_levels", listed([twins[0], twins[0][:-1]]))
