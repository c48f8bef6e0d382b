"""One flat CASE expression for SQLite and PostgreSQL: a WHEN for each leaf, so depth is no limit."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from service.errors import Invalid
from service.exports.notes import SHARING, shares_rows, source
from service.exports.options import ExportOptions
from service.exports.sql_conditions import SqlColumn, conjunction
from service.exports.sql_literals import comment, literal
from service.models.served import Served
from service.rules.conditions import Condition
from service.rules.rulebook import leaves
from service.training.classes import Labels


def lines(served: Served, options: ExportOptions) -> Iterator[str]:
    @lru_cache(maxsize=len(served.features) + 64)  # neighbouring leaves share most of their conditions
    def term(condition: Condition) -> str:
        return columns[condition.feature].predicate(condition)

    results, columns = _results(served, options), [SqlColumn(column) for column in served.features]
    yield "CASE"
    yield f"  {comment(source(served))}"
    if shares_rows(served):
        yield "  " + comment(f"{SHARING}, and gives NULL here.")
    for leaf in leaves(served):
        yield f"  WHEN {conjunction([*map(term, leaf.rule)])} THEN {literal(results[leaf.node])}"
    if isinstance(results[0], float):
        yield "  ELSE CAST(NULL AS DOUBLE PRECISION)"  # or PostgreSQL would answer in decimals
    yield "END"


def _results(served: Served, options: ExportOptions) -> Sequence[object]:
    """What the expression gives at each node."""
    if options.output == "prediction":
        return served.predictions
    tree = served.tree
    results: list[object] = (
        tree.ids if options.output == "leaf_id" else tree.value[:, _class_index(served, options.label)]
    ).tolist()
    return results


def _class_index(served: Served, label: str | None) -> int:
    if not served.classes:
        raise Invalid("A regression tree has no probabilities. Ask for output=prediction or output=leaf_id.")
    if label is None:
        raise Invalid("class: say which class's probability you want, such as output=probability&class=yes.")
    return Labels(served.classes, "class")[label]
