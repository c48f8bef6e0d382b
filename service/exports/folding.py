"""Which nodes of a large tree are shown. A tip is one shown without children: a leaf, or a folded branch."""

import heapq
import math

import numpy as np

import engine
from service.exports.options import ExportOptions
from service.rules.rulebook import children


def unfolded_nodes(tree: engine.Tree, options: ExportOptions) -> set[int]:
    """The nodes whose children are shown. Ids that this pruning lacks are passed over."""
    branching = tree.splits.children > 0

    def with_ids(ids: list[int] | None) -> list[int]:
        nodes: list[int] = np.flatnonzero(np.isin(tree.ids, ids or [])).tolist()
        return nodes

    if options.max_depth is None and (options.max_tips or math.inf) >= tree.leaves:
        return set(np.flatnonzero(branching).tolist()).difference(with_ids(options.fold))
    unfolded = _strongest(tree, options.max_tips or math.inf, options.max_depth or math.inf)
    parents = engine.parents(tree.splits)
    for node in with_ids(options.unfold):
        while node not in unfolded:
            unfolded.add(node)
            node = parents.item(node)
    return {node for node in unfolded if branching[node]}.difference(with_ids(options.fold))


def _strongest(tree: engine.Tree, max_tips: float, max_depth: float) -> set[int]:
    """The root, then the splits that the path cuts last, for as long as their tips fit."""
    unfolded: set[int] = set()
    tips, candidates = 1, [(0.0, 0.0, 0, 0)]
    while candidates:
        *_, node, depth = heapq.heappop(candidates)
        below = children(tree, node)
        if below and depth < max_depth and (node == 0 or tips + len(below) - 1 <= max_tips):
            unfolded.add(node)
            tips += len(below) - 1
            for child in below:
                heapq.heappush(
                    candidates, (-tree.alpha.item(child), -tree.rows.item(child), child, depth + 1)
                )
    return unfolded


def leaves_under(tree: engine.Tree, node: int) -> int:
    """Counts a whole generation at a time."""
    first, branching = tree.splits.first, tree.splits.children
    leaves, generation = 0, np.array([node])
    while len(generation):
        sizes = branching[generation]
        leaves += int(np.count_nonzero(sizes == 0))
        generation = np.repeat(first[generation] + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())
    return leaves
