"""Puts right what dead workers leave behind. Every worker does this for all."""

import sqlalchemy as sa

from service import signals
from service.database import reading, writing
from service.jobs import queue
from service.jobs.tables import JobRow, Status
from service.worker.attempts import interrupt
from service.worker.tables import WorkerRow

_WORKERS = sa.select(WorkerRow.id)
_ORPHANS = sa.select(JobRow).where(JobRow.status == Status.RUNNING, JobRow.worker_id.not_in(_WORKERS))
_QUEUED = sa.select(JobRow.id).where(JobRow.status == Status.QUEUED).order_by(JobRow.created_at)


def _interrupt_orphans() -> None:
    with reading() as session:
        orphans = session.scalars(_ORPHANS).all()
    for orphan in orphans:
        same_attempt = sa.select(JobRow).where(JobRow.id == orphan.id, JobRow.lease == orphan.lease)
        with writing(durable=False) as session:
            if job := session.scalar(same_attempt.with_for_update(skip_locked=True)):
                interrupt(session, job, "its worker died or stopped answering")
                signals.send(session, signals.Signal.JOB_QUEUED)


def _mend_queue() -> None:
    # What is held is read before who is alive, so that a worker that starts in between is not robbed.
    entries = queue.entries()
    with reading() as session:
        workers, queued = session.scalars(_WORKERS).all(), session.scalars(_QUEUED).all()
    in_queue = queue.tidy(entries, workers)
    for job_id in queued:
        if job_id not in in_queue:
            with writing(durable=False) as session:
                queue.enqueue(session, job_id)


def take_over() -> None:
    """Queue again the jobs of forgotten workers, and make the queue agree with the jobs' own rows."""
    _interrupt_orphans()
    _mend_queue()
