"""Names for the array types that kernels are compiled for. All are C-contiguous and writable."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Entries = NDArray[np.uint32]
Flags = NDArray[np.bool_]
Bits = NDArray[np.uint8]  # eight flags a byte, the lowest bit first


def floats(array: NDArray[np.float64]) -> Floats:
    """The array itself if it is of that kind, or else a copy. Any other kind would be compiled for afresh."""
    return (
        array if array.flags.carray and array.dtype == np.float64 else np.array(array, np.float64, order="C")
    )
