"""Spreads work over the cores without getting far ahead of whoever takes the results."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from engine import cores

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # each holds an item and its result


def in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    threads = min(cores(), MOST_THREADS)
    ahead = deque[Future[Result]]()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > threads:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
