"""One rule a leaf. No row meets two."""

from collections.abc import Iterator
from functools import lru_cache

from service.exports.notes import SHARING, heading, shares_rows
from service.exports.options import ExportOptions
from service.models.served import Served
from service.rules.conditions import Condition
from service.rules.outcomes import outcome
from service.rules.rulebook import leaves
from service.rules.words import clause, phrase, plain


def lines(served: Served, options: ExportOptions) -> Iterator[str]:
    @lru_cache(maxsize=len(served.features) + 64)  # neighbouring leaves share most of their conditions
    def term(condition: Condition) -> str:
        column = served.features[condition.feature]
        said = clause(column, condition)
        return f"({phrase(column.name, said)})" if said.also else phrase(column.name, said)

    yield f"# {heading(served)}"
    if shares_rows(served):
        yield f"# {SHARING}, and meets no rule."
    target = plain(served.target.name)
    for leaf in leaves(served):
        premise = " AND ".join(map(term, leaf.rule)) or "always"
        yield f"{served.tree.ids.item(leaf.node)}) IF {premise} THEN {target} = {outcome(served, leaf.node)}"
