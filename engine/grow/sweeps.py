"""The gain of every cut in a sequence of slots. Cut `k` has the first `k` slots on its left.

A sweep fills `terms.gains` from cut `low` to cut `high` and returns the largest. It does not look at values,
so it has no branch to mispredict; the scan rules out cuts between equal values afterwards, where it matters.
"""

import numpy as np

from engine.arrays import Entries, Floats, Longs
from engine.grow.criteria import purity, term
from engine.grow.node import Node
from engine.grow.work import Terms
from engine.kernel import inline, routine


@inline
def sweep(slots: Entries, low: int, high: int, node: Node, terms: Terms, entropy: bool) -> float:
    if node.channels > 1:
        return _sweep_classes(slots, low, high, node, terms, entropy)
    if not node.plain:
        _weigh_cuts(slots, terms.mass, node, terms.scale)
    total, amount = 0, terms.amount
    for at in range(low - 1):
        total += amount[slots[at]]
    slots, scale, gains = slots[low - 1 : high], terms.scale[low:], terms.gains[low:]
    top = 0.0
    for at in range(len(slots)):  # The amounts add up to 0, so the left sum is all that a cut needs.
        total += amount[slots[at]]
        gain = float(total) * float(total) * scale[at]
        gains[at] = gain
        top = gain if gain > top else top
    return top


@routine
def count_cuts(node: Node, scale: Floats) -> None:
    """With rows of weight 1, the factor of each cut is the same for all columns."""
    factor, rows = node.amount_unit**2 * node.rows, node.rows
    for cut in range(node.stop - node.start):
        left = float(np.int32(cut))
        scale[cut] = factor / (left * (rows - left))


@routine
def _weigh_cuts(slots: Entries, mass: Longs, node: Node, scale: Floats) -> None:
    left, whole = 0, int(node.weight / node.mass_unit)
    for at in range(len(slots)):
        scale[at] = float(left) * float(max(whole - left, whole >> 40))
        left += mass[slots[at]]
    factor = (node.amount_unit / node.mass_unit) ** 2 * node.weight
    for at in range(len(slots)):
        scale[at] = factor / scale[at]


@routine
def _sweep_classes(slots: Entries, low: int, high: int, node: Node, terms: Terms, entropy: bool) -> float:
    # Constant arguments give each case a loop of its own, without the tests.
    if entropy:
        _purities(slots, node, terms, node.plain, True)
    elif node.plain:
        _purities(slots, node, terms, True, False)
    else:
        _purities(slots, node, terms, False, False)
    own, top = terms.gains[len(slots)], 0.0
    gains, rest = terms.gains[low : high + 1], terms.rest[low:]
    for at in range(len(gains)):
        gain = gains[at] + rest[at] - own
        gains[at] = gain
        top = gain if gain > top else top
    return top


@inline
def _purities(slots: Entries, node: Node, terms: Terms, plain: bool, entropy: bool) -> None:
    """The purity of every head and of every tail, at a cost that does not depend on the number of classes.

    Tails are added up from the far end. Taken off the total instead, a short one would be mostly rounding.
    """
    for channel in range(node.channels):
        terms.before[channel] = terms.after[channel] = 0
    unit = 1.0 if plain else node.mass_unit
    head = tail = 0.0
    head_mass = tail_mass = 0
    for at in range(len(slots)):
        back = np.uint32(len(slots) - 1 - at)
        mass, rise = _join(slots[at], terms, terms.before, unit, plain, entropy)
        head_mass, head = head_mass + mass, head + rise
        terms.gains[at + 1] = purity(head, head_mass * unit, entropy)
        mass, rise = _join(slots[back], terms, terms.after, unit, plain, entropy)
        tail_mass, tail = tail_mass + mass, tail + rise
        terms.rest[back] = purity(tail, tail_mass * unit, entropy)


@inline
def _join(slot: int, terms: Terms, sums: Longs, unit: float, plain: bool, entropy: bool) -> tuple[int, float]:
    """Adds a slot to its class. Returns its mass, and how much the class's term rises."""
    channel, mass = terms.channel[slot], 1 if plain else terms.mass[slot]
    old = sums[channel]
    sums[channel] = old + mass
    return mass, term((old + mass) * unit, entropy) - term(old * unit, entropy)
