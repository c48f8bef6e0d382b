"""Runs a job: the tree, its path, and every variant, compared on the same folds."""

from collections.abc import Callable
from functools import partial

import numpy as np

from engine.arranging import arranged
from engine.arrays import Ints
from engine.choice import choose
from engine.fit import Fit, Job, Once
from engine.folding import Offer, run_offers
from engine.model import Model
from engine.nursery import Nursery
from engine.objective import METRICS, Objective
from engine.options import Options
from engine.problem import Problem
from engine.pruning.ccp import OnPath, path_candidates
from engine.pruning.method import Method
from engine.sampling import gather, shuffle
from engine.variants import make_variant, whole_tree

Progress = Callable[[str, float], None]

_SMALL = 20_000  # Cells, below which threads cost more than they save.


def train(problem: Problem, options: Options, *, threads: int = 1, progress: Progress | None = None) -> Model:
    """The result does not depend on `threads`. Nothing else may read the problem's `x` meanwhile."""
    options = options.resolve(
        classes=problem.classes, rows=len(problem.sample.y), costs=problem.costs is not None
    )
    report = progress or (lambda stage, fraction: None)
    threads = threads if problem.sample.x.size > _SMALL else 1
    report("sorting", 0.0)
    with arranged(problem, threads) as (problem, place):
        return _compare(*_set_up(problem, place, options, threads), options, threads, report)


def _compare(whole: Fit, fold: Ints, options: Options, threads: int, report: Progress) -> Model:
    report("growing", 0.05)
    stage, methods = "cross-validating" if options.folds else "pruning", options.pruning or []
    offered = run_offers(
        whole, _batches(methods, whole.job), fold, threads, lambda at: report(stage, 0.05 + 0.9 * at)
    )
    trees = {grown: whole_tree(grown) for grown in {found.candidates.grown for found in offered.values()}}
    variants = []
    for method in methods:
        candidates, folds = offered[_offer(method)]
        variants.append(make_variant(whole.job, method, candidates, trees[candidates.grown], folds))
    full, path = trees[whole.full()], whole.full().path()
    if folds := offered[path_candidates].folds:
        scores = folds.pooled()
        path = path._replace(cv_loss=scores.loss[0], cv_se=scores.se[0])
    return Model(full, path, variants, choose(options, full, path, variants), whole.job.objective.metric)


def _offer(method: Method) -> Offer:
    return path_candidates if isinstance(method, OnPath) else method.candidates


def _batches(methods: list[Method], job: Job) -> list[list[Offer]]:
    """Apart where they share no tree, so that there are enough tasks to keep every thread busy to the end."""
    apart = [_offer(method) for method in methods if method.validates and job.validation is None]
    rest = [offer for offer in dict.fromkeys([path_candidates, *map(_offer, methods)]) if offer not in apart]
    return [rest, apart] if apart else [rest]


def _set_up(problem: Problem, place: Ints, options: Options, threads: int) -> tuple[Fit, Ints]:
    """The fit on all rows, and the fold of each, if there are folds."""
    assert options.risk is not None
    rows, validation = gather(problem)
    nursery = Nursery(problem, rows, options, threads)
    objective = Objective(METRICS[options.risk], problem.costs)
    deal = Once(partial(shuffle, rows, place, problem.classes, options.seed))
    whole = Fit(Job(nursery, options.risk, objective, deal, options.validation_fraction, validation), rows)
    if not options.folds:
        return whole, np.empty(0, np.int32)
    fold = deal().folds(options.folds, len(rows.y)) if problem.fold is None else problem.fold
    return whole, fold[rows.picked]
