"""Which tree a model serves, and why."""

import numpy as np

from engine.balance import balanced, keeping_the_signal
from engine.errors import Refusal
from engine.fit import FULL
from engine.model import Choice, Variant
from engine.options import AUTO, Options
from engine.path import Path
from engine.scores import smallest_within
from engine.sizes import at_size
from engine.tree import Tree

READABLE = 30
"""Leaves, above which the reason points to `max_leaves`."""


def choose(options: Options, full: Tree, path: Path, variants: list[Variant]) -> Choice:
    limit = options.max_leaves
    if options.choose != AUTO:
        leaves = {variant.name: variant.leaves for variant in variants}.get(options.choose, full.leaves)
        if limit is not None and leaves > limit:
            found = f"{options.choose} has {leaves} leaves, more than max_leaves ({limit})."
            raise Refusal(f"{found} Raise max_leaves, or let choose be auto.", "too_many_leaves")
        return Choice(options.choose, leaves, "The job asked for it by name.")
    choice = _best(full, path, variants)
    if limit is not None and choice.leaves > limit:
        return _fitting(full, path, limit, f"{choice.subtree} has {choice.leaves} leaves, over max_leaves")
    if limit is None and choice.leaves > READABLE:
        advice = f"Its {choice.leaves:,} leaves are many to read; set max_leaves for a smaller tree."
        return choice._replace(reason=f"{choice.reason} {advice}")
    return choice


def _best(full: Tree, path: Path, variants: list[Variant]) -> Choice:
    """`shrunk` is favoured, since the best of many variants on the same folds is mostly the luckiest."""
    if not variants:
        return Choice(FULL, full.leaves, "The job has no variants, so the grown tree is served unpruned.")
    if len(variants) == 1:
        return Choice(variants[0].name, variants[0].leaves, "It is the job's only variant.")
    if path.cv_loss is None:
        return Choice(variants[0].name, variants[0].leaves, "Without folds, the first variant is served.")

    def among(some: list[Variant], root_loss: float = path.cv_loss[-1]) -> Variant:
        losses, leaves = np.array([v.cv_loss for v in some]), np.array([v.leaves for v in some])
        worthy = keeping_the_signal(losses, root_loss, full.rows[0])
        return some[balanced(losses, root_loss, leaves, full.rows[0], worthy)]

    if not (shrunk := [variant for variant in variants if variant.method == "shrunk"]):
        best = among(variants)
        return Choice(
            best.name, best.leaves, "Of the variants, it best balances cross-validated loss and size."
        )
    best = among(shrunk)
    bar = (best.cv_loss or 0.0) - (best.cv_se or 0.0)
    as_small = [variant for variant in variants if variant.grown == FULL and variant.leaves <= best.leaves]
    if rivals := [variant for variant in as_small if (variant.cv_loss or 0.0) < bar * (1 - 1e-9)]:
        rival = among(rivals)
        reason = f"Its cross-validated loss is over a standard error below {best.name}'s, at no greater size."
        return Choice(rival.name, rival.leaves, reason)
    reason = "It is the step of the path that best balances cross-validated loss and size"
    return Choice(best.name, best.leaves, f"{reason}, and no pruning as small beats it by a standard error.")


def _fitting(full: Tree, path: Path, limit: int, cause: str) -> Choice:
    """The best tree of the allowed size, unless cross-validation prefers a step that is smaller still."""
    largest = int(np.argmax(path.leaves <= limit))
    step = largest if path.cv_loss is None else largest + smallest_within(path.cv_loss[largest:])
    if step > largest or path.leaves[step] == limit:
        reason = f"{cause}, so this is the best step of the path that fits."
        return Choice(f"step:{step}", int(path.leaves[step]), reason)
    reason = f"{cause}, so this is the pruning of least training risk that fits."
    return Choice(f"leaves:{limit}", at_size(full, limit).leaves, reason)
