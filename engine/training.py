"""Runs a job: the tree, its path, and every variant, compared on the same folds."""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.choice import choose
from engine.errors import Refusal
from engine.fit import Candidates, Fit, Job, Once
from engine.model import Model
from engine.nursery import Nursery
from engine.objective import METRICS, Objective
from engine.options import Options
from engine.problem import Problem, Rows
from engine.pruning.ccp import OnPath, path_candidates
from engine.sampling import gather, shuffle
from engine.scores import Folds
from engine.threads import spread
from engine.variants import make_variant, whole_tree

Progress = Callable[[str, float], None]
Offer = Callable[[Fit, Fit], Candidates]

_SMALL = 20_000  # Cells, below which threads cost more than they save.


def train(problem: Problem, options: Options, *, threads: int = 1, progress: Progress | None = None) -> Model:
    """The result does not depend on `threads`."""
    options = options.resolve(
        classes=problem.classes, rows=len(problem.sample.y), costs=problem.costs is not None
    )
    report = progress or (lambda stage, fraction: None)
    threads = threads if problem.sample.x.size > _SMALL else 1
    report("sorting", 0.0)
    job, rows = _set_up(problem, options, threads)
    whole, methods = Fit(job, rows), options.pruning or []
    offers: list[Offer] = [path_candidates if isinstance(m, OnPath) else m.candidates for m in methods]
    scored = list(dict.fromkeys([path_candidates, *offers]))
    fold_of, numbers = _folds(problem, options, job, rows)
    sums: dict[int, tuple[dict[Offer, Floats], Floats]] = {}
    candidates: dict[Offer, Candidates] = {}
    done = itertools.count(1)

    def work(fold: int | None) -> None:
        if fold is None:
            candidates.update({offer: offer(whole, whole) for offer in scored})
        else:
            sums[fold] = _score_fold(job, rows, fold_of[rows.picked] == fold, scored, whole)
        report("cross-validating" if numbers else "pruning", 0.05 + 0.9 * next(done) / (len(numbers) + 1))

    report("growing", 0.05)
    spread(work, [None, *numbers], threads)
    weights = np.array([sums[fold][1] for fold in numbers])
    folds = {
        o: Folds(np.array([sums[n][0].pop(o) for n in numbers]), weights, problem.costs is None)
        for o in scored
        if numbers
    }
    trees = {grown: whole_tree(grown) for grown in {grown for grown, _ in candidates.values()}}
    variants = [
        make_variant(job, method, candidates[offer], trees[candidates[offer].grown], folds.get(offer))
        for method, offer in zip(methods, offers, strict=True)
    ]
    full, path = trees[whole.full()], whole.full().path()
    if folds:
        scores = folds[path_candidates].pooled()
        path = path._replace(cv_loss=scores.loss[0], cv_se=scores.se[0])
    return Model(full, path, variants, choose(options, full, path, variants), job.objective.metric)


def _set_up(problem: Problem, options: Options, threads: int) -> tuple[Job, Rows]:
    assert options.risk is not None
    rows, validation = gather(problem)
    nursery, objective = (
        Nursery(problem, rows, options, threads),
        Objective(METRICS[options.risk], problem.costs),
    )
    deal = Once(partial(shuffle, rows, problem.classes, options.seed))
    return Job(nursery, options.risk, objective, deal, options.validation_fraction, validation), rows


def _folds(problem: Problem, options: Options, job: Job, rows: Rows) -> tuple[Ints, list[int]]:
    """Each row's fold, and the folds that have rows."""
    if not options.folds:
        return np.empty(0, np.int32), []
    fold_of = job.deal().folds(options.folds, len(rows.y)) if problem.fold is None else problem.fold
    numbers = np.flatnonzero(np.bincount(fold_of[rows.picked])).tolist()
    if len(numbers) < 2:
        raise Refusal(
            "All the rows that have weight are in one fold. Set folds to 0, or add rows.", "one_fold"
        )
    return fold_of, numbers


def _score_fold(
    job: Job, rows: Rows, is_held: Flags, offers: list[Offer], whole: Fit
) -> tuple[dict[Offer, Floats], Floats]:
    """The sums of each offer's candidates on the held-out rows, and the sums of those rows' weights."""
    fit, held = Fit(job, rows.only(rows.picked[~is_held])), rows.only(rows.picked[is_held]).packed()
    sums = {}
    for offer in offers:
        grown, ladder = offer(fit, whole)
        sums[offer] = grown.climb(ladder, held)
    return sums, np.array([held.weight.sum(), (held.weight**2).sum()])
