from datetime import datetime

from pydantic import Field

from service.jobs.tables import Status
from service.pagination import Page
from service.schemas import Reply
from service.training import JobRequest


class Progress(Reply):
    stage: str = Field(examples=["growing"])
    fraction: float = Field(ge=0, le=1)
    """Of the whole job. It never falls within an attempt."""


class JobError(Reply):
    code: str = Field(examples=["job_timeout"])
    detail: str


class Job(Reply):
    id: str = Field(examples=["job_5c1e0b7d92a44f6e8d3b0a17"])
    status: Status
    progress: Progress
    attempts: int
    """More than 1 when a process died while it ran the job."""
    model_id: str | None
    error: JobError | None
    params: JobRequest
    """The request, with every default filled in."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class JobList(Page[Job]):
    pass
