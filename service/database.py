"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import json
import logging
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from service.settings import settings

log = logging.getLogger(__name__)
Result = TypeVar("Result")

SQLITE = settings.database_url.startswith("sqlite")

# The database is away or busy, and the same call may work later.
OUTAGES = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.InternalError, sa.exc.TimeoutError)


class Text(sa.TypeDecorator[str]):
    """Text without NUL or lone surrogates, which one database or the other refuses."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}").encode(errors="replace").decode()


class Json(sa.TypeDecorator[Any]):
    """JSON kept as text, so that NUL, NaN and the order of keys come back intact."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else json.dumps(value, separators=(",", ":"))

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else json.loads(value)


class Time(sa.TypeDecorator[datetime]):
    """A moment, stored and returned in UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=None) - (value.utcoffset() or UTC.utcoffset(None))

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    """`Mapped[str]`, `[int]`, `[float]` and `[datetime]` get safe types; JSON is `mapped_column(Json)`."""

    metadata = sa.MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {str: Text, int: sa.BigInteger, float: sa.Double, datetime: Time}  # noqa: RUF012


def now() -> datetime:
    return datetime.now(UTC)


def new_id(kind: str) -> str:
    """Such as `job_0f3a...`: the kind, an underscore and 24 hexadecimal digits."""
    return f"{kind}_{secrets.token_hex(12)}"


class Resource(Base):
    """A row that clients address by id and list newest first."""

    __abstract__ = True

    id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    created_at: Mapped[datetime] = mapped_column(default=now, index=True, sort_order=-1)


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    """A commit folds the log into the file only past 256 MiB. Until then `_fold_log` does, unawaited."""
    for pragma in (
        "foreign_keys=ON",
        "synchronous=NORMAL",
        "journal_size_limit=0",
        "wal_autocheckpoint=16384",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _configure_postgresql(connection: Any, _: object) -> None:
    """The server ends the transaction of a process that froze or was cut off, and so frees its locks."""
    connection.execute(f"SET idle_in_transaction_session_timeout = {settings.worker_timeout * 1000:.0f}")
    connection.commit()


def _create_pool() -> sa.Engine:
    url = sa.make_url(settings.database_url)
    # Thread pools bound the connections. A bound here could deadlock a read made inside another.
    shared: dict[str, Any] = {"pool_size": 8, "max_overflow": -1, "hide_parameters": True}
    if SQLITE:
        sqlite = sa.create_engine(url, connect_args={"timeout": 30, "isolation_level": "IMMEDIATE"}, **shared)
        sa.event.listen(sqlite, "connect", _configure_sqlite)
        return sqlite
    patience = {"connect_timeout": "3", "keepalives_idle": "5", "tcp_user_timeout": "10000"}
    url = url.set(drivername="postgresql+psycopg", query={**patience, **url.query})
    postgresql = sa.create_engine(url, pool_pre_ping=True, **shared)
    sa.event.listen(postgresql, "connect", _configure_postgresql)
    return postgresql


pool = _create_pool()
_outside_transactions = pool if SQLITE else pool.execution_options(isolation_level="AUTOCOMMIT")
_written = threading.Event()


def _fold_log() -> None:
    """Copies SQLite's log into its file soon after a write. That is also when the file shrinks."""
    while _written.wait():
        time.sleep(1)
        _written.clear()
        with suppress(*OUTAGES), pool.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")


if SQLITE:
    threading.Thread(target=_fold_log, name="log", daemon=True).start()


def reading() -> Session:
    """Use as `with reading() as session`. Loaded rows stay readable after the block."""
    return Session(_outside_transactions)


@contextmanager
def writing(*, durable: bool = True) -> Iterator[Session]:
    """One transaction, committed when the block ends. Keep it short, and never open one inside another:
    SQLite has one writer. Without `durable` it does not wait for the disk, and a crash of the database's
    machine or server may undo it.
    """
    with Session(pool, expire_on_commit=False) as session, session.begin():
        execute = session.connection().exec_driver_sql
        if SQLITE:
            execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
            execute("BEGIN IMMEDIATE")
        elif not durable:
            execute("SET LOCAL synchronous_commit = off")
        yield session
    _written.set()
    for action in session.info.get("after_commit", ()):
        action()


def after_commit(session: Session, action: Callable[[], object]) -> None:
    """Run `action` once the `writing` block has committed."""
    session.info.setdefault("after_commit", []).append(action)


def lock(session: Session, name: str) -> None:
    """Make `writing` blocks that lock the same name take turns, as on SQLite they all do."""
    if not SQLITE:
        session.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtextextended(name, 0))))


def clock() -> sa.ColumnElement[float]:
    """Seconds since 1970 by the database's clock, the only one that all machines share."""
    seconds = "(julianday('now') - 2440587.5) * 86400" if SQLITE else "date_part('epoch', clock_timestamp())"
    return sa.literal_column(f"({seconds})", sa.Double)


def cause(outage: Exception) -> str:
    """The driver's own first line, which quotes no statement and no value."""
    return str(getattr(outage, "orig", outage)).partition("\n")[0]


def patiently(action: Callable[[], Result], seconds: float = float("inf")) -> Result:
    """Repeat an action until the database is back, or the time is up. It must be safe to repeat."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return action()
        except OUTAGES as outage:
            if time.monotonic() > deadline:
                raise
            log.warning("Waiting for the database: %s", cause(outage))
            time.sleep(1)
