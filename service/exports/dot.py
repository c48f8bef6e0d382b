"""The tree in Graphviz's language, for those who want to restyle it."""

from collections.abc import Iterable, Iterator

import engine
from service.exports.captions import branch_label, caption, folded_leaves
from service.exports.folding import unfolded_nodes
from service.exports.notes import heading
from service.exports.options import ExportOptions
from service.exports.palette import Palette
from service.models.served import Served
from service.rules.rulebook import walk

WIDTH = 80
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def lines(served: Served, options: ExportOptions) -> Iterator[str]:
    yield "digraph tree {"
    yield f"  graph [label={_quoted([heading(served)])}, labelloc=t, ordering=out, fontname=Helvetica];"
    yield '  node [shape=box, style="rounded,filled", fillcolor=white, color="#8a94a3", fontname=Helvetica];'
    yield '  edge [color="#8a94a3", fontname=Helvetica];'
    tree, palette = served.tree, Palette(served)
    unfolded, parents = unfolded_nodes(tree, options), engine.parents(tree.splits)
    for node, _, test, _ in walk(served, unfolded):
        words, look = [*caption(served, node, WIDTH)], ""
        if node not in unfolded:
            words.append(hidden := folded_leaves(tree, node))
            look = ', style="rounded,dashed"' if hidden else f', fillcolor="{palette.colour(node)}40"'
        yield f"  {tree.ids.item(node)} [label={_quoted(words)}{look}];"
        if test:
            edge = f"{tree.ids.item(parents.item(node))} -> {tree.ids.item(node)}"
            yield f"  {edge} [label={_quoted(branch_label(served, test, WIDTH))}];"
    yield "}"


def _quoted(label: Iterable[str]) -> str:
    return '"' + "\\n".join(line.translate(ESCAPES) for line in label if line) + '"'
