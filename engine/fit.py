"""The trees that all pruning methods share, on one set of training rows: a fold's, or all."""

import threading
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.ladder import Ladder, climb
from engine.nursery import Nursery
from engine.objective import Objective, Risk, risks
from engine.path import Path, cut_alphas, path_of
from engine.problem import Rows
from engine.sampling import Deal
from engine.shape import minima_from_root
from engine.tally import Fitted

T = TypeVar("T")

FULL = "full"
SET_ASIDE = "validation_split"


class Once(Generic[T]):
    """A value that is made when it is first asked for. Other threads that ask meanwhile wait for it."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make, self._lock = make, threading.Lock()
        self._made: list[T] = []

    def __call__(self) -> T:
        with self._lock:
            if not self._made:
                self._made.append(self._make())
        return self._made[0]


class Job(NamedTuple):
    """What is the same in every fold."""

    nursery: Nursery
    risk: Risk
    objective: Objective
    deal: Once[Deal]
    validation_fraction: float
    validation: Ints | None  # the rows of a validation dataset


class Grown:
    """A tree that a method prunes. One without a name was reshaped by a method, and takes its variant's."""

    def __init__(self, fitted: Fitted, rows: Rows, job: Job, name: str | None = None) -> None:
        self.fitted, self.rows, self.name, self.objective = fitted, rows, name, job.objective
        self.values = Once(fitted.values)
        self.risk = risk = Once(lambda: risks(fitted, job.risk, job.objective.costs))
        self.alpha = alpha = Once(lambda: cut_alphas(fitted.splits, risk()))
        self.path: Once[Path] = Once(lambda: path_of(fitted.splits, risk(), alpha()))

    def climb(self, ladder: Ladder, rows: Rows) -> Floats:
        return climb(self.fitted.splits, self.values(), self.fitted.weight, ladder, rows, self.objective)

    def keeping(self, split: Flags) -> "Candidates":
        """The one pruning in which the flagged nodes stay split, as far as the root reaches them."""
        return Candidates(
            self, Ladder(minima_from_root(self.fitted.splits, split.astype(np.float64)), np.zeros(1))
        )


class Candidates(NamedTuple):
    grown: Grown
    ladder: Ladder


class Fit:
    def __init__(self, job: Job, rows: Rows) -> None:
        self.job, self.rows = job, rows
        self.full = full = Once(lambda: Grown(job.nursery.grow(rows), rows, job, FULL))
        self.validated = Once(lambda: _with_validation(job, rows, full))
        """A tree, and validation rows that it has not seen."""


def _with_validation(job: Job, rows: Rows, full: Once[Grown]) -> tuple[Grown, Rows]:
    if job.validation is not None:
        return full(), rows.only(job.validation)
    growing, aside = map(rows.only, job.deal().set_aside(rows, job.validation_fraction))
    return Grown(job.nursery.grow(growing), growing, job, SET_ASIDE), aside
