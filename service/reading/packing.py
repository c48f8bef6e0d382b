"""A column's values in the fewest bytes that give back the same float64s."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

SCALES = 10.0 ** np.arange(8)
BLOCK = 2**15  # values, whose temporaries stay in the cache
LARGEST = 2**31 - 2


class Summary(NamedTuple):
    missing: int
    distinct: int
    whole: bool
    largest: float  # in magnitude


class Packed(NamedTuple):
    """Whole numbers to divide by `scale`, the type's lowest standing for NaN; or else the float64s."""

    array: NDArray[Any]
    scale: float = 1

    def unpack(self, out: NDArray[np.float64]) -> None:
        np.copyto(out, self.array)
        if self.scale != 1:
            out /= self.scale
        if self.array.dtype.kind == "i" and self.array.min(initial=0) == (
            lowest := np.iinfo(self.array.dtype).min
        ):
            out[self.array == lowest] = np.nan

    def summary(self) -> Summary:
        ordered = self.array.astype(np.promote_types(self.array.dtype, np.int32))  # narrower sorts are slower
        ordered.sort()
        if ordered.dtype.kind == "i":
            present = ordered[ordered.searchsorted(np.int32(np.iinfo(self.array.dtype).min), "right") :]
        else:
            present = ordered[: ordered.searchsorted(np.nan)]
        if not len(present):
            return Summary(len(ordered), 0, False, 0)
        distinct = int(np.count_nonzero(present[1:] != present[:-1])) + 1
        whole = self.scale == 1 and (
            present.dtype.kind == "i" or (_are_whole(present[::100]) and _are_whole(present))
        )
        largest = max(-float(present[0]), float(present[-1])) / self.scale
        return Summary(len(ordered) - len(present), distinct, whole, largest)


def _are_whole(values: NDArray[np.float64]) -> bool:
    return np.array_equal(values, np.rint(values))


def _integers(largest: float) -> "np.iinfo[Any]":
    return np.iinfo(np.min_scalar_type(-int(largest) - 2))


def pack(numbers: pl.Series) -> Packed:
    """Null and NaN are missing. Most measurements have few decimals, and take less room as integers."""
    if numbers.dtype.is_integer() and numbers.count():
        largest = np.abs(np.array([numbers.min(), numbers.max()], float)).max()
        if largest <= LARGEST:
            kind = _integers(largest)
            dtype = {8: pl.Int8, 16: pl.Int16, 32: pl.Int32}[kind.bits]
            return Packed(numbers.cast(dtype).fill_null(kind.min).to_numpy())
    values = numbers.cast(pl.Float64).to_numpy()
    largest = max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0))
    scales = SCALES[LARGEST / max(largest, 1) >= SCALES]
    sample = np.nan_to_num(values[:: len(values) // 256 + 1, None])
    for scale in scales[(np.rint(sample * scales) / scales == sample).all(axis=0)][:2]:
        if (array := _scaled(values, scale, _integers(largest * scale))) is not None:
            return Packed(array, float(scale))
    return Packed(values)


def _scaled(values: NDArray[np.float64], scale: float, kind: "np.iinfo[Any]") -> NDArray[Any] | None:
    """None unless every value comes back exactly."""
    array = np.empty(len(values), kind.dtype)
    for start in range(0, len(values), BLOCK):
        block = values[start : start + BLOCK]
        scaled = np.rint(block * scale)
        if (differs := scaled / scale != block).any() and (differs != np.isnan(block)).any():
            return None
        array[start : start + BLOCK] = np.fmax(scaled, kind.min, out=scaled)
    return array
