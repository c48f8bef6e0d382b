"""A sort for kernels, which cannot allocate as numba's own does."""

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
            while at >= gap:
                other = items[at - gap]
                if key[other] < key[item] or (key[other] == key[item] and other < item):
                    break
                items[at] = other
                at -= gap
            items[at] = item
        gap //= 3
