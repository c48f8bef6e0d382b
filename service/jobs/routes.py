import asyncio
import hashlib
from contextlib import suppress
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Header, Query, Response

from service.access import Rights
from service.database import OUTAGES
from service.endpoints import IdempotencyKey, allow
from service.jobs import operations
from service.jobs.schemas import Job, JobList
from service.jobs.tables import UNFINISHED, Status
from service.jobs.waiting import waiters
from service.pagination import PagingQuery
from service.training import JobRequest

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

Wait = Annotated[
    float,
    Query(
        ge=0, allow_inf_nan=False, description="Hold the reply until the job ends, at most this many seconds."
    ),
]
IfNoneMatch = Annotated[str, Header(alias="If-None-Match", description="The `ETag` of the reply you have.")]

_UNCHANGED: dict[int | str, dict[str, Any]] = {304: {"description": "Unchanged since that `ETag`"}}

# However many clients poll, they take few connections and leave the other routes their threads.
_pollers = CapacityLimiter(2)
_submitters = CapacityLimiter(2)  # Submits take turns in the database anyway.


def _tagged(reply: Job | JobList, known: str = "", status: int = 200) -> Response:
    body = reply.model_dump_json().encode()
    headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()[:32]}"', "Cache-Control": "no-cache"}
    if headers["ETag"] in known or known == "*":
        return Response(status_code=304, headers=headers)
    return Response(body, status, headers, "application/json")


async def _read(job_id: str) -> Job:
    return await to_thread.run_sync(operations.get, job_id, limiter=_pollers)


async def _read_when_finished(job_id: str, seconds: float) -> Job:
    with waiters.watching(job_id) as finished:
        job = await _read(job_id)
        if job.status not in UNFINISHED:
            return job
        with suppress(TimeoutError):
            await asyncio.wait_for(finished.wait(), seconds)
    return await _read(job_id)


@router.post("", status_code=202, response_model=Job)
async def create_job(request: JobRequest, wait: Wait = 0, key: IdempotencyKey = None) -> Response:
    """Train a model. A request that cannot work is refused here, before it is queued."""
    job = await to_thread.run_sync(operations.submit, request, key, limiter=_submitters)
    if wait:
        with suppress(*OUTAGES):  # The job is accepted, so its id must reach the client.
            job = await _read_when_finished(job.id, wait)
    response = _tagged(job, status=202)
    response.headers["Location"] = f"{router.prefix}/{job.id}"
    return response


@router.get("", response_model=JobList, responses=_UNCHANGED)
@allow(Rights.READ)
async def list_jobs(
    paging: PagingQuery,
    statuses: Annotated[list[Status], Query(alias="status", default_factory=list)],
    ids: Annotated[list[str], Query(alias="id", default_factory=list, max_length=1000)],
    known: IfNoneMatch = "",
) -> Response:
    """Jobs, newest first. Repeat `id` to poll many jobs in one call."""
    return _tagged(
        await to_thread.run_sync(operations.search, paging, statuses, ids, limiter=_pollers), known
    )


@router.get("/{id}", response_model=Job, responses=_UNCHANGED)
@allow(Rights.READ)
async def get_job(id: str, wait: Wait = 0, known: IfNoneMatch = "") -> Response:
    return _tagged(await (_read_when_finished(id, wait) if wait else _read(id)), known)


@router.post("/{id}/cancel", response_model=Job)
def cancel_job(id: str) -> Response:
    """Safe to repeat. A job that has already succeeded or failed answers 409."""
    return _tagged(operations.cancel(id))


@router.delete("/{id}", status_code=204)
def delete_job(id: str) -> None:
    """Forget a finished job. Its model stays."""
    operations.delete(id)
