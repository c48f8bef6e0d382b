"""Names for the array types that kernels are compiled for. All are C-contiguous and writable."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Entries = NDArray[np.uint32]
Flags = NDArray[np.bool_]
