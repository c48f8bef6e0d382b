"""A column's values in the fewest bytes that give back the same float64s."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from service.reading.cells import Floats

SCALES = 10.0 ** np.arange(8)


class Packed(NamedTuple):
    """Whole numbers to divide by `scale`, the type's lowest standing for NaN; or else the float64s."""

    array: NDArray[Any]
    scale: float = 1

    def unpack(self, out: Floats) -> None:
        np.copyto(out, self.array)
        if self.scale != 1:
            out /= self.scale
        if self.array.dtype.kind == "i" and self.array.min() == (lowest := np.iinfo(self.array.dtype).min):
            out[self.array == lowest] = np.nan


def pack(values: Floats) -> Packed:
    """Most measurements have a few decimals. As integers they take half the bytes or fewer."""
    missing = np.isnan(values)
    present = np.where(missing, 0, values) if missing.any() else values
    largest = max(present.max(), -present.min())
    if largest >= 2**31:
        return Packed(values)
    sample = present[:: len(present) // 256 + 1, None]
    for scale in SCALES[(np.rint(sample * SCALES) / SCALES == sample).all(axis=0)][:2]:
        scaled = np.rint(present * scale)
        if largest * scale < 2**31 - 1 and np.array_equal(scaled / scale, present):
            array = scaled.astype(np.min_scalar_type(-int(largest * scale) - 2))
            array[missing] = np.iinfo(array.dtype).min
            return Packed(array, float(scale))
    return Packed(values)
