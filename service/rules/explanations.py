"""Why a row got its prediction."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from engine import Prediction
from service.models.served import Served
from service.reading.column import Column
from service.rules.conditions import Condition, Levels
from service.rules.outcomes import evidence, rounded
from service.rules.rulebook import Rulebook
from service.rules.words import FEW_LEVELS, Op, Value, branch_clause, comparison, named, plain

Gap = Literal["missing", "unseen"] | None
"""Why a test could not use the row's value."""


@dataclass(frozen=True)
class Reason:
    """The tests of one column on the way to the leaf, merged. An interval is two of these."""

    feature: str
    op: Op
    value: Value | list[Value] | None
    missing: Annotated[
        bool, Field(description="The row has no value, and the rule for that decided its way.")
    ]
    unseen: Annotated[bool, Field(description="Training never saw the row's level at one of these tests.")]


@dataclass(frozen=True)
class Explanation:
    """The rule of the row's leaf, with the leaf's training rows in all and by class."""

    text: str
    conditions: list[Reason]
    rows: float
    counts: list[float] | None
    shared: Annotated[bool, Field(description="The prediction blends several leaves; this is the heaviest.")]


def explain(served: Served, x: NDArray[np.float64], prediction: Prediction) -> list[Explanation]:
    """One explanation for each row of `x`. Rows that went the same way share one object."""
    rulebook = Rulebook(served)

    @cache
    def explanation(leaf: int, gaps: tuple[Gap, ...], answer: str, shared: bool) -> Explanation:
        steps = [(served.features[c.feature], c, gap) for c, gap in zip(rulebook[leaf], gaps, strict=True)]
        because = " and ".join(_in_words(*step, shared) for step in steps) or "the tree has no tests"
        source = "It blends several leaves, and the heaviest" if shared else "Its leaf"
        return Explanation(
            text=f"Predicts {answer} because {because}. {source} holds {evidence(served, leaf)}.",
            conditions=[reason for step in steps for reason in _as_data(*step)],
            rows=served.tree.rows.item(leaf),
            counts=served.tree.counts[leaf].tolist() if served.classes else None,
            shared=shared,
        )

    rows = zip(
        x.T, prediction.leaf.tolist(), _answers(served, prediction), prediction.shared.tolist(), strict=True
    )
    return [
        explanation(leaf, tuple(_gap(c, row.item(c.feature)) for c in rulebook[leaf]), answer, shared)
        for row, leaf, answer, shared in rows
    ]


def _answers(served: Served, prediction: Prediction) -> list[str]:
    if served.classes:
        return [plain(label) for label in served.answers(prediction.value)]
    return [rounded(served, mean) for mean in prediction.value[:, 0].tolist()]


def _gap(condition: Condition, value: float) -> Gap:
    if math.isnan(value):
        return "missing"
    listed = condition.listed if isinstance(condition, Levels) else None
    return "unseen" if listed is not None and value not in listed else None


def _as_data(column: Column, condition: Condition, gap: Gap) -> list[Reason]:
    def reason(op: Op, value: Value | list[Value] | None) -> Reason:
        return Reason(column.name, op, value, missing=gap == "missing", unseen=gap == "unseen")

    if gap == "unseen" and isinstance(condition, Levels):
        return [reason("not_in" if condition.inverted else "in", named(column, condition.codes))]
    op, value, _ = branch_clause(column, condition)
    if op != "between":
        return [reason(op, value)]
    assert isinstance(value, list)
    return [reason(">", value[0]), reason("<=", value[1])]


def _in_words(column: Column, condition: Condition, gap: Gap, shared: bool) -> str:
    said = branch_clause(column, condition)
    if said.op == "in" and isinstance(said.value, list) and len(said.value) > FEW_LEVELS:
        test = f"{plain(column.name)} is in a group of {len(said.value)} levels"
    else:
        test = comparison(column.name, said)
    if gap is None or (condition.empty and condition.missing):
        return test
    cause = "is missing" if gap == "missing" else "has a level unseen here in training"
    way = "shared between branches, among them" if shared else "sent the way of"
    return f"{plain(column.name)} {cause} ({way} {test})"
