"""The tree as an indented outline, one line a node."""

from collections.abc import Iterator

from service.exports.captions import folded_leaves, full_test
from service.exports.folding import unfolded_nodes
from service.exports.notes import SHARING, heading, shares_rows
from service.exports.options import ExportOptions
from service.models.served import Served
from service.rules.outcomes import outcome
from service.rules.rulebook import walk

DEEPEST_INDENT = 30
"""Deeper lines state their depth, or the spaces alone would grow with its square."""


def lines(served: Served, options: ExportOptions) -> Iterator[str]:
    yield heading(served)
    yield "id) test -> prediction  [training rows], * marks a leaf"
    if shares_rows(served):
        yield f"{SHARING}; its prediction blends their leaves."
    yield ""
    tree, unfolded = served.tree, unfolded_nodes(served.tree, options)
    for node, depth, test, _ in walk(served, unfolded):
        indent = "  " * min(depth, DEEPEST_INDENT) + (f"(depth {depth}) " if depth > DEEPEST_INDENT else "")
        line = f"{indent}{tree.ids.item(node)}) {full_test(served, test)} -> {outcome(served, node)}"
        yield line if node in unfolded else f"{line} {folded_leaves(tree, node) or '*'}"
