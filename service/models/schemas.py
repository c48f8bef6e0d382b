"""Replies that can be long are typed dictionaries, which msgspec writes with no object for each entry."""

from datetime import datetime
from typing import Any, Literal

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

import engine
from service.models.tables import Label
from service.pagination import Page
from service.reading.column import ColumnType
from service.schemas import Body, Notice, Reply
from service.training.request import JobRequest, Task

documented = with_config(ConfigDict(use_attribute_docstrings=True))


class ChoiceRequest(Body):
    subtree: str = Field(examples=["leaves:8"])


class Choice(Reply):
    """The tree that answers when a request names none."""

    subtree: str
    leaves: int
    reason: str


class Feature(Reply):
    name: str
    type: ColumnType
    importance: float
    """Its share of the risk that the tree's splits remove."""


class Variant(Reply):
    """The tree that one pruning method arrives at."""

    name: str
    method: str
    params: dict[str, Any]
    leaves: int
    depth: int
    step: int | None
    """Null for a tree that is not on the path."""
    train_loss: float
    cv_loss: float | None
    cv_se: float | None
    cv_error: float | None
    """The plain error rate of a classifier."""


class ModelBrief(Reply):
    id: str
    job_id: str
    dataset_id: str
    task: Task
    target: str
    metric: engine.Metric
    """What the losses are. `error` is the mean cost when there are costs."""
    chosen: Choice
    created_at: datetime


class ModelList(Page[ModelBrief]):
    pass


class Model(ModelBrief):
    classes: list[Label] | None
    features: list[Feature]
    variants: list[Variant]
    warnings: list[Notice]
    params: JobRequest
    dataset_sha256: str
    engine_version: str


@documented
class Step(TypedDict):
    step: int
    alpha: float
    cp: float
    """Alpha as a share of the root's risk."""
    leaves: int
    train_risk: float
    cv_loss: float | None
    cv_se: float | None


@documented
class PruningPath(TypedDict):
    model_id: str
    risk: str
    steps: list[Step]
    """Alpha rises strictly from 0, and the root comes last."""


@documented
class Split(TypedDict):
    kind: Literal["threshold", "levels", "is_missing"]
    feature: str
    threshold: float | str | None
    """`x <= threshold` goes to the first child. A date's is an ISO string."""
    levels: list[list[str]] | None
    """The levels that go to each child."""
    missing: list[float]
    """The share of a missing value that each child gets."""
    unseen: list[float] | None
    """The same for a level that `levels` does not list."""


@documented
class Node(TypedDict):
    id: int
    """The same in every pruning of one grown tree."""
    children: list[int]
    rows: float
    """Training rows before weights, fractional where they were shared between branches."""
    risk: float
    """R(t), with the node as a leaf."""
    alpha: float
    """Where the path cuts the node."""
    prediction: Label
    counts: list[float] | None
    """`rows` by class."""
    probabilities: list[float] | None
    split: Split | None


@documented
class Tree(TypedDict):
    model_id: str
    subtree: str
    grown: str
    leaves: int
    nodes: list[Node]
    """Parents come before their children."""
