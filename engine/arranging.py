"""Puts like rows next to each other, so that the rows of a deep node share cache lines in every tree."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from engine.arrays import Floats, Ints, floats
from engine.growth_options import GrowthOptions
from engine.kernel import kernel
from engine.nursery import Nursery
from engine.problem import Problem, Sample
from engine.routing import walk
from engine.sampling import gather
from engine.threads import spread
from engine.tree import Splits

FEWEST_ROWS = 200_000
"""Below this, the cache holds the rows in any order. Options have no say, since order affects rounding."""

_FEW = slice(None, None, 23)  # A prime, lest it keep step with a cycle in the table.
_PILOT = GrowthOptions(min_samples_leaf=8)


@contextmanager
def arranged(problem: Problem, threads: int) -> Iterator[tuple[Problem, Ints]]:
    """The problem in its new order, and where each row went. To spare a copy, `x` is moved and put back."""
    x, y, weight = problem.sample
    place = np.arange(len(y), dtype=np.int32)
    if len(y) < FEWEST_ROWS:
        yield problem, place
        return
    x = floats(x)
    order = leaf_order(problem, threads)
    place[order] = place.copy()
    sample = Sample(x, y[order], None if weight is None else weight[order])
    fold = None if problem.fold is None else problem.fold[order]
    _move(x, order, threads)
    try:
        yield problem._replace(sample=sample, fold=fold), place
    finally:
        _move(x, place, threads)


def leaf_order(problem: Problem, threads: int) -> Ints:
    """By leaf, in a tree grown on a few of the rows. Nodes are numbered branch by branch."""
    x, y, _ = problem.sample
    pilot = Problem(Sample(x[:, _FEW], y[_FEW]), problem.levels, classes=problem.classes)
    rows, leaf = gather(pilot)[0], np.empty(len(y), np.int32)
    _find_leaves(Nursery(pilot, rows, _PILOT, threads).grow(rows).splits, floats(x), leaf)
    return np.argsort(leaf.astype(np.min_scalar_type(leaf.max())), kind="stable").astype(np.int32)


def _move(x: Floats, order: Ints, threads: int) -> None:
    index = order.astype(np.intp)  # Or `take` would convert it for each column.
    spread(lambda column: np.copyto(column, column.take(index)), x, threads)


@kernel
def _find_leaves(splits: Splits, x: Floats, leaf: Ints) -> None:
    for row in range(len(leaf)):
        leaf[row] = walk(splits, x, row)
