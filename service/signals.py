"""Wake-ups between processes, through the database. They only save time: a lost one costs a second."""

import logging
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session

from service.database import SQLITE, cause, pool

log = logging.getLogger(__name__)

_SQLITE_POLL_SECONDS = 0.002


class Signal(StrEnum):
    JOB_QUEUED = "prunery_job_queued"
    JOB_FINISHED = "prunery_job_finished"


def send(session: Session, signal: Signal) -> None:
    """It arrives when the transaction commits. On SQLite every commit counts as every signal."""
    if not SQLITE:
        session.execute(sa.select(sa.func.pg_notify(signal.value, "")))


def _commits(connection: Any) -> Iterator[None]:
    seen, deadline = None, 0.0
    while True:
        version = connection.execute("PRAGMA data_version").fetchall()
        if version != seen or time.monotonic() > deadline:
            seen, deadline = version, time.monotonic() + 1
            yield
        time.sleep(_SQLITE_POLL_SECONDS)


def _notifications(connection: Any, signal: Signal) -> Iterator[None]:
    connection.autocommit = True
    connection.execute(f"LISTEN {signal}")
    while True:
        yield
        list(connection.notifies(timeout=1, stop_after=1))


def listen(signal: Signal) -> Generator[None, None, None]:
    """Yield once listening has begun, then after each signal, and at least once a second. Outages pass."""
    while True:
        try:
            with closing(pool.raw_connection()) as pooled:
                connection = pooled.driver_connection
                pooled.detach()
                yield from _commits(connection) if SQLITE else _notifications(connection, signal)
        except (sa.exc.DBAPIError, pool.dialect.loaded_dbapi.Error) as outage:
            log.warning("Cannot listen to the database: %s", cause(outage))
            time.sleep(1)
            yield
