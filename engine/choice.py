"""Which tree a model serves, and why."""

import numpy as np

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
    choice = _best(full, variants)
    if limit is not None and choice.leaves > limit:
        return _fitting(full, path, limit, f"{choice.subtree} has {choice.leaves} leaves, over max_leaves")
    if limit is None and choice.leaves > READABLE:
        advice = f"Its {choice.leaves:,} leaves are many to read; set max_leaves for a smaller tree."
        return choice._replace(reason=f"{choice.reason} {advice}")
    return choice


def _best(full: Tree, variants: list[Variant]) -> Choice:
    if not variants:
        return Choice(FULL, full.leaves, "The job has no variants, so the grown tree is served unpruned.")
    if variants[0].cv_loss is None:
        return Choice(variants[0].name, variants[0].leaves, "Without folds, the first variant is served.")
    best = min(variants, key=lambda variant: (variant.method != "shrunk", variant.cv_loss, variant.leaves))
    return Choice(best.name, best.leaves, "It has the least cross-validated loss.")


def _fitting(full: Tree, path: Path, limit: int, cause: str) -> Choice:
    """The best tree of the allowed size, unless cross-validation prefers a step that is smaller still."""
    largest = int(np.argmax(path.leaves <= limit))
    step = largest if path.cv_loss is None else largest + smallest_within(path.cv_loss[largest:])
    if step > largest or path.leaves[step] == limit:
        reason = f"{cause}, so this is the best step of the path that fits."
        return Choice(f"step:{step}", int(path.leaves[step]), reason)
    reason = f"{cause}, so this is the pruning of least training risk that fits."
    return Choice(f"leaves:{limit}", at_size(full, limit).leaves, reason)
