"""Starts a worker: in this process, or in one that is started again whenever it dies.

Each process starts its child before it imports the database's libraries, so that they all load at once.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn
from uuid import uuid4

from service import logs
from service.processes import exit_with_parent, spawn
from service.settings import settings
from service.worker.trainers import Trainers

log = logging.getLogger(__name__)


def run_worker(worker_id: str | None = None) -> NoReturn:
    logs.configure()
    for shutdown in (signal.SIGINT, signal.SIGTERM):  # Until it takes jobs, it has nothing to hand back.
        signal.signal(shutdown, lambda *_: os._exit(0))
    trainers = Trainers(settings.jobs_per_worker)

    from service.worker.main import work

    work(worker_id or uuid4().hex, trainers)


def _keep_running(stopping: threading.Event) -> None:
    while not stopping.is_set():
        worker_id = uuid4().hex
        with spawn(__name__, worker_id) as worker:
            while worker.poll() is None and not stopping.wait(0.1):
                pass
            worker.terminate()
            with suppress(subprocess.TimeoutExpired):
                worker.wait(8)
            worker.kill()
        if worker.returncode != 0:
            from service.worker.heartbeats import forget

            forget(worker_id)
        # A clean exit may come of a signal to the whole group, which this process is still acting on.
        if not stopping.wait(2 if worker.returncode == 0 else 0.2):
            log.error("The worker ended with status %s. Starting another.", worker.returncode)


@contextmanager
def own_worker() -> Iterator[None]:
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_running, args=[stopping], name="worker")
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


if __name__ == "__main__":
    exit_with_parent(signal.SIGTERM)
    run_worker(sys.argv[1])
