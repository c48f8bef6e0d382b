"""Turns a method's pick into a tree that can be stored and served."""

from functools import partial

import numpy as np

from engine.arrays import Flags, Floats
from engine.fit import FULL, Candidates, Grown, Job
from engine.ladder import LOSS, Ladder
from engine.model import Variant
from engine.objective import losses
from engine.pruning.method import Method
from engine.scores import Folds
from engine.shape import depths, parents, sums_from_root
from engine.subtrees import cut
from engine.tally import ROWS, Fitted, tally
from engine.tree import Tree


def whole_tree(grown: Grown) -> Tree:
    counted, rows = grown.fitted, grown.rows
    if (rows.weight[rows.picked] != 1).any() or grown.objective.costs is not None:
        counted = tally(counted.splits, rows._replace(weight=np.ones(len(rows.y))), counted.classes)
    ids = np.arange(len(counted.lines), dtype=np.int32)
    counts = counted.class_weights[:, : counted.classes].copy()
    return Tree(
        counted.splits,
        ids,
        counted.lines[:, ROWS].copy(),
        counts,
        grown.values(),
        grown.risk(),
        grown.alpha(),
    )


def make_variant(
    job: Job, method: Method, candidates: Candidates, whole: Tree, folds: Folds | None
) -> Variant:
    """`whole` is the tree that the candidates are prunings of."""
    grown, ladder = candidates
    picker = partial(method.pick, leaves=ladder.leaves(whole.splits))
    pick = picker(folds.pooled()) if folds else (0, 0)
    strength, setting = ladder.strengths[[pick[0]]], ladder.settings[[pick[1]]]
    split = (ladder.level > setting) & (whole.splits.children > 0)
    tree = cut(whole, split)
    counted = Fitted(tree.splits, grown.fitted.lines[tree.ids], grown.fitted.classes)
    if strength[0] > 0:
        tree = tree._replace(value=_shrunk(counted, float(strength[0])))
    if job.nursery.shares_rows:  # A shared row's prediction is a mixture, whose loss its leaves cannot tell.
        summed = grown.climb(Ladder(ladder.level, setting, strength), grown.rows)[0, 0, LOSS]
    else:
        summed = losses(counted, tree.value, job.objective)[tree.splits.children == 0].sum()
    variant = Variant(
        name=str(method.name),
        method=method.method,
        params=method.model_dump(exclude={"method", "name"}) | method.picked(ladder, pick),
        tree=tree,
        grown=grown.name or str(method.name),
        leaves=tree.leaves,
        depth=int(depths(tree.splits).max()),
        step=_step(grown, split, tree.leaves),
        train_loss=float(summed / counted.weight[0]),
    )
    if folds is None:
        return variant
    loss, se, error = map(float, folds.nested(picker)[:3])
    return variant._replace(cv_loss=loss, cv_se=se, cv_error=error if counted.classes else None)


def _shrunk(counted: Fitted, strength: float) -> Floats:
    values, parent = counted.values(), parents(counted.splits)
    changes = (values - values[parent]) / (1 + strength / counted.weight[parent, None])
    changes[0] = values[0]
    shrunk = sums_from_root(counted.splits, changes)
    return shrunk.clip(0, 1) if counted.classes else shrunk


def _step(grown: Grown, split: Flags, leaves: int) -> int | None:
    if grown.name != FULL:
        return None
    step = int(np.argmax(grown.path().leaves <= leaves))
    return step if np.array_equal(split, grown.alpha() > grown.path().alpha[step]) else None
