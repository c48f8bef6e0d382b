import numpy as np

from service.models.served import Served
from service.reading.column import Column
from service.rules.conditions import Condition
from service.rules.outcomes import evidence
from service.rules.rulebook import Rulebook
from service.rules.schemas import LeafRule, RuleList, RuleTerm, TestedColumn
from service.rules.words import clause, comparison


def largest_rules(served: Served, limit: int) -> RuleList:
    tree, rulebook = served.tree, Rulebook(served)
    leaves = np.flatnonzero(tree.splits.children == 0)
    largest = leaves[np.argsort(-tree.rows[leaves], kind="stable")[:limit]]
    return RuleList(
        model_id=served.model_id,
        subtree=served.subtree,
        leaves=len(leaves),
        columns=[TestedColumn.model_validate(column) for column in served.features],
        rules=[
            LeafRule(
                leaf_id=tree.ids.item(leaf),
                conditions=[_term(served.features[c.feature], c) for c in rulebook[leaf]],
                prediction=served.answers(tree.value[leaf : leaf + 1])[0],
                rows=tree.rows.item(leaf),
                evidence=evidence(served, leaf),
            )
            for leaf in largest.tolist()
        ],
    )


def _term(column: Column, condition: Condition) -> RuleTerm:
    said = clause(column, condition)
    return RuleTerm(text=comparison(column.name, said), also=list(said.also))
