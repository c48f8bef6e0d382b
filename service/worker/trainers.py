"""A worker's training processes. Killing one ends its job and nothing else."""

import logging
import multiprocessing
import queue
import signal
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from service import logs
from service.processes import exit_with_parent, spawn

log = logging.getLogger(__name__)


class Trainer:
    def __init__(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self.process = spawn("service.worker.trainers", str(theirs.fileno()), pass_fds=[theirs.fileno()])

    def kill(self) -> None:
        with self.process, self.pipe:
            self.process.kill()

    def cause_of_death(self) -> str:
        status = self.process.wait()
        if status == -signal.SIGKILL:
            return "its process was killed by SIGKILL, most likely for want of memory"
        if status < 0:
            return f"its process was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"its process exited with status {status}"


class Trainers:
    """Starts one process at once and more, up to the limit, when jobs overlap. A dead one is replaced."""

    def __init__(self, limit: int) -> None:
        self._idle: queue.LifoQueue[Trainer] = queue.LifoQueue()
        self._unstarted = threading.Semaphore(limit)
        self.ready = threading.Event()
        self._grow()

    def _grow(self) -> None:
        if self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._start, name="trainer", daemon=True).start()

    def _start(self) -> None:
        while True:
            trainer = Trainer()
            with suppress(EOFError, OSError):
                trainer.pipe.recv()
                break
            log.error("A trainer could not start: %s", trainer.cause_of_death())
            trainer.kill()
            time.sleep(1)
        self._idle.put(trainer)
        self.ready.set()

    def take(self) -> Trainer:
        """The first to become free, be it a new process or an old one."""
        while True:
            try:  # The job before may be just about to put its trainer back.
                trainer = self._idle.get(timeout=0.1)
            except queue.Empty:
                self._grow()
                continue
            if trainer.process.poll() is None:
                return trainer
            self.put_back(trainer)

    def put_back(self, trainer: Trainer) -> None:
        if trainer.process.poll() is None:
            self._idle.put(trainer)
        else:
            trainer.kill()
            self._unstarted.release()
            if self._idle.empty():
                self._grow()


if __name__ == "__main__":
    exit_with_parent(signal.SIGKILL)
    for shutdown in (signal.SIGINT, signal.SIGTERM):  # A whole group may get these. The worker decides.
        signal.signal(shutdown, signal.SIG_IGN)
    logs.configure()

    from service.worker.training import serve  # The worker itself never loads the engine.

    serve(Connection(int(sys.argv[1])))
