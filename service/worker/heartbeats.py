"""Which workers are alive."""

from contextlib import suppress

import sqlalchemy as sa
from sqlalchemy.orm import Session

from service.database import clock, writing
from service.settings import settings
from service.worker.tables import WorkerRow

_ALIVE = WorkerRow.seen > clock() - settings.worker_timeout


def count_workers(session: Session) -> int:
    return session.scalars(sa.select(sa.func.count()).where(_ALIVE)).one()


def beat(worker_id: str) -> None:
    with writing(durable=False) as session:
        session.merge(WorkerRow(id=worker_id, seen=clock()))


def forget(worker_id: str) -> None:
    """The worker is known to have ended, so nobody need wait for its silence, unless this fails."""
    with suppress(sa.exc.SQLAlchemyError), writing() as session:
        session.execute(sa.delete(WorkerRow).where(WorkerRow.id == worker_id))


def forget_silent_workers() -> None:
    with writing(durable=False) as session:
        session.execute(sa.delete(WorkerRow).where(~_ALIVE))
