"""What a job makes."""

from typing import Any, NamedTuple

from engine.objective import Metric
from engine.path import Path
from engine.tree import Tree


class Variant(NamedTuple):
    name: str
    method: str
    params: dict[str, Any]
    tree: Tree
    grown: str  # the tree that this one is a pruning of
    leaves: int
    depth: int
    step: int | None  # None off the path
    train_loss: float  # on the rows that grew it
    cv_loss: float | None = None
    cv_se: float | None = None
    cv_error: float | None = None


class Choice(NamedTuple):
    subtree: str
    leaves: int
    reason: str


class Model(NamedTuple):
    full: Tree
    path: Path
    variants: list[Variant]
    chosen: Choice
    metric: Metric
