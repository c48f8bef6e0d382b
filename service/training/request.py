"""What a job asks for: the engine's options, and those that name columns, classes and datasets."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

import engine

Task = Literal["classification", "regression"]
Weight = Annotated[float, Field(gt=0, le=1e100, allow_inf_nan=False)]
Costs = dict[str, dict[str, Annotated[float, Field(ge=0, le=1e100, allow_inf_nan=False)]]]


class JobRequest(engine.Options):
    """Only `dataset_id` and `target` are required."""

    model_config = ConfigDict(
        use_attribute_docstrings=True,
        json_schema_extra={"examples": [{"dataset_id": "ds_5f0c1b7e9a3d42c68e1f0a7b", "target": "species"}]},
    )

    dataset_id: str
    target: str
    """The column to predict."""
    task: Task | None = None
    """By default regression for a numeric target, unless it has two values or the algorithm is `id3` or
    `c4.5`. It is required for a target of 3 to 20 distinct whole numbers."""
    features: list[str] | None = None
    """By default every column but the target, the weight and fold columns, and row identifiers."""
    exclude: list[str] | None = None
    """Columns to leave out of the features."""
    weight_column: str | None = None
    """A numeric column of row weights. Rows of weight 0 are left out."""
    class_weight: Literal["balanced"] | dict[str, Weight] | None = None
    """`balanced`, or a weight for each label (1 if left out). It changes the probabilities."""
    costs: Costs | None = None
    """`{actual: {predicted: cost}}`. A cost that is left out is 1, or 0 for the right answer."""
    fold_column: str | None = None
    """A column whose values are the folds. Their number replaces `folds`, unless that is 0."""
    validation_dataset_id: str | None = None
    """The rows for methods that prune on validation rows, in place of a share of the training rows."""

    @property
    def roles(self) -> dict[str, str]:
        """The columns that are not features because they have another job, by the field that names them."""
        named = {"target": self.target, "weight_column": self.weight_column, "fold_column": self.fold_column}
        return {field: name for field, name in named.items() if name is not None}
