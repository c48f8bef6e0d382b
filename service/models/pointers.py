"""What `{model}` stands for. This is the only thing about a model that can change."""

import asyncio
import math
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

import sqlalchemy as sa

from service.aliases.tables import AliasRow
from service.database import OUTAGES, pool
from service.models.cache import forget, peek, remembered
from service.models.errors import ModelNotFound
from service.models.tables import ModelRow

REFRESH_AFTER = 0.3
TRUST_FOR = 0.8
"""Seconds. In between, predictions go on while the pointer is read again behind them."""

PATIENCE = 1.0
"""Seconds that predictions wait for a silent database before they go on with the pointer that they have."""


class Pointer(NamedTuple):
    model_id: str
    subtree: str
    reason: str
    alias: str | None = None


def locate(name: str) -> Pointer:
    """Where a model's id or an alias points now."""
    pinned = sa.select(AliasRow.model_id, AliasRow.subtree, AliasRow.version).where(AliasRow.id == name)
    with pool.connect() as connection:
        if chosen := connection.scalar(sa.select(ModelRow.chosen).where(ModelRow.id == name)):
            return Pointer(name, chosen["subtree"], chosen["reason"])
        if alias := connection.execute(pinned).first():
            return Pointer(
                alias.model_id, alias.subtree, f"Pinned by version {alias.version} of {name}.", name
            )
    raise ModelNotFound(name)


@dataclass
class _Watch:
    """The last pointer read for one name. Only the event loop touches it."""

    name: str
    pointer: Pointer | None = None
    read_at: float = -math.inf
    failed_at: float = -math.inf
    wait_until: float = -math.inf
    reading: asyncio.Task[Exception | None] | None = None

    def refresh(self, now: float) -> asyncio.Task[Exception | None]:
        if self.reading is None:
            self.wait_until = now if now - self.failed_at < TRUST_FOR else now + PATIENCE
            self.reading = asyncio.create_task(self._read(now))
        return self.reading

    async def _read(self, now: float) -> Exception | None:
        """Returns its error, since nobody may be waiting for it."""
        try:
            self.pointer, self.read_at = await asyncio.to_thread(locate, self.name), now
        except OUTAGES as outage:
            self.read_at = self.failed_at = monotonic()
            return outage
        except ModelNotFound as gone:
            self.pointer = None
            invalidate(self.name)
            return gone
        finally:
            self.reading = None
        return None


@remembered
def _watch(name: str) -> _Watch:
    return _Watch(name)


async def locate_recent(name: str) -> Pointer:
    """Where the name pointed less than a second ago or, during an outage, when the database last answered."""
    watch, now = peek(_watch, name) or _watch(name), monotonic()
    if watch.pointer is None:
        if failure := await asyncio.shield(watch.refresh(now)):
            raise failure
    elif now - watch.read_at > REFRESH_AFTER:
        reading = watch.refresh(now)
        if now - watch.read_at > TRUST_FOR and now < watch.wait_until:
            await asyncio.wait([reading], timeout=watch.wait_until - now)
    if watch.pointer is None:
        raise ModelNotFound(name)
    return watch.pointer


def invalidate(name: str) -> None:
    """Make a change take effect at once in this process. A read in progress is left talking to nobody."""
    forget(_watch, name)
