"""What a training process does: it stays warm, and trains and stores one job at a time."""

import ctypes
import gc
import logging
import threading
import time
from multiprocessing.connection import Connection

import engine
from service import logs
from service.database import patiently
from service.errors import ApiError
from service.training import JobRequest, run, save
from service.worker.attempts import Attempt, Claim

log = logging.getLogger(__name__)

_REPORT_SECONDS = 0.05


class _Progress:
    """Passes progress on to the worker, now and then, and never backwards. Any thread may call it."""

    def __init__(self, worker: Connection) -> None:
        self._worker, self._lock = worker, threading.Lock()
        self._stage, self._fraction, self._due = "", 0.0, 0.0

    def __call__(self, stage: str, fraction: float) -> None:
        with self._lock:
            self._fraction = min(max(self._fraction, float(fraction)), 1.0)
            if stage != self._stage or time.monotonic() > self._due:
                self._stage, self._due = stage, time.monotonic() + _REPORT_SECONDS
                self._worker.send((stage, self._fraction))


def _train(attempt: Attempt, claim: Claim, progress: _Progress) -> None:
    # Each thread holds a tree, so a job that ran out of memory may fit with fewer. The model is the same.
    threads = max(engine.cores() // 4 ** (claim.number - 1), 1)
    log.info("Training began", extra={"fields": {"attempt": claim.number, "threads": threads}})
    try:
        trained = patiently(lambda: run(JobRequest.model_validate(claim.params), threads, progress))
        patiently(lambda: attempt.succeed(lambda session: save(session, attempt.job_id, trained)))
        return
    except (engine.Refusal, ApiError) as refusal:
        code, detail = refusal.code, str(refusal)
    except MemoryError:
        code, detail = "out_of_memory", "The worker ran out of memory. Give it more, or use less data."
    except Exception as error:
        log.exception("Training failed")
        code, detail = "internal_error", f"Training raised {type(error).__name__}. The worker's log has more."
    patiently(lambda: attempt.fail(code, detail))


def _give_back_memory() -> None:
    """glibc keeps freed memory until it is told otherwise."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def serve(worker: Connection) -> None:
    """Receives (attempt, claim). Sends (stage, fraction) while it trains, and None whenever it is free."""
    engine.warm_up(training=True)
    gc.freeze()
    while True:
        worker.send(None)
        if not worker.poll(1):
            _give_back_memory()
        attempt, claim = worker.recv()
        logs.context.set({"job_id": attempt.job_id})
        _train(attempt, claim, _Progress(worker))
