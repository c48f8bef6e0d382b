"""Brings a database to the schema that this version declares."""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy.orm import Session

from service.database import SQLITE, cause, lock, patiently, pool, writing
from service.jobs import queue


def alembic_config(connection: sa.Connection, *, compare: bool = False) -> Config:
    config = Config(attributes={"connection": connection, "compare": compare})
    config.set_main_option("script_location", "migrations:.")
    return config


@contextmanager
def _long_transaction() -> Iterator[Session]:
    with writing() as session:
        if not SQLITE:
            session.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        yield session


@contextmanager
def _turn() -> Iterator[None]:
    """Make processes that start together take turns."""
    if SQLITE:  # Changing the journal mode fails at once, instead of waiting, when another process does too.
        with Path(f"{pool.url.database}-lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
    else:
        with _long_transaction() as session:
            lock(session, "migrations")
            yield


def _upgrade() -> None:
    with _turn():
        if SQLITE:  # These last, but the first two count only before anything is written.
            with pool.connect() as connection:
                for pragma in ("page_size=16384", "auto_vacuum=FULL", "journal_mode=WAL"):
                    connection.exec_driver_sql(f"PRAGMA {pragma}")
        with _long_transaction() as session:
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
