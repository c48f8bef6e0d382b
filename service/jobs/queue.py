"""The durable queue, and all that the service knows of DBOS. Each job is one workflow under its own id."""

import threading
import time
from collections.abc import Callable, Collection
from functools import cache

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, WorkflowStatus
from sqlalchemy.orm import Session

from service import signals
from service.database import pool
from service.settings import settings

_NAME = "prunery"  # of the application, its queue and its workflow
_VERSION = "1"  # DBOS runs only workflows of its own version, so raising this strands queued jobs.


def _url() -> str:
    return pool.url.render_as_string(hide_password=False)


def migrate() -> None:
    DBOS.migrate(_url())


@cache
def _client() -> DBOSClient:
    return DBOSClient(
        system_database_engine=pool,
        serializer=DBOSPortableJSONSerializer(),
        application_name=_NAME,
        lazy=True,
        retry_connection_errors=False,
    )


def enqueue(session: Session, job_id: str) -> None:
    """Part of the caller's transaction. A job that is in the queue already keeps its place."""
    _client().enqueue_in_transaction(
        session,
        {"queue_name": _NAME, "workflow_name": _NAME, "workflow_id": job_id, "app_version": _VERSION},
        job_id,
    )
    signals.send(session, signals.Signal.JOB_QUEUED)


def wake() -> None:
    DBOS.wake_queue(_NAME)


def _wake_when_slot_is_free() -> None:
    """DBOS frees a slot a moment after its workflow returns, and tells nobody."""
    for pause in (0.003, 0.015, 0.1):
        time.sleep(pause)
        wake()


def consume(worker_id: str, run_job: Callable[[str], None]) -> None:
    """From now on, call `run_job` on other threads for as many jobs at a time as the settings allow."""

    @DBOS.workflow(name=_NAME, max_recovery_attempts=None)  # A job counts its own attempts.
    def workflow(job_id: str) -> None:
        run_job(job_id)
        threading.Thread(target=_wake_when_slot_is_free, daemon=True).start()

    DBOS(
        config={
            "name": _NAME,
            "application_version": _VERSION,
            "executor_id": worker_id,
            "system_database_url": _url(),
            "system_database_engine": pool,
            "serializer": DBOSPortableJSONSerializer(),
            "run_migrations": False,
            "use_listen_notify": False,
            "log_level": "WARNING",
        }
    )
    _client().register_queue(_NAME, worker_concurrency=settings.jobs_per_worker, on_conflict="always_update")
    DBOS.launch()


def entries() -> list[WorkflowStatus]:
    return _client().list_workflows(load_input=False, load_output=False)


def tidy(found: list[WorkflowStatus], live_workers: Collection[str]) -> set[str]:
    """Drop finished entries and free those that dead workers held. Returns the ids of the jobs left."""
    waiting = {entry.workflow_id for entry in found if entry.status in ("ENQUEUED", "PENDING")}
    if finished := [entry.workflow_id for entry in found if entry.workflow_id not in waiting]:
        _client().delete_workflows(finished)
    holders = {entry.executor_id for entry in found if entry.status == "PENDING" and entry.executor_id}
    if dead := holders.difference(live_workers):
        DBOS.recover_workflows(list(dead))
        wake()
    return waiting
