from service.models.tables import Label
from service.reading.column import ColumnType
from service.schemas import Reply


class TestedColumn(Reply):
    name: str
    type: ColumnType
    levels: list[str]


class RuleTerm(Reply):
    text: str
    """Such as `3 < x <= 5`."""
    also: list[str]
    """What else meets the condition: a value that is `missing`, a level that is `unseen`."""


class LeafRule(Reply):
    leaf_id: int
    conditions: list[RuleTerm]
    prediction: Label
    rows: float
    evidence: str
    """The leaf's training rows and class shares, in words."""


class RuleList(Reply):
    model_id: str
    subtree: str
    leaves: int
    columns: list[TestedColumn]
    """What a row needs for a prediction from this tree."""
    rules: list[LeafRule]
    """The leaves with the most training rows come first."""
