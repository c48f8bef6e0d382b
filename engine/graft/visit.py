"""Visits every node with its rows, and again wherever a graft changes them."""

from engine.arrays import Flags
from engine.graft.decide import LEAF, decide
from engine.graft.judge import Judge, leaf_errors
from engine.graft.slots import NO_ROOM, START, STOP, count, deal, may_be_empty_below
from engine.graft.work import TRAINING, VALIDATION, Work
from engine.kernel import inline, kernel
from engine.tally import ROWS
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
        if not arriving:
            _add_children(work, node)
        elif len(children) and work.settled[node] and _same_rows(work, node):
            continue
        elif not len(children) or early[node] or may_be_empty_below(work, node):
            count(work, start, stop, work.lines[node], False, work.lines[node])
        choice, as_leaf = node, 0.0
        if not len(children) or early[node] == arriving:
            as_leaf = leaf_errors(work.lines, node, parent, judge, work.classes, work.costs)
            choice = (
                decide(work, judge, node, as_leaf, max(free, above), not arriving) if len(children) else LEAF
            )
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
def _add_children(work: Work, node: int) -> None:
    first, lines = work.splits.first[node], work.lines
    for child in range(first, first + work.splits.children[node]):
        later = child > first
        work.errors[node] = work.errors[node] * later + work.errors[child]
        work.leaves[node] = work.leaves[node] * later + work.leaves[child]
        for role in range(2):
            for at in range(lines.shape[2]):
                lines[node, role, at] = lines[node, role, at] * later + lines[child, role, at]


@inline
def _same_rows(work: Work, node: int) -> bool:
    """A graft only adds rows or changes their shares, so an equal total means the same rows."""
    before = work.lines[node, TRAINING, ROWS] + work.lines[node, VALIDATION, ROWS]
    return bool(
        abs(work.part[work.runs[node, START] : work.runs[node, STOP]].sum() - before) <= 1e-12 * before
    )


@inline
def _take_over(splits: Splits, node: int, child: int) -> None:
    splits.first[node], splits.children[node] = splits.first[child], splits.children[child]
    splits.feature[node], splits.threshold[node] = splits.feature[child], splits.threshold[child]
    splits.missing[node], splits.unseen[node] = splits.missing[child], splits.unseen[child]
    splits.level_start[node], splits.level_stop[node] = splits.level_start[child], splits.level_stop[child]
