"""Long polls. One thread and one query watch the jobs of all who wait in this process."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import sqlalchemy as sa

from service import signals
from service.database import OUTAGES, pool
from service.jobs.tables import UNFINISHED, JobRow

_LINGER_SECONDS = 5  # how long the thread keeps listening for nobody
_UNFINISHED = sa.select(JobRow.id).where(JobRow.status.in_(UNFINISHED))


class Waiters:
    def __init__(self) -> None:
        self._jobs: dict[asyncio.Event, str] = {}
        self._wanted = threading.Event()
        self._closed = False

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        threading.Thread(target=self._watch, name="waiters", daemon=True).start()

    def close(self) -> None:
        """Answer everyone now, so that no long poll holds up a shutdown."""
        self._closed = True
        for event in list(self._jobs):
            self._loop.call_soon_threadsafe(event.set)

    @contextmanager
    def watching(self, job_id: str) -> Iterator[asyncio.Event]:
        """The event is set if the job ends from now on, so look at the job only inside the block."""
        event = asyncio.Event()
        self._jobs[event] = job_id
        self._wanted.set()
        if self._closed:
            event.set()
        try:
            yield event
        finally:
            del self._jobs[event]

    def _watch(self) -> None:
        while self._wanted.wait():
            with closing(signals.listen(signals.Signal.JOB_FINISHED)) as changes:
                last_wanted = time.monotonic()
                for _ in changes:
                    self._wanted.clear()
                    if waiting := self._jobs.copy():
                        last_wanted = time.monotonic()
                        self._release(waiting)
                    elif time.monotonic() > last_wanted + _LINGER_SECONDS:
                        break

    def _release(self, waiting: dict[asyncio.Event, str]) -> None:
        with suppress(*OUTAGES), pool.connect() as connection:
            unfinished = set(connection.scalars(_UNFINISHED))
            for event, job_id in waiting.items():
                if job_id not in unfinished:
                    self._loop.call_soon_threadsafe(event.set)


waiters = Waiters()
