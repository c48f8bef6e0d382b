"""`Idempotency-Key`: a repeated request gets the resource that the first one made."""

import hashlib
import json
from typing import TypeVar

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, Session, mapped_column

from service.database import Resource, lock
from service.errors import Invalid


class KeyReused(Invalid):
    code = "idempotency_key_reused"


class Repeatable(Resource):
    """The key lives in the resource's own row, and so for exactly as long."""

    __abstract__ = True

    idempotency_key: Mapped[str | None] = mapped_column(unique=True)
    fingerprint: Mapped[str]


Row = TypeVar("Row", bound=Repeatable)


def fingerprint_of(*request: object) -> str:
    """A digest of everything that the request asked for, given as JSON values."""
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


def find_repeat(session: Session, table: type[Row], key: str | None, fingerprint: str) -> Row | None:
    """The row made under this key, if any. Only in the `writing` block that would insert it is None final."""
    if key is None:
        return None
    lock(session, f"{table.__tablename__} {key!a}")
    row = session.scalar(sa.select(table).where(table.idempotency_key == key))
    if row and row.fingerprint != fingerprint:
        raise KeyReused(f"This Idempotency-Key made {row.id} from a different request. Use a new key.")
    return row
