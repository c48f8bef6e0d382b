"""What every benchmark needs: a real service, a clock, a memory gauge and a table of results."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.harness import Server

MB = 1e6


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="prunery-benchmark-") as folder:
        yield Path(folder)


@contextmanager
def service(*arguments: object, **settings: object) -> Iterator[Server]:
    """`with service("--processes", 2, api_keys="k") as server`: `prunery serve` on an empty database."""
    with scratch() as folder, Server(folder, *arguments, **settings) as server:
        yield server


def seconds(action: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs: whatever else the machine does can only add time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def resident(processes: Iterable[psutil.Process]) -> int:
    """Bytes of memory that these processes hold now. Shared pages count once for each."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


@dataclass
class Peak:
    bytes: int


@contextmanager
def peak_memory(processes: Sequence[psutil.Process]) -> Iterator[Peak]:
    """The most that they hold together during the block. See `Server.family` and `Server.worker_family`."""
    peak, done = Peak(resident(processes)), threading.Event()

    def sample() -> None:
        while not done.wait(0.01):
            peak.bytes = max(peak.bytes, resident(processes))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peak
    finally:
        done.set()
        sampler.join()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else "" if value is None else str(value)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, with floats to three figures."""
    lines = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(f"\n## {title}\n")
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|", flush=True)
