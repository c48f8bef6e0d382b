"""One attempt at a job, and every write that it can make.

A write counts only while the job's row shows the attempt's lease. A cancel or a takeover takes the lease
away, so whatever a late or frozen process does next changes nothing. Each write is safe to repeat.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.orm import Session

from service.database import now, pool, writing
from service.jobs.outcomes import finish
from service.jobs.tables import JobRow, Status

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_REQUEUED = {"status": Status.QUEUED, "stage": "queued", "fraction": 0, "lease": None, "worker_id": None}


def _fail(session: Session, job: JobRow, code: str, detail: str) -> None:
    job.error = {"code": code, "detail": detail}
    finish(session, job, Status.FAILED)
    log.warning("Job failed", extra={"fields": {"job_id": job.id, "code": code}})


def interrupt(session: Session, job: JobRow, cause: str) -> None:
    """A running job lost its process: queue it again, unless that was its last attempt."""
    log.warning("Attempt ended: %s", cause, extra={"fields": {"job_id": job.id}})
    if job.attempts >= MAX_ATTEMPTS:
        _fail(session, job, "job_crashed", f"The job was tried {job.attempts} times. The last time, {cause}.")
    else:
        session.execute(sa.update(JobRow).where(JobRow.id == job.id).values(_REQUEUED))


class Claim(NamedTuple):
    params: dict[str, Any]
    number: int  # of the attempt, from 1


@dataclass(frozen=True)
class Attempt:
    job_id: str
    lease: str

    @property
    def _held(self) -> sa.ColumnElement[bool]:
        return (JobRow.id == self.job_id) & (JobRow.lease == self.lease)

    def _locked(self, session: Session) -> JobRow | None:
        return session.scalar(sa.select(JobRow).where(self._held).with_for_update())

    def _update(self, **values: object) -> None:
        with writing(durable=False) as session:
            session.connection().execute(sa.update(JobRow).where(self._held).values(values))

    def begin(self, worker_id: str) -> Claim | None:
        """None if the job is not waiting to be run."""
        start = (
            sa.update(JobRow)
            .where(JobRow.id == self.job_id, JobRow.status == Status.QUEUED)
            .values(status=Status.RUNNING, stage="starting", lease=self.lease, worker_id=worker_id)
            .values(attempts=JobRow.attempts + 1, started_at=now())
        )
        with writing(durable=False) as session:
            session.connection().execute(start)
            held = session.execute(sa.select(JobRow.params, JobRow.attempts).where(self._held)).first()
        return Claim(*held) if held else None

    def is_held(self) -> bool:
        with pool.connect() as connection:
            return connection.scalar(sa.select(JobRow.id).where(self._held)) is not None

    def report(self, stage: str, fraction: float) -> None:
        self._update(stage=stage, fraction=fraction)

    def hand_back(self) -> None:
        """The worker is shutting down, which is not held against the job."""
        self._update(**_REQUEUED, attempts=JobRow.attempts - 1)

    def interrupt(self, cause: str) -> None:
        with writing() as session:
            if job := self._locked(session):
                interrupt(session, job, cause)

    def fail(self, code: str, detail: str) -> None:
        with writing() as session:
            if job := self._locked(session):
                _fail(session, job, code, detail)

    def succeed(self, save_model: Callable[[Session], str]) -> None:
        """The model and the job's end are one transaction, which is why a job has at most one model."""
        with writing() as session:
            if not (job := self._locked(session)):
                log.info("The job is no longer ours, so its model is dropped")
                return
            job.model_id, job.fraction = save_model(session), 1.0
            finish(session, job, Status.SUCCEEDED)
        log.info("Job succeeded", extra={"fields": {"model_id": job.model_id}})
