"""Wake-ups between processes, through the database. They only save time: a lost one costs a second."""

import logging
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, Session, mapped_column

from service.database import SQLITE, Base, cause, pool

log = logging.getLogger(__name__)


class Signal(StrEnum):
    JOB_QUEUED = "prunery_job_queued"
    JOB_FINISHED = "prunery_job_finished"


class SignalRow(Base):
    """SQLite cannot notify, so there a signal raises a count that listeners watch."""

    __tablename__ = "signals"

    name: Mapped[str] = mapped_column(primary_key=True)
    sent: Mapped[int]


_SEND = sa.text(
    "INSERT INTO signals VALUES (:name, 1) ON CONFLICT (name) DO UPDATE SET sent = sent + 1"
    if SQLITE
    else "SELECT pg_notify(:name, '')"
)


def send(session: Session, signal: Signal) -> None:
    """It arrives when the transaction commits."""
    session.connection().execute(_SEND, {"name": signal.value})


def _counts(connection: Any, signal: Signal) -> Iterator[None]:
    seen, changed, due = None, 0.0, 0.0
    while True:
        sent = connection.execute("SELECT sent FROM signals WHERE name = ?", [signal.value]).fetchall()
        now = time.monotonic()
        if sent != seen:
            seen, changed, due = sent, now, now
        if now >= due:
            due = now + 1
            yield
        # Signals come in bursts, but each look takes a core from training.
        time.sleep(min(max((now - changed) / 50, 0.001), 0.005))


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
                yield from (_counts if SQLITE else _notifications)(connection, signal)
        except (sa.exc.DBAPIError, pool.dialect.loaded_dbapi.Error) as outage:
            log.warning("Cannot listen to the database: %s", cause(outage))
            time.sleep(1)
            yield
