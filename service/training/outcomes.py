"""All that a job knows of its rows but their features. It is cheap to load, so a submit checks it too."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from service.models.tables import Label
from service.reading.cells import Floats
from service.reading.column import Column
from service.reading.errors import quote
from service.training.classes import (
    balancing_weights,
    class_indices,
    class_weights,
    cost_matrix,
    find_classes,
)
from service.training.errors import InvalidFolds, InvalidWeights, NoLabelledRows
from service.training.request import JobRequest
from service.training.rows import Flags, drop_unused_levels, keep_rows


@dataclass(frozen=True)
class Outcomes:
    """`kept` has an entry for each row of the dataset; `y`, `weight` and `fold` for each that is kept."""

    kept: Flags
    target: Column
    classes: list[Label]  # none in regression
    y: Floats
    weight: Floats | None
    fold: NDArray[np.int32] | None
    class_weight: Floats | None
    costs: Floats | None


def usable_rows(target: Column, y: Floats, weight: Floats | None, field: str = "target") -> Flags:
    """The rows that have a target and, given weights, more than none."""
    kept = ~np.isnan(y)
    if not kept.any():
        raise NoLabelledRows(f"{field}: {quote(target.name)} is missing in every row.")
    if weight is None:
        return kept
    if (bad := kept & ~(weight >= 0)).any():
        fault = "negative" if weight[bad.argmax()] < 0 else "missing"
        raise InvalidWeights(
            f"weight_column: the weight of row {bad.argmax() + 1} is {fault}. Use 0 to leave a row out."
        )
    if not (kept := kept & (weight > 0)).any():
        raise InvalidWeights("weight_column: every weight is 0. Some rows need a positive one.")
    return kept


def _number_folds(cells: Floats, kept: Flags) -> NDArray[np.int32]:
    if (missing := kept & np.isnan(cells)).any():
        raise InvalidFolds(f"fold_column: row {missing.argmax() + 1} has no fold. Give every row one.")
    values, fold = np.unique(cells[kept], return_inverse=True)
    if len(values) < 2:
        raise InvalidFolds("fold_column: every row is in the same fold. Cross-validation needs at least two.")
    return fold.astype(np.int32)


def read_outcomes(request: JobRequest, target: Column, values: Floats) -> Outcomes:
    """`values` holds the columns of `request.roles`, and is overwritten. The task is resolved."""
    cells = dict(zip(request.roles, values, strict=True))
    kept = usable_rows(target, cells["target"], cells.get("weight_column"))
    fold = (
        _number_folds(cells["fold_column"], kept) if "fold_column" in cells and request.folds != 0 else None
    )
    cells = dict(zip(request.roles, keep_rows(values, kept), strict=True))
    y, weight = cells["target"], cells.get("weight_column")
    if request.task == "regression":
        return Outcomes(kept, target, [], y, weight, fold, None, None)
    if not kept.all():
        target = drop_unused_levels(target, y)
    classes = find_classes(target, y)
    y, class_weight = class_indices(target, classes, y), None
    if request.class_weight == "balanced":
        class_weight = balancing_weights(y, weight)
    elif request.class_weight:
        class_weight = class_weights(request.class_weight, classes)
    return Outcomes(kept, target, classes, y, weight, fold, class_weight, cost_matrix(request.costs, classes))
