"""Bytes of any size, kept in the database in chunks.

`write` stores them a chunk a transaction, so that other writers get their turn. They stay only if the
transaction that stores their owner calls `attach`; whatever a crash leaves unattached is swept away.
"""

import sys
from collections.abc import Collection, Iterable, Iterator

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, Session, mapped_column

from service.database import SQLITE, Base, after_commit, clock, new_id, pool, writing
from service.errors import NotFound
from service.settings import MIB, settings

CHUNK_BYTES = 4 * MIB


class BlobGone(NotFound):
    code = "data_deleted"

    def __init__(self) -> None:
        super().__init__("The stored data was deleted while it was in use.")


class Blob(Base):
    __tablename__ = "blobs"

    id: Mapped[str] = mapped_column(primary_key=True)
    owner: Mapped[str | None] = mapped_column(index=True)
    expires: Mapped[float | None] = mapped_column(index=True)  # by the database's clock; null while owned


class Chunk(Base):
    __tablename__ = "chunks"

    blob_id: Mapped[str] = mapped_column(sa.ForeignKey(Blob.id, ondelete="CASCADE"), primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)  # of its first byte in the blob
    last: Mapped[bool]
    data: Mapped[bytes]


def _cut(parts: Iterable[bytes | memoryview]) -> Iterator[memoryview]:
    for part in parts:
        view = memoryview(part)
        for start in range(0, view.nbytes, CHUNK_BYTES):
            yield view.cast("B")[start : start + CHUNK_BYTES]


def write(data: bytes | memoryview | Iterable[bytes | memoryview]) -> str:
    """Store bytes, whole or in parts, and return their id. Call it outside any `writing` block."""
    blob_id = new_id("blob")
    pieces = _cut([data] if isinstance(data, bytes | memoryview) else data)
    start, piece = 0, next(pieces, None) or memoryview(b"")
    while True:
        following = next(pieces, None)
        # PostgreSQL could crash and come back without a chunk, unnoticed. SQLite takes us down with it.
        with writing(durable=not SQLITE) as session:
            execute = session.connection().execute
            if start == 0:
                execute(sa.insert(Blob).values(id=blob_id, expires=clock() + settings.orphan_timeout))
            chunk = {"blob_id": blob_id, "start": start, "last": following is None, "data": piece}
            execute(sa.insert(Chunk), chunk)
        if following is None:
            return blob_id
        start, piece = start + len(piece), following


_CHUNK_AT = (
    sa.select(Chunk.start, Chunk.last, Chunk.data)
    .where(Chunk.blob_id == sa.bindparam("blob_id"), Chunk.start <= sa.bindparam("at"))
    .order_by(Chunk.start.desc())
    .limit(1)
)


def chunks(blob_id: str, start: int = 0, stop: int = sys.maxsize) -> Iterator[bytes]:
    """The bytes of a range in order, a few MB at a time. No connection is held between chunks."""
    while start < stop:
        with pool.connect() as connection:
            chunk = connection.execute(_CHUNK_AT, {"blob_id": blob_id, "at": start}).first()
        if chunk is None or (not chunk.last and chunk.start + len(chunk.data) <= start):
            raise BlobGone
        yield chunk.data[start - chunk.start : stop - chunk.start]
        start = stop if chunk.last else chunk.start + len(chunk.data)


def read(blob_id: str, start: int = 0, stop: int = sys.maxsize) -> bytes:
    return b"".join(chunks(blob_id, start, stop))


def attach(session: Session, owner: str, blob_ids: Collection[str]) -> None:
    """Keep these blobs until `release(session, owner)`."""
    unexpired = sa.update(Blob).where(Blob.id.in_(blob_ids), Blob.expires > clock())
    if session.connection().execute(unexpired.values(owner=owner, expires=None)).rowcount < len({*blob_ids}):
        raise BlobGone


def release(session: Session, owner: str) -> None:
    """Delete the owner's blobs once this transaction has committed."""
    session.connection().execute(sa.update(Blob).where(Blob.owner == owner).values(owner=None, expires=0))
    after_commit(session, sweep)


def discard(blob_ids: Collection[str]) -> None:
    """Delete now those of these blobs that were never attached."""
    with writing(durable=False) as session:
        unowned = sa.update(Blob).where(Blob.id.in_(blob_ids), Blob.owner.is_(None))
        session.connection().execute(unowned.values(expires=0))
    sweep()


def sweep() -> None:
    """Delete expired blobs, a few chunks a transaction."""
    expired = sa.select(Blob.id).where(Blob.expires < clock())
    key = Chunk.blob_id, Chunk.start
    some = sa.delete(Chunk).where(sa.tuple_(*key).in_(sa.select(*key).where(key[0].in_(expired)).limit(8)))
    with pool.connect() as connection:
        if connection.execute(expired.limit(1)).first() is None:
            return
    remaining = True
    while remaining:
        with writing(durable=False) as session:
            remaining = session.connection().execute(some).rowcount > 0
            if not remaining:
                session.connection().execute(sa.delete(Blob).where(Blob.expires < clock()))
