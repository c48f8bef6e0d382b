"""Bytes of any size, kept in the database in chunks.

`write` stores them a chunk a transaction, so that other writers get their turn. They stay only if the
transaction that stores their owner calls `attach`; whatever a crash leaves unattached is swept away.
"""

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
    position: Mapped[int] = mapped_column(primary_key=True)
    last: Mapped[bool]
    data: Mapped[bytes]


def _cut(parts: Iterable[bytes | memoryview]) -> Iterator[memoryview]:
    for part in map(memoryview, parts):
        for start in range(0, part.nbytes, CHUNK_BYTES):
            yield part.cast("B")[start : start + CHUNK_BYTES]


def write(data: bytes | memoryview | Iterable[bytes | memoryview]) -> str:
    """Store bytes, whole or in parts, and return their id. Call it outside any `writing` block."""
    blob_id = new_id("blob")
    pieces = _cut([data] if isinstance(data, bytes | memoryview) else data)
    position, piece = 0, next(pieces, None) or memoryview(b"")
    while True:
        following = next(pieces, None)
        with writing(durable=False) as session:
            execute = session.connection().execute
            if position == 0:
                execute(sa.insert(Blob).values(id=blob_id, expires=clock() + settings.orphan_timeout))
            chunk = {"blob_id": blob_id, "position": position, "last": following is None, "data": piece}
            execute(sa.insert(Chunk), chunk)
        if following is None:
            return blob_id
        position, piece = position + 1, following


_CHUNK = sa.select(Chunk.data, Chunk.last).where(
    Chunk.blob_id == sa.bindparam("blob_id"), Chunk.position == sa.bindparam("position")
)


def chunks(blob_id: str) -> Iterator[bytes]:
    """The bytes in order, a few MB at a time. No connection is held between chunks."""
    position, last = 0, False
    while not last:
        with pool.connect() as connection:
            chunk = connection.execute(_CHUNK, {"blob_id": blob_id, "position": position}).first()
        if chunk is None:
            raise BlobGone
        position, last = position + 1, chunk.last
        yield chunk.data


def read(blob_id: str) -> bytes:
    return b"".join(chunks(blob_id))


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
    """Delete expired blobs, a few chunks a transaction, and give the space back."""
    expired = sa.select(Blob.id).where(Blob.expires < clock())
    key = Chunk.blob_id, Chunk.position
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
    if SQLITE:  # The file shrinks when the log is folded into it. PostgreSQL has autovacuum.
        with pool.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(RESTART)")
