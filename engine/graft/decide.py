"""What takes a node's place: its own branch, a leaf, or a child's branch."""

import numpy as np

from engine.graft.judge import Judge
from engine.graft.pour import pour
from engine.graft.slots import NO_ROOM
from engine.graft.work import TRAINING, VALIDATION, Work
from engine.grow.rules import SLACK
from engine.kernel import inline
from engine.tally import SQUARES, WEIGHT

LEAF = -2
_MARGIN = 0.1 + SLACK  # By how many estimated errors C4.5 favours the simpler tree.


@inline
def decide(work: Work, judge: Judge, node: int, as_leaf: float, free: int, counted: bool) -> int:
    """The node itself, LEAF, a child, or NO_ROOM. Unless `counted`, the children have not been visited."""
    first, last = work.splits.first[node], work.splits.first[node] + work.splits.children[node]
    noise = 1e-12 * work.lines[node, VALIDATION, WEIGHT if work.classes else SQUARES]
    if as_leaf <= noise:
        return LEAF
    best, least, fewest = node, work.errors[node], work.leaves[node]
    if not counted:
        least, fewest = pour(work, judge, node, node, free, False)
        if fewest == NO_ROOM:
            return NO_ROOM
    kept = least
    if judge.confidence:
        first = _heaviest(work, first, last)
        last, least = first + judge.grafts, np.inf
    for child in range(first, last):
        if work.splits.children[child]:
            errors, leaves = pour(work, judge, node, child, free, counted and not work.shares_rows)
            if leaves == NO_ROOM:
                return NO_ROOM
            if errors < least - noise or (errors <= least + noise and leaves < fewest):
                best, least, fewest = child, errors, leaves
    if not judge.confidence:
        return LEAF if as_leaf <= least + noise else best
    return LEAF if as_leaf <= min(kept, least) + _MARGIN else best if least <= kept + _MARGIN else node


@inline
def _heaviest(work: Work, first: int, last: int) -> int:
    """The last on a tie."""
    heaviest = first
    for child in range(first, last):
        if work.lines[child, TRAINING, WEIGHT] >= work.lines[heaviest, TRAINING, WEIGHT] - SLACK:
            heaviest = child
    return heaviest
