"""What this process keeps in memory about models, held to PRUNERY_MODEL_CACHE_BYTES."""

import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from cachetools import LRUCache, cached

from service.settings import settings

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

OVERHEAD = 1000
"""Bytes counted for each object, beyond those that it reports as `nbytes`."""


def footprint(value: object) -> int:
    parts = sum(map(footprint, value)) if isinstance(value, tuple) else getattr(value, "nbytes", 0)
    return OVERHEAD + parts


_entries: LRUCache[tuple[object, ...], Any] = LRUCache(settings.model_cache_bytes, footprint)
_lock = threading.Lock()
_turn = threading.Condition(_lock)


def remembered(load: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Keep the results of a function whose first argument is a model's id or an alias.

    Threads that want the same missing entry wait for one load.
    """
    wrapper = cached(_entries, key=lambda *arguments: (load, *arguments), lock=_lock, condition=_turn)(load)
    return cast("Callable[Arguments, Value]", wrapper)


def peek(function: Callable[..., Value], *arguments: object) -> Value | None:
    """What a remembered function would return, if it can do so without loading anything."""
    with _lock:
        return cast("Value | None", _entries.get((function.__wrapped__, *arguments)))  # type: ignore[attr-defined]


def forget(function: Callable[..., object], *arguments: object) -> None:
    with _lock:
        _entries.pop((function.__wrapped__, *arguments), None)  # type: ignore[attr-defined]


def forget_model(model_id: str) -> None:
    with _lock:
        for key in [key for key in _entries if key[1] == model_id]:
            del _entries[key]
