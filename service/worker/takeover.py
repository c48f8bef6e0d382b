"""Puts right what dead workers leave behind. Every worker does this for all."""

import sqlalchemy as sa

from service import signals
from service.database import reading, writing
from service.jobs import queue
from service.jobs.tables import JobRow, Status
from service.worker.attempts import interrupt
from service.worker.tables import WorkerRow


def take_over() -> None:
    """Queue again the jobs of forgotten workers, and make the queue agree with the jobs' own rows."""
    # What is held is read before who is alive, so that a worker that starts in between is not robbed.
    entries = queue.entries()
    with writing(durable=False) as session:
        running = sa.select(JobRow).where(JobRow.status == Status.RUNNING).with_for_update(skip_locked=True)
        jobs, workers = session.scalars(running).all(), set(session.scalars(sa.select(WorkerRow.id)))
        for job in jobs:
            if job.worker_id not in workers:
                interrupt(session, job, "its worker died or stopped answering")
                signals.send(session, signals.Signal.JOB_QUEUED)
    in_queue = queue.tidy(entries, workers)
    with reading() as session:
        queued = sa.select(JobRow.id).where(JobRow.status == Status.QUEUED).order_by(JobRow.created_at)
        missing = [job_id for job_id in session.scalars(queued) if job_id not in in_queue]
    for job_id in missing:
        with writing(durable=False) as session:
            queue.enqueue(session, job_id)
