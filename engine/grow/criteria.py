"""The criteria, in one form: a split's gain is its children's purities less the node's own.

Purity comes from a weight and from one sum for each *channel*. A channel is a class, whose sum is its weight,
or a numeric target, whose sum is taken about the node's mean. Gains are in units of impurity times weight.
"""

import math

from engine.arrays import Floats
from engine.kernel import inline
from engine.tally import SUMS, WEIGHT


@inline
def term(total: float, entropy: bool) -> float:
    """What one channel adds to purity."""
    if not entropy:
        return total * total
    return total * math.log2(total) if total > 0 else 0.0


@inline
def size(weight: float, entropy: bool) -> float:
    """The weight, in the form that `purity` takes."""
    return term(weight, True) if entropy else weight


@inline
def purity(terms: float, size: float, entropy: bool) -> float:
    return terms - size if entropy else terms / size


@inline
def line_purity(line: Floats, entropy: bool) -> float:
    terms = 0.0
    for channel in range(SUMS, len(line)):
        terms += term(line[channel], entropy)
    return purity(terms, size(line[WEIGHT], entropy), entropy)
