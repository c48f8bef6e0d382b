"""Pruning in which a child's branch may take its parent's place: C4.5's raising, and reduced-error grafts."""

from engine.arrays import Flags, Ints
from engine.fit import Candidates, Grown, Job
from engine.graft.judge import Judge
from engine.graft.visit import visit_all
from engine.graft.work import TRAINING, new_work
from engine.shape import parents
from engine.subtrees import select
from engine.tally import Fitted, tally

__all__ = ["Judge", "graft"]


def graft(job: Job, grown: Grown, judge: Judge, early: Flags, validation: Ints) -> Candidates:
    """Nodes flagged `early` are judged before their children, the others after."""
    room = (8 if job.nursery.shares_rows else 3) * (len(grown.rows.picked) + len(validation))
    while True:
        work = new_work(job, grown, validation, room)
        if (grafts := visit_all(work, judge, early)) >= 0:
            break
        room *= 4
    if grafts == 0:
        return grown.keeping(work.splits.children > 0)
    splits, kept = select(work.splits, work.splits.children > 0)
    fitted = Fitted(splits, work.lines[kept, TRAINING], work.classes)
    if not work.classes:  # Plain sums are enough to compare errors, but lose a mean's last digits.
        fitted = tally(splits, grown.rows, 0)
    splits.share[:] = fitted.weight / fitted.weight[parents(splits)]
    return Grown(fitted, grown.rows, job).keeping(splits.children > 0)
