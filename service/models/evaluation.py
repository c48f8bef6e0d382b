"""Trees side by side on a stored dataset."""

from typing import Annotated

import msgspec
import numpy as np
import polars as pl
from pydantic import Field

import engine
from service.database import reading
from service.datasets.loading import get_dataset
from service.datasets.tables import DatasetRow
from service.models.pointers import Pointer
from service.models.scores import classification_scores, regression_scores
from service.models.served import Served, serve
from service.models.stored import Stored, load_model, load_path
from service.models.subtrees import FULL
from service.models.tables import Label
from service.reading.cells import Floats
from service.schemas import Body, Notice, Reply
from service.training.classes import cost_matrix
from service.training.errors import NeedsClasses, NoLabelledRows
from service.training.labelled import known_classes_only, load_labelled
from service.training.request import Costs


class EvaluationRequest(Body):
    dataset_id: str
    subtrees: Annotated[list[str], Field(max_length=100)] | None = Field(None, examples=[["ccp_1se", "full"]])
    """By default, the chosen or aliased tree alone."""
    costs: Costs | None = None
    """What `cost` is counted in; by default the model's own. It changes no prediction."""
    path: bool = False
    """Also score every step of the path."""


class Scores(Reply):
    """Every row counts once, whatever weights the model had. A figure that does not apply is null."""

    subtree: str
    leaves: int
    error: float | None = None
    """The share of rows that are predicted wrongly."""
    brier: float | None = None
    """The squared error of the probabilities, summed over the classes."""
    auc: float | None = None
    """Of each class against the rest, averaged. Null if only one class occurs."""
    confusion: list[list[int]] | None = None
    """Rows by actual class, then by predicted class."""
    cost: float | None = None
    """The mean for a row, if there are costs."""
    mse: float | None = None
    mae: float | None = None
    r2: float | None = None


class StepLoss(Reply):
    step: int
    leaves: int
    loss: float | None


class Evaluation(Reply):
    model_id: str
    rows: int
    classes: list[Label] | None
    results: list[Scores]
    metric: engine.Metric
    """What `loss` is, in `path`."""
    path: list[StepLoss] | None
    warnings: list[Notice]


def _scores(served: Served, x: Floats, y: Floats, costs: Floats | None) -> dict[str, object]:
    figures = (
        classification_scores(served, x, y, costs) if served.classes else regression_scores(served, x, y)
    )
    return dict(Scores.model_validate({"subtree": served.subtree, "leaves": served.tree.leaves, **figures}))


def _path_losses(full: Served, metric: engine.Metric, sample: engine.Sample) -> msgspec.Raw:
    """Over the rows of known classes, as in training. Overwrites `sample.x`."""
    if full.classes and not len((sample := known_classes_only(sample)).y):
        raise NoLabelledRows("dataset_id: no row has a class that occurs in training. Check their spelling.")
    path = load_path(full.model_id)
    losses = engine.path_losses(full.tree, path, sample, metric, full.costs)
    return msgspec.Raw(
        pl.DataFrame({"leaves": path.leaves, "loss": losses}).with_row_index("step").write_json()
    )


def _seen_before(model: Stored, dataset: DatasetRow) -> list[Notice]:
    uses = {model.row.validation_sha256: "pruned", model.row.dataset_sha256: "trained"}
    if dataset.sha256 not in uses:
        return []
    message = (
        f"The model was {uses[dataset.sha256]} on these rows, so the figures flatter it. Use other rows."
    )
    return [Notice(code="evaluated_on_training_data", message=message)]


def evaluate(pointer: Pointer, request: EvaluationRequest) -> bytes:
    """An `Evaluation` reply. The dataset needs only the columns that the trees test."""
    model, classes = load_model(pointer.model_id), load_model(pointer.model_id).row.classes
    if request.costs is not None and not classes:
        raise NeedsClasses("costs: a regression has no classes. Leave it out.")
    costs = cost_matrix(model.row.params["costs"] if request.costs is None else request.costs, classes or ())
    trees = [serve(pointer, subtree) for subtree in request.subtrees or [pointer.subtree]]
    full = serve(pointer, FULL) if request.path else None
    columns = {column.name: column for served in filter(None, [*trees, full]) for column in served.features}
    with reading() as session:
        dataset = get_dataset(session, request.dataset_id)
    sample, warnings = load_labelled(dataset, list(columns.values()), model.target, classes, "dataset_id")
    positions = {name: position for position, name in enumerate(columns)}

    def tested_by(served: Served) -> Floats:
        return sample.x[np.array([positions[name] for name in served.tested], np.intp)]

    reply = {
        "model_id": pointer.model_id,
        "rows": len(sample.y),
        "classes": classes,
        "results": [_scores(served, tested_by(served), sample.y, costs) for served in trees],
        "metric": model.row.metric,
        "path": full and _path_losses(full, model.row.metric, engine.Sample(tested_by(full), sample.y)),
        "warnings": list(map(dict, [*_seen_before(model, dataset), *warnings])),
    }
    return msgspec.json.encode(reply)
