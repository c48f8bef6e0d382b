"""Brings a database to the schema that this version declares."""

import fcntl
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from service.database import SQLITE, cause, patiently, pool, writing
from service.jobs import queue


def alembic_config(connection: sa.Connection, *, compare: bool = False) -> Config:
    config = Config(attributes={"connection": connection, "compare": compare})
    config.set_main_option("script_location", "migrations:.")
    return config


@contextmanager
def _sqlite_turn() -> Iterator[None]:
    """Changing the journal mode fails at once, instead of waiting, when another process does too."""
    with Path(f"{pool.url.database}-lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        with pool.connect() as connection:  # These last, but the first two count only in an empty file.
            for pragma in ("page_size=16384", "auto_vacuum=FULL", "journal_mode=WAL"):
                connection.exec_driver_sql(f"PRAGMA {pragma}")
        yield


@contextmanager
def _postgresql_turn() -> Iterator[None]:
    """The queue builds indexes concurrently, which would wait for a lock's transaction, or a waiter's."""
    with pool.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.detach()  # It then really closes, and the lock goes with it.
        while not connection.scalar(sa.text("SELECT pg_try_advisory_lock(hashtext('prunery migrations'))")):
            time.sleep(0.05)
        yield


def _upgrade() -> None:
    """Processes that start together take turns."""
    with _sqlite_turn() if SQLITE else _postgresql_turn():
        with writing() as session:
            if not SQLITE:
                session.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            command.upgrade(alembic_config(session.connection()), "head")
        queue.migrate()


def migrate(patience: float = 0) -> None:
    """Wait this many seconds for the database. Exit with a message if it cannot be migrated."""
    try:
        patiently(_upgrade, patience)
    except CommandError as error:
        sys.exit(f"The database was migrated by a newer version of Prunery. Upgrade this one too. ({error})")
    except (sa.exc.DBAPIError, OSError) as error:
        sys.exit(f"Cannot use the database in PRUNERY_DATABASE_URL: {cause(error)}")
