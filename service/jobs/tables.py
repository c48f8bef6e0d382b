from datetime import datetime
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, Session, mapped_column

from service.database import Base, Json, lock
from service.errors import Conflict
from service.idempotency import Repeatable


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


class DatasetInUse(Conflict):
    code = "dataset_in_use"


class JobRow(Repeatable):
    """The truth about a job. The queue only says whose turn it is."""

    __tablename__ = "jobs"
    __table_args__ = (sa.Index(None, "status", "created_at"),)

    status: Mapped[str] = mapped_column(default=Status.QUEUED)
    stage: Mapped[str] = mapped_column(default="queued")
    fraction: Mapped[float] = mapped_column(default=0.0)
    attempts: Mapped[int] = mapped_column(default=0)
    worker_id: Mapped[str | None]
    lease: Mapped[str | None]  # new for each attempt, whose every write must show it
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    model_id: Mapped[str | None]
    error: Mapped[dict[str, str] | None] = mapped_column(Json)
    dataset_id: Mapped[str]
    validation_dataset_id: Mapped[str | None]
    params: Mapped[dict[str, Any]] = mapped_column(Json)

    @property
    def progress(self) -> dict[str, object]:
        return {"stage": self.stage, "fraction": self.fraction}


class DurationRow(Base):
    """A histogram of the running times of all jobs ever finished, deleted ones too."""

    __tablename__ = "job_durations"

    status: Mapped[str] = mapped_column(primary_key=True)
    bucket: Mapped[float] = mapped_column(primary_key=True)  # its upper bound
    jobs: Mapped[int]
    seconds: Mapped[float]


def ensure_dataset_unused(session: Session, dataset_id: str) -> None:
    """Call it in the transaction that deletes the dataset. No job is submitted until that ends."""
    lock(session, JobRow.__tablename__)
    uses = (JobRow.dataset_id == dataset_id) | (JobRow.validation_dataset_id == dataset_id)
    if job_id := session.scalar(sa.select(JobRow.id).where(JobRow.status.in_(UNFINISHED), uses).limit(1)):
        raise DatasetInUse(f"Job {job_id} still needs this dataset. Wait for it, or cancel it.")
