"""Visits every node with its rows, and again wherever a graft changes them."""

from engine.arrays import Flags, Floats
from engine.graft.decide import LEAF, decide
from engine.graft.judge import Judge, leaf_errors
from engine.graft.slots import NO_ROOM, START, STOP, count, deal
from engine.graft.work import Work
from engine.kernel import inline, kernel
from engine.tally import SUMS
from engine.tree import Splits

# A visit on the stack. One whose ABOVE is not ARRIVING waits for its children, whose slots end at ABOVE.
NODE, PARENT, FREE, ABOVE = range(4)
ARRIVING = -1


@kernel
def visit_all(work: Work, judge: Judge, early: Flags) -> int:
    """Prunes `work.splits`. Returns the number of grafts, or NO_ROOM."""
    splits, rows = work.splits, len(work.rows.picked)
    work.runs[0, START], work.runs[0, STOP] = 0, rows
    height, grafts = _push(work, 0, 0, 0, rows, ARRIVING), 0
    while height:
        height -= 1
        visit = work.visits[height]
        node, parent, free, above = visit[NODE], visit[PARENT], visit[FREE], visit[ABOVE]
        start, stop, arriving = work.runs[node, START], work.runs[node, STOP], above == ARRIVING
        children = range(splits.first[node], splits.first[node] + splits.children[node])
        if arriving:
            count(work, start, stop, work.lines[node], False, work.trial[node])
            if work.settled[node] and len(children) and _same_rows(work.lines[node], work.trial[node]):
                continue
            count(work, start, start, work.trial[node], True, work.lines[node])
        else:
            work.errors[node], work.leaves[node] = 0.0, 0
            for child in children:
                work.errors[node] += work.errors[child]
                work.leaves[node] += work.leaves[child]
        as_leaf = leaf_errors(work.lines, node, parent, judge, work.classes, work.costs)
        choice = node if len(children) else LEAF
        if choice == node and early[node] == arriving:
            choice = decide(work, judge, node, as_leaf, max(free, above), not arriving)
        work.settled[node] = choice == node and not arriving
        if choice == NO_ROOM:
            return NO_ROOM
        if choice == LEAF:
            splits.children[node], work.errors[node], work.leaves[node] = 0, as_leaf, 1
        elif choice != node:
            _take_over(splits, node, choice)
            height, grafts = _push(work, height, node, parent, free, ARRIVING), grafts + 1
        elif arriving:
            above = deal(work, node, start, stop, free, work.runs, splits.share)
            if above == NO_ROOM:
                return NO_ROOM
            height = _push(work, height, node, parent, free, above)
            for child in children:
                height = _push(work, height, child, node, above, ARRIVING)
    return grafts


@inline
def _push(work: Work, height: int, node: int, parent: int, free: int, above: int) -> int:
    visit = work.visits[height]
    visit[NODE], visit[PARENT], visit[FREE], visit[ABOVE] = node, parent, free, above
    return height + 1


@inline
def _same_rows(old: Floats, new: Floats) -> bool:
    """A graft only adds rows or changes their shares, so equal totals mean the same rows."""
    same = True
    for role in range(2):
        for at in range(SUMS):
            same &= abs(old[role, at] - new[role, at]) <= 1e-12 * old[role, at]
    return same


@inline
def _take_over(splits: Splits, node: int, child: int) -> None:
    splits.first[node], splits.children[node] = splits.first[child], splits.children[child]
    splits.feature[node], splits.threshold[node] = splits.feature[child], splits.threshold[child]
    splits.missing[node], splits.unseen[node] = splits.missing[child], splits.unseen[child]
    splits.level_start[node], splits.level_stop[node] = splits.level_start[child], splits.level_stop[child]
