"""The criteria, in one form: a split's gain is its children's purities less the node's own.

Purity comes from a weight and from one sum for each *channel*. A channel is a class, whose sum is its weight,
or a numeric target, whose sum is taken about the node's mean. Gains are in units of impurity times weight.
"""

import math

import numpy as np

from engine.arrays import Floats
from engine.kernel import inline
from engine.tally import SUMS, WEIGHT

_WHOLE = np.arange(1 << 12, dtype=np.float64)
_BITS = _WHOLE * np.log2(np.maximum(_WHOLE, 1))


@inline
def term(total: float, entropy: bool) -> float:
    """What one channel adds to purity."""
    if not entropy:
        return total * total
    whole = int(total)
    if 0 <= whole < len(_BITS) and whole == total:
        return float(_BITS[whole])
    return total * math.log2(total) if total > 0 else 0.0


@inline
def purity(terms: float, weight: float, entropy: bool) -> float:
    if entropy:
        return terms - term(weight, entropy)
    return terms / weight if weight > 0 else 0.0


@inline
def line_purity(line: Floats, entropy: bool) -> float:
    terms = 0.0
    for channel in range(SUMS, len(line)):
        terms += term(line[channel], entropy)
    return purity(terms, line[WEIGHT], entropy)
