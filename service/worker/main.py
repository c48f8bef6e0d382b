"""A worker's life, from its start to a clean shutdown."""

import gc
import logging
import os
import signal
import threading
import time
from typing import NoReturn

from migrations import migrate
from service import blobs, signals
from service.database import OUTAGES, cause, patiently
from service.jobs import queue
from service.settings import settings
from service.worker import heartbeats, takeover
from service.worker.runner import Runner
from service.worker.trainers import Trainers

log = logging.getLogger(__name__)


def _wake_on_submit(runner: Runner) -> None:
    for _ in signals.listen(signals.Signal.JOB_QUEUED):
        runner.wait_until_idle(0.05)  # An idle worker gets the first pick.
        queue.wake()


def _sweep() -> None:
    while True:
        patiently(blobs.sweep)
        time.sleep(min(settings.orphan_timeout, 60))


def _keep_watch(worker_id: str, stopping: threading.Event) -> None:
    """After an outage or a pause everyone looks dead, so judge others only after a full timeout without."""
    timeout = settings.worker_timeout
    steady_since = last_beat = time.monotonic()
    while not stopping.is_set():
        try:
            heartbeats.beat(worker_id)
            if time.monotonic() - last_beat > timeout / 2:
                steady_since = time.monotonic()
            last_beat = time.monotonic()
            if last_beat - steady_since > timeout:
                heartbeats.forget_silent_workers()
            takeover.take_over()
        except OUTAGES as outage:
            log.warning("No heartbeat: %s", cause(outage))
            steady_since = time.monotonic()
        stopping.wait(min(timeout / 5, 2))


def _leave(worker_id: str, runner: Runner) -> NoReturn:
    runner.wait_until_idle(5)  # Its jobs are handed back.
    heartbeats.forget(worker_id)
    log.info("Worker stopped")
    os._exit(0)  # Whatever other threads are doing is safe to cut short, and trainers exit with us.


def work(worker_id: str, trainers: Trainers) -> NoReturn:
    migrate(patience=float("inf"))
    trainers.ready.wait()  # Until then, jobs are better left to warm workers.
    stopping = threading.Event()
    runner = Runner(worker_id, trainers, stopping)
    patiently(lambda: heartbeats.beat(worker_id))
    for shutdown in (signal.SIGINT, signal.SIGTERM):
        signal.signal(shutdown, lambda *_: threading.Thread(target=stopping.set).start())
    queue.consume(worker_id, runner.run)
    gc.freeze()
    threading.Thread(target=_wake_on_submit, args=[runner], daemon=True).start()
    threading.Thread(target=_sweep, daemon=True).start()
    log.info("Worker ready", extra={"fields": {"worker_id": worker_id}})
    _keep_watch(worker_id, stopping)
    _leave(worker_id, runner)
