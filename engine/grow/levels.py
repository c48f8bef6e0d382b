"""An order for a column's levels, such that the best subset is a head of it, or close to one."""

import math

from engine.arrays import Entries, Floats
from engine.grow.groups import line_of
from engine.grow.node import Node
from engine.grow.work import Groups
from engine.kernel import routine
from engine.sorting import sort_by_key
from engine.tally import SUMS, WEIGHT

_ITERATIONS = 8


@routine
def order_levels(groups: Groups, node: Node, present: Entries, whole: Floats) -> None:
    """By mean or by class share, which is exact. With more than two classes, by the first principal component
    of the levels' class shares (Coppersmith, Hong and Hosking), found by power iteration."""
    axis, turned = groups.sums[1], groups.sums[2]
    heaviest = SUMS
    for channel in range(SUMS, len(whole)):
        heaviest = channel if node.channels < 3 or whole[channel] > whole[heaviest] else heaviest
    for channel in range(SUMS, len(whole)):
        # No class starts at 0 or level with another, in case the heaviest is spread evenly over the levels.
        turned[channel] = 1.0 if channel == heaviest else (node.channels > 2) * 0.1 / channel
    for _ in range(1 if node.channels < 3 else _ITERATIONS):
        length = 0.0
        for channel in range(SUMS, len(whole)):
            length += turned[channel] ** 2
        if length == 0:
            break
        centre = 0.0
        for channel in range(SUMS, len(whole)):
            axis[channel], turned[channel] = turned[channel] / math.sqrt(length), 0.0
            centre += axis[channel] * whole[channel] / whole[WEIGHT]
        for group in present:
            (line,) = line_of(groups, node, group)
            along = 0.0
            for channel in range(SUMS, len(whole)):
                along += axis[channel] * line[channel]
            groups.key[group] = key = along / line[WEIGHT] - centre
            for channel in range(SUMS, len(whole)):
                turned[channel] += key * line[channel]
    sort_by_key(present, groups.key)
