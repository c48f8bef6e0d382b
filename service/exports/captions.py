"""The words at a node and on the branch that leads to it. A picture has room for few."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size

from engine import Tree
from service.exports.folding import leaves_under
from service.models.served import Served
from service.rules.conditions import Condition
from service.rules.outcomes import counted, percent, rounded
from service.rules.words import Value, branch_clause, legible, phrase, plain


class Caption(NamedTuple):
    title: str  # the column that the node tests, or a leaf's prediction
    value: str
    rows: str


def caption(served: Served, node: int, width: int) -> Caption:
    """The words in a node's box. Class shares are named for as long as they fit `width` characters."""
    tree = served.tree
    inner, rows = tree.splits.children.item(node) > 0, tree.rows.item(node)
    if served.classes:
        answer, value = legible(served.classes[served.labels[node]]), _likeliest(served, node, width)
    else:
        answer = rounded(served, tree.value.item(node, 0))
        value = f"mean {answer if inner else legible(served.target.name)}"
    title = legible(served.features[tree.splits.feature.item(node)].name) if inner else answer
    size = counted(rows) if rows < 100 else f"{rows:,.0f} rows"
    return Caption(title, value, f"{size} · {percent(rows / tree.rows.item(0))}")


def _likeliest(served: Served, node: int, width: int) -> str:
    value, names = served.tree.value[node], served.classes or ()
    first, *rest = (
        f"{clipped(legible(names[k]), width - 7)} {percent(value.item(k))}"
        for k in np.argsort(-value, kind="stable")[:2].tolist()
        if value[k]
    )
    both = " · ".join((first, *rest))
    return both if cell_len(both) <= width else first


def folded_leaves(tree: Tree, tip: int) -> str:
    """Nothing for a leaf."""
    return f"+ {leaves_under(tree, tip):,} leaves" if tree.splits.children.item(tip) else ""


def full_test(served: Served, test: Condition | None) -> str:
    if test is None:
        return "root"
    column = served.features[test.feature]
    return phrase(column.name, branch_clause(column, test))


def branch_label(served: Served, test: Condition, width: int) -> list[str]:
    """One or two lines that answer the parent's test. Only levels are ever cut short.

    Missing values are mentioned where the column had some in training.
    """
    column = served.features[test.feature]
    op, value, also = branch_clause(column, test)
    rest = ["or missing"] if "missing" in also and column.missing else []
    if not isinstance(value, list):
        answers = {"<=": f"≤ {value}", ">": f"> {value}", "is_missing": "missing", "not_missing": "present"}
        return [answers[op], *rest]
    shown = _first_levels(value, width)
    more = [f"+{len(value) - len(shown)} more"] * (len(shown) < len(value))
    first = clipped(", ".join(shown), width) if shown and op == "in" else "other"
    return [first, " ".join(more + rest)] if more or rest else [first]


def _first_levels(levels: list[Value], width: int) -> list[str]:
    shown: list[str] = []
    for level in map(plain if len(levels) > 1 else legible, levels):
        if shown and cell_len(", ".join((*shown, level))) > width:
            break
        shown.append(level)
    return shown


def clipped(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"
