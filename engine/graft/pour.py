"""Tries a graft: what would a branch's errors be if it got all of a node's rows?"""

import numpy as np

from engine.graft.judge import Judge, leaf_errors
from engine.graft.slots import NO_ROOM, START, STOP, copy, count, deal, may_be_empty_below
from engine.graft.work import TRAINING, Work
from engine.grow.rules import SLACK
from engine.kernel import routine
from engine.tally import ROWS


@routine
def pour(work: Work, judge: Judge, node: int, branch: int, free: int, counted: bool) -> tuple[float, int]:
    """The branch's errors and its leaves, which are NO_ROOM if the slots ran out.

    If `counted`, the branch is a child whose lines and errors are up to date. Then only its siblings' rows
    are sent down, and the parts that none of them reaches keep their errors.
    """
    start, stop = work.runs[node, START], work.runs[node, STOP]
    if free + stop - start > len(work.row):
        return 0.0, NO_ROOM
    own_start, own_stop = (work.runs[branch, START], work.runs[branch, STOP]) if counted else (stop, stop)
    end = copy(work, own_stop, stop, copy(work, start, own_start, free))
    runs, stack = work.trial_runs, work.pours
    runs[branch, START], runs[branch, STOP] = free, end
    stack[0, 0], stack[0, 1], stack[0, 2] = branch, branch, end
    errors, leaves, height = 0.0, 0, 1
    while height:
        height -= 1
        node, parent, free = stack[height, 0], stack[height, 1], stack[height, 2]
        start, stop, first = runs[node, START], runs[node, STOP], work.splits.first[node]
        if counted and start == stop and work.lines[node, TRAINING, ROWS] > 0:
            errors, leaves = errors + work.errors[node], leaves + work.leaves[node]
            continue
        if work.splits.children[node] == 0 or may_be_empty_below(work, node):
            count(work, start, stop, work.lines[node], counted, work.trial[node])
        if work.splits.children[node] == 0:
            if 0 < work.trial[node, TRAINING, ROWS] < work.leaf_rows - SLACK:
                return np.inf, 0
            errors += leaf_errors(work.trial, node, parent, judge, work.classes, work.costs)
            leaves += 1
            continue
        free = deal(work, node, start, stop, free, runs, work.trial_share)
        if free == NO_ROOM:
            return 0.0, NO_ROOM
        for child in range(first, first + work.splits.children[node]):
            stack[height, 0], stack[height, 1], stack[height, 2] = child, node, free
            height += 1
    return errors, leaves
