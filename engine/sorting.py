"""A sort for kernels, which cannot allocate as numba's own does."""

import numpy as np

from engine.arrays import Entries, Floats
from engine.kernel import routine


@routine
def sort_by_key(items: Entries, key: Floats) -> None:
    """Shell sort, in place. Equal keys go by the item."""
    gap = 1
    while gap * 9 < len(items):
        gap = gap * 3 + 1
    while gap:
        for end in range(gap, len(items)):
            item, at = items[end], end
            own = key[item]
            while at >= gap:
                other = items[np.uint32(at - gap)]
                if key[other] < own or (key[other] == own and other < item):
                    break
                items[np.uint32(at)] = other
                at -= gap
            items[np.uint32(at)] = item
        gap //= 3
