"""The way of a row through a tree. Prediction, cross-validation and grafting all go by it."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import inline
from engine.tree import SHARED, Splits


class Way(NamedTuple):
    """The nodes that a row reaches, parents first."""

    node: Ints
    parent: Ints
    part: Floats  # how much of the row arrives


def new_way(splits: Splits) -> Way:
    nodes = len(splits.first)
    return Way(np.empty(nodes, np.int32), np.empty(nodes, np.int32), np.empty(nodes))


@inline
def branch(splits: Splits, node: int | np.uint32, value: float) -> int:
    """The position of the child that takes a value, or SHARED."""
    if math.isnan(value):
        return int(splits.missing[node])
    start, size = splits.level_start[node], splits.level_stop[node] - splits.level_start[node]
    if size == 0:
        return int(value > splits.threshold[node])
    while size > 1:
        half = size >> 1
        start += half * (splits.level_code[start + half] <= value)
        size -= half
    return int(splits.level_child[start] if splits.level_code[start] == value else splits.unseen[node])


@inline
def walk(splits: Splits, x: Floats, row: int) -> np.uint32:
    """The row's leaf, or the first node that shares it between branches."""
    node = np.uint32(0)
    while splits.children[node]:
        position = branch(splits, node, x[np.uint32(splits.feature[node]), row])
        if position == SHARED:
            break
        node = np.uint32(splits.first[node] + position)
    return node


@inline
def descend(splits: Splits, x: Floats, row: int, way: Way) -> int:
    """Fills `way`, and returns its length."""
    way.node[0], way.parent[0], way.part[0] = 0, 0, 1.0
    node, part, at, length = np.uint32(0), 1.0, 1, 1
    while True:
        first = np.uint32(splits.first[node])
        position = (
            branch(splits, node, x[np.uint32(splits.feature[node]), row]) if splits.children[node] else SHARED
        )
        if position != SHARED:
            way.node[length], way.parent[length], way.part[length] = first + position, node, part
            length += 1
            if at + 1 == length:  # The usual case, in which the next node need not be read back.
                node, at = np.uint32(first + position), at + 1
                continue
        else:
            for child in range(first, first + splits.children[node]):
                way.node[length], way.parent[length], way.part[length] = (
                    child,
                    node,
                    part * splits.share[child],
                )
                length += splits.share[child] > 0
        if at == length:
            return at
        node, part, at = np.uint32(way.node[at]), way.part[at], at + 1
