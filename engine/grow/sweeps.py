"""The gain of every cut in a sequence of slots. Cut `k` has the first `k` slots on its left.

A sweep fills `terms.gains` from cut `low` to cut `high` and returns the largest. It does not look at values,
so it has no branch to mispredict; the scan rules out cuts between equal values afterwards, where it matters.
"""

import numpy as np

from engine.arrays import Entries, Floats, Longs
from engine.grow.criteria import purity, size, term
from engine.grow.node import Node
from engine.grow.work import Terms
from engine.kernel import inline, routine, vectorised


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
def tabulate(terms: Terms, rows: int, entropy: bool) -> None:
    """With rows of weight 1, every sum is a whole number, so its term can be looked up."""
    for whole in range(rows + 1):
        terms.rises[whole] = term(whole + 1.0, entropy) - term(float(whole), entropy)
        terms.sizes[whole] = size(float(whole), entropy)


@routine
def _sweep_classes(slots: Entries, low: int, high: int, node: Node, terms: Terms, entropy: bool) -> float:
    # Constant arguments give each case a loop of its own, without the tests.
    if node.plain:
        _add_terms(slots, node, terms, True, entropy)
    else:
        _add_terms(slots, node, terms, False, entropy)
    sizes, tail_sizes = (terms.sizes, terms.sizes) if node.plain else (terms.scale, terms.tail_sizes)
    own, rows = purity(terms.gains[len(slots)], sizes[len(slots)], entropy), len(slots)
    gains, tails = terms.gains[low : high + 1], terms.tails[rows - high : rows - low + 1]
    return _combine(gains, sizes[low:], tails, tail_sizes[rows - high :], own, entropy)


@vectorised
def _combine(
    heads: Floats, sizes: Floats, tails: Floats, tail_sizes: Floats, own: float, entropy: bool
) -> float:
    """Turns the terms of the heads into gains. Tails go by their length, so they are read backwards."""
    top = 0.0
    for at in range(len(heads)):
        back = np.uint64(len(heads) - 1 - at)
        gain = purity(heads[at], sizes[at], entropy) + purity(tails[back], tail_sizes[back], entropy) - own
        heads[at] = gain
        top = gain if gain > top else top
    return top


@inline
def _add_terms(slots: Entries, node: Node, terms: Terms, plain: bool, entropy: bool) -> None:
    """The terms of every head and of every tail, at a cost that does not depend on the number of classes.

    Tails are added up from the far end. Taken off the total instead, a short one would be mostly rounding.
    """
    for channel in range(node.channels):
        terms.before[channel] = terms.after[channel] = 0
    head = tail = 0.0
    head_mass = tail_mass = 0
    for at in range(len(slots)):
        first, last = slots[at], slots[np.uint64(len(slots) - 1 - at)]
        head += _join(first, terms, terms.before, node, plain, entropy)
        tail += _join(last, terms, terms.after, node, plain, entropy)
        terms.gains[at + 1], terms.tails[at + 1] = head, tail
        if not plain:
            head_mass, tail_mass = head_mass + terms.mass[first], tail_mass + terms.mass[last]
            terms.scale[at + 1] = size(head_mass * node.mass_unit, entropy)
            terms.tail_sizes[at + 1] = size(tail_mass * node.mass_unit, entropy)


@inline
def _join(slot: int, terms: Terms, sums: Longs, node: Node, plain: bool, entropy: bool) -> float:
    """Adds a slot to its class, and returns how much the class's term rises."""
    channel = terms.channel[slot]
    old = sums[channel]
    sums[channel] = new = old + (1 if plain else terms.mass[slot])
    if plain:
        return float(terms.rises[np.uint64(old)])
    return term(new * node.mass_unit, entropy) - term(old * node.mass_unit, entropy)
