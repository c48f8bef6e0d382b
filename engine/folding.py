"""Runs every method on all the rows and in each fold."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.errors import Refusal
from engine.fit import Candidates, Fit
from engine.problem import Rows
from engine.scores import Folds
from engine.threads import spread_evenly

Offer = Callable[[Fit, Fit], Candidates]
"""What a method would pick from, on a fit; the second is the fit on all rows."""


class Offered(NamedTuple):
    candidates: Candidates  # on all rows
    folds: Folds | None


def run_offers(
    whole: Fit, batches: list[list[Offer]], fold: Ints, threads: int, progress: Callable[[float], None]
) -> dict[Offer, Offered]:
    """`fold` gives that of each picked row, or is empty. The offers of a batch share a fold's trees."""
    numbers = np.flatnonzero(np.bincount(fold)).tolist()
    if len(numbers) == 1:
        raise Refusal(
            "All the rows that have weight are in one fold. Set folds to 0, or add rows.", "one_fold"
        )
    candidates: dict[Offer, Candidates] = {}
    sums: dict[tuple[Offer, int], Floats] = {}
    tasks, done = list(itertools.product(batches, [None, *numbers])), itertools.count(1)

    def work(task: tuple[list[Offer], int | None]) -> None:
        offers, number = task
        if number is None:
            candidates.update({offer: offer(whole, whole) for offer in offers})
        else:
            fit, held = _hold_out(whole, fold == number)
            for offer in offers:
                grown, ladder = offer(fit, whole)
                sums[offer, number] = grown.climb(ladder, held)
        progress(next(done) / len(tasks))

    spread_evenly(work, tasks, threads)
    if not numbers:
        return {offer: Offered(found, None) for offer, found in candidates.items()}
    weight = whole.rows.weight[whole.rows.picked]
    weights = np.array([np.bincount(fold, weight), np.bincount(fold, weight**2)], np.float64).T[numbers]
    equal_costs = whole.job.objective.costs is None
    return {
        offer: Offered(found, Folds(np.array([sums.pop((offer, n)) for n in numbers]), weights, equal_costs))
        for offer, found in candidates.items()
    }


def _hold_out(whole: Fit, held: Flags) -> tuple[Fit, Rows]:
    rows = whole.rows
    return Fit(whole.job, rows.only(rows.picked[~held])), rows.only(rows.picked[held]).packed()
