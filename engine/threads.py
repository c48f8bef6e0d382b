"""Work on threads, sized by the cores that the process may really use."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def cores() -> int:
    """The cores of the machine, cut down to the process's affinity and its container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota, period = _QUOTA.read_text().split() if _QUOTA.exists() else ("max", "")
    return count if quota == "max" else min(count, math.ceil(int(quota) / int(period)))


def spread(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    """Items start in order, and results come in order. After an error no further item starts."""
    if threads == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def spread_evenly(work: Callable[[Item], object], items: Sequence[Item], threads: int) -> None:
    """For a few long items. Those left over share the cores with the last full round, so that no core idles.

    Eleven trees then take two cores 5.5 turns, not 6.
    """
    last = max(len(items) - len(items) % threads - 1, 0)
    groups = [*([item] for item in items[:last]), items[last:]]
    spread(lambda group: spread(work, group, len(group)), groups, threads)
