"""The one way in which a job ends."""

from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from service import signals
from service.database import SQLITE, now
from service.jobs.tables import DurationRow, JobRow, Status

DURATION_BUCKETS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0, float("inf"))

_insert = (sqlite.insert if SQLITE else postgresql.insert)(DurationRow)
_COUNT_DURATION = _insert.on_conflict_do_update(
    index_elements=[DurationRow.status, DurationRow.bucket],
    set_={"jobs": DurationRow.jobs + 1, "seconds": DurationRow.seconds + _insert.excluded.seconds},
)


def finish(session: Session, job: JobRow, status: Status) -> None:
    """The caller has locked the job's row and seen that it is unfinished."""
    job.status, job.stage, job.finished_at, job.lease = status, status, now(), None
    if job.started_at:
        seconds = max((job.finished_at - job.started_at).total_seconds(), 0)
        bucket = next(bound for bound in DURATION_BUCKETS if seconds <= bound)
        duration = {"status": status, "bucket": bucket, "jobs": 1, "seconds": seconds}
        session.connection().execute(_COUNT_DURATION, duration)
    signals.send(session, signals.Signal.JOB_FINISHED)
