import logging
from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy.orm import Session

from service.database import lock, new_id, reading, writing
from service.datasets.loading import get_dataset
from service.errors import ApiError, Conflict, NotFound
from service.idempotency import find_repeat, fingerprint_of
from service.jobs import queue
from service.jobs.outcomes import finish
from service.jobs.schemas import Job, JobList
from service.jobs.tables import UNFINISHED, JobRow, Status
from service.pagination import Paging, paginate
from service.settings import settings
from service.training import JobRequest, resolve

log = logging.getLogger(__name__)

_COUNT_QUEUED = sa.select(sa.func.count()).where(JobRow.status == Status.QUEUED)


class JobNotFound(NotFound):
    code = "job_not_found"


class JobFinished(Conflict):
    code = "job_finished"


class JobUnfinished(Conflict):
    code = "job_unfinished"


class QueueFull(ApiError):
    status = 429
    code = "queue_full"
    headers = (("Retry-After", "5"),)


def _find(session: Session, job_id: str, *, locked: bool = False) -> JobRow:
    if job := session.get(JobRow, job_id, with_for_update=locked or None):
        return job
    raise JobNotFound(f"There is no job {job_id!r}. GET /v1/jobs lists them.")


def _insert(session: Session, params: JobRequest, key: str | None, fingerprint: str) -> JobRow:
    """The row and its place in the queue are stored together or not at all."""
    lock(session, JobRow.__tablename__)
    for dataset_id in filter(None, (params.dataset_id, params.validation_dataset_id)):
        get_dataset(session, dataset_id)  # It may have been deleted since the request was resolved.
    if session.scalars(_COUNT_QUEUED).one() >= (limit := settings.max_queued_jobs):
        raise QueueFull(f"{limit} jobs are waiting (PRUNERY_MAX_QUEUED_JOBS). Try again later.")
    job = JobRow(
        id=new_id("job"),
        idempotency_key=key,
        fingerprint=fingerprint,
        dataset_id=params.dataset_id,
        validation_dataset_id=params.validation_dataset_id,
        params=params.model_dump(mode="json"),
    )
    session.add(job)
    queue.enqueue(session, job.id)
    return job


def submit(request: JobRequest, key: str | None) -> Job:
    fingerprint = fingerprint_of(request.model_dump(mode="json", exclude_defaults=True))
    with reading() as session:  # Resolving reads whole columns, so it must hold no lock.
        if repeat := find_repeat(session, JobRow, key, fingerprint):
            return Job.model_validate(repeat)
        params = resolve(session, request)
    with writing() as session:
        job = find_repeat(session, JobRow, key, fingerprint) or _insert(session, params, key, fingerprint)
    log.info("Job submitted", extra={"fields": {"job_id": job.id}})
    return Job.model_validate(job)


def get(job_id: str) -> Job:
    with reading() as session:
        return Job.model_validate(_find(session, job_id))


def search(paging: Paging, statuses: Collection[Status], ids: Collection[str]) -> JobList:
    by_id = [JobRow.id.in_(ids)] if ids else []
    by_status = [JobRow.status == status for status in Status if status in statuses]
    with reading() as session:
        rows, cursor = paginate(session, JobRow, paging, *by_id, any_of=by_status)
        return JobList(items=[Job.model_validate(row) for row in rows], next=cursor)


def cancel(job_id: str) -> Job:
    """From this commit on the job can store nothing. Its worker notices, and ends the training."""
    with writing() as session:
        job = _find(session, job_id, locked=True)
        if job.status in UNFINISHED:
            finish(session, job, Status.CANCELLED)
        elif job.status != Status.CANCELLED:
            raise JobFinished(f"The job has already {job.status}, so there is nothing to cancel.")
    return Job.model_validate(job)


def delete(job_id: str) -> None:
    with writing() as session:
        job = _find(session, job_id, locked=True)
        if job.status in UNFINISHED:
            raise JobUnfinished(f"The job is {job.status}. Cancel it first, or wait for it to end.")
        session.delete(job)
