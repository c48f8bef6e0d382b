"""Sees jobs through: hands each to a trainer, passes on its progress, and ends it when it must end."""

import logging
import secrets
import threading
import time
from contextlib import suppress
from functools import partial

from service import logs
from service.database import OUTAGES, patiently
from service.settings import settings
from service.worker.attempts import Attempt, Claim
from service.worker.trainers import Trainer, Trainers

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.2


class Runner:
    def __init__(self, worker_id: str, trainers: Trainers, stopping: threading.Event) -> None:
        self._worker_id, self._trainers, self._stopping = worker_id, trainers, stopping
        self._busy, self._change = 0, threading.Condition()

    def wait_until_idle(self, seconds: float) -> None:
        with self._change:
            self._change.wait_for(lambda: not self._busy, seconds)

    def _count(self, change: int) -> None:
        with self._change:
            self._busy += change
            self._change.notify_all()

    def run(self, job_id: str) -> None:
        """Return once the job has ended or is no longer this worker's."""
        logs.context.set({"job_id": job_id})
        crashed = True
        while crashed and not self._stopping.is_set():
            trainer = self._trainers.take()
            self._count(+1)
            try:
                crashed = self._try(Attempt(job_id, secrets.token_hex(8)), trainer)
            finally:
                self._trainers.put_back(trainer)
                self._count(-1)

    def _try(self, attempt: Attempt, trainer: Trainer) -> bool:
        """True if the attempt broke off, and the job may need another."""
        claim = None if self._stopping.is_set() else patiently(partial(attempt.begin, self._worker_id))
        if claim is None:
            return False
        try:
            self._supervise(attempt, trainer, claim)
            return False
        except (EOFError, OSError):
            cause = trainer.cause_of_death()
        except Exception as error:  # Nobody takes over from a live worker, so the job must not stay running.
            log.exception("Supervision failed")
            trainer.kill()
            cause = f"its worker raised {type(error).__name__}"
        patiently(partial(attempt.interrupt, cause))
        return True

    def _supervise(self, attempt: Attempt, trainer: Trainer, claim: Claim) -> None:
        trainer.pipe.send((attempt, claim))
        log.info("Job started", extra={"fields": {"trainer": trainer.process.pid}})
        deadline, held = time.monotonic() + settings.job_timeout, True
        while (progress := _listen(trainer)) is not None:
            # A trainer that has just finished its job also holds no lease, so it got one more tick to say so.
            if not held or self._stopping.is_set() or time.monotonic() > deadline:
                trainer.kill()
                self._abandon(attempt)
                return
            with suppress(*OUTAGES):
                held = attempt.is_held()
                if held and progress:
                    attempt.report(*progress[-1])

    def _abandon(self, attempt: Attempt) -> None:
        log.info("Training stopped")
        if self._stopping.is_set():
            patiently(attempt.hand_back)
        else:
            detail = f"The job ran past the limit of {settings.job_timeout:g} seconds (PRUNERY_JOB_TIMEOUT)."
            patiently(partial(attempt.fail, "job_timeout", detail))


def _listen(trainer: Trainer) -> list[tuple[str, float]] | None:
    """The progress that a trainer reports during one tick, or None as soon as it is free again."""
    reports, end = [], time.monotonic() + _TICK_SECONDS
    while trainer.pipe.poll(max(end - time.monotonic(), 0)):
        if (report := trainer.pipe.recv()) is None:
            return None
        reports.append(report)
    return reports
