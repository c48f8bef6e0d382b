"""Compiles the kernels, or loads them, before a user has to wait for it."""

import fcntl
import logging
import time

import numpy as np

from engine.arranging import leaf_order
from engine.kernel import CACHE
from engine.ladder import path_losses
from engine.options import Options
from engine.path import path_of
from engine.prediction import decide, predict
from engine.problem import Problem, Sample
from engine.shape import depths
from engine.sizes import at_size
from engine.training import train
from engine.tree import Splits, Tree

log = logging.getLogger(__name__)


def warm_up(training: bool) -> None:
    """Runs each kernel once: those that training needs, or else those that serving needs."""
    name, exercise = ("training", _train) if training else ("serving", _serve)
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # One process compiles, and the others then load what it made.
        done, started = CACHE / f"{name}.done", time.monotonic()
        if compiling := not done.exists():
            log.info("Compiling the %s kernels. This happens once.", name)
        exercise()
        if compiling:
            done.touch()
            log.info("Compiled the %s kernels in %.0f s.", name, time.monotonic() - started)


def _train() -> None:
    x = np.random.default_rng(0).random((2, 40))
    y = ((x[0] > 0.5) != (x[1] > 0.5)).astype(np.float64)
    problem = Problem(Sample(x, y), np.zeros(2, np.int32), classes=2)
    leaf_order(problem, 1)
    at_size(train(problem, Options(folds=2, lookahead=True)).full, 3)
    at_size(_four_leaves(), 3)


def _serve() -> None:
    tree, sample = _four_leaves(), Sample(np.zeros((1, 2)), np.zeros(2))
    decide(predict(at_size(tree, 3), sample.x).value, None)
    path_losses(tree, path_of(tree.splits, tree.risk, tree.alpha), sample, "mse", None)
    depths(tree.splits)


def _four_leaves() -> Tree:
    """A tree whose path skips three leaves."""
    first, children = np.array([[1, 3, 5, 0, 0, 0, 0], [2, 2, 2, 0, 0, 0, 0]], np.int32)
    ints, floats = np.zeros(7, np.int32), np.zeros(7)
    splits = Splits(first, children, ints, floats, ints, ints, floats, ints, ints, ints, ints)
    risk, alpha = np.array([[4, 1, 1, 0, 0, 0, 0], [2, 1, 1, 0, 0, 0, 0]], np.float64)
    return Tree(
        splits, np.arange(7, dtype=np.int32), floats + 1, np.zeros((7, 0)), np.zeros((7, 1)), risk, alpha
    )
