"""The tree as plain arrays: one type for every algorithm and every pruning method."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints

SHARED = -1
"""In place of a child's position: the row goes down every branch, by `Splits.share`."""

UNSEEN = -1.0
"""In a categorical column: a level that training never saw. A missing value is NaN."""


class Splits(NamedTuple):
    """The shape of a tree and its tests. Node 0 is the root, and parents come before their children.

    The children of a node are `first[node] + position`, for positions below `children[node]`. A node with
    levels tests them. Any other sends `x <= threshold` to its first child, so an infinite threshold asks only
    whether the value is missing.
    """

    first: Ints
    children: Ints  # 0 at a leaf
    feature: Ints
    threshold: Floats
    missing: Ints  # the position that takes a missing value, or SHARED
    unseen: Ints  # the position that takes a level which the node does not list, or SHARED
    share: Floats  # the part of a SHARED row that the node gets from its parent
    level_start: Ints  # the node's slice of the next two arrays
    level_stop: Ints
    level_code: Ints  # rising within a node
    level_child: Ints  # the position that takes each level


class Tree(NamedTuple):
    """A tree ready to show and to serve. Every node is reachable; every array has one entry for each."""

    splits: Splits
    ids: Ints  # the same in every pruning of one grown tree
    rows: Floats  # training rows before weights, fractional where they were shared
    counts: Floats  # (nodes, classes): `rows` by class; no columns in regression
    value: Floats  # (nodes, classes) probabilities, or (nodes, 1) means
    risk: Floats  # R(t), with the node as a leaf
    alpha: Floats  # where the grown tree's path cuts the node; 0 at that tree's leaves

    @property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.splits.children == 0))
