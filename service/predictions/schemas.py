"""The predict route as OpenAPI describes it. Only the options are parsed by these classes."""

from pydantic import ConfigDict

from service.models.tables import Label
from service.reading.options import FileOptions
from service.rules.explanations import Explanation
from service.schemas import Body, Notice, Reply

Cell = str | float | bool | None


class PredictOptions(FileOptions):
    subtree: str | None = None
    """`full`, a variant's name, `step:3`, `alpha:0.01` or `leaves:8`. By default the chosen tree."""
    explain: bool = False
    """Also give the rule that led each row to its leaf."""
    keep: list[str] = []  # noqa: RUF012
    """A column of the file to copy into the reply. Repeatable."""


class PredictRequest(Body):
    """Either `rows` or `columns`. Null is a missing value, and other columns are ignored."""

    model_config = ConfigDict(
        extra="ignore",
        json_schema_extra={"examples": [{"rows": [{"flipper_length_mm": 181, "island": "Torgersen"}]}]},
    )

    rows: list[dict[str, Cell]] | None = None
    columns: dict[str, list[Cell]] | None = None


class Predictions(Reply):
    model_id: str
    subtree: str
    predictions: list[Label]
    leaf_ids: list[int]
    """Of a row that is shared between leaves, the heaviest."""
    classes: list[Label] | None
    probabilities: list[list[float]] | None
    """For each row, in the order of `classes`."""
    explanations: list[Explanation] | None
    warnings: list[Notice]
