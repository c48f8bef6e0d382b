from concurrent.futures import ThreadPoolExecutor

import numpy as np

from service.models.cache import forget_model, peek, remembered
from service.settings import settings


def third_of_the_cache():
    return np.broadcast_to(np.uint8(0), settings.model_cache_bytes // 3 - 10_000)


def test_the_least_recently_used_entry_makes_room():
    load = remembered(lambda name: third_of_the_cache())
    for name in "abcad":
        load(name)
    assert [name for name in "abcd" if peek(load, name) is not None] == ["a", "c", "d"]
    forget_model("c")
    assert peek(load, "c") is None


def test_what_is_larger_than_the_cache_is_served_but_not_kept():
    load = remembered(lambda name: (third_of_the_cache(),) * 4)
    assert len(load("a")) == 4
    assert peek(load, "a") is None


def test_threads_share_one_load():
    load = remembered(lambda name: np.sort(np.random.default_rng(0).random(200_000)))
    with ThreadPoolExecutor(8) as threads:
        assert len(set(map(id, list(threads.map(load, "a" * 8))))) == 1
