"""A tree as JSON, written a few nodes at a time so that a large one holds nothing up."""

import math
from collections.abc import Iterator

import msgspec
import numpy as np

import engine
from service.models.schemas import Node, Split
from service.models.served import Served

NUMBERS_AT_ONCE = 20_000


def _shares(splits: engine.Splits, node: int, position: int) -> list[float]:
    first, children = splits.first.item(node), splits.children.item(node)
    if position == engine.SHARED:
        shares: list[float] = splits.share[first : first + children].tolist()
    else:
        shares = [0.0] * children
        shares[position] = 1.0
    return shares


def _split(served: Served, node: int) -> Split:
    splits = served.tree.splits
    column = served.features[splits.feature.item(node)]
    split: Split = {
        "kind": "is_missing",
        "feature": column.name,
        "threshold": None,
        "levels": None,
        "missing": _shares(splits, node, splits.missing.item(node)),
        "unseen": None,
    }
    start, stop = splits.level_start.item(node), splits.level_stop.item(node)
    if start < stop:
        levels: list[list[str]] = [[] for _ in split["missing"]]
        codes, positions = splits.level_code[start:stop].tolist(), splits.level_child[start:stop].tolist()
        for code, position in zip(codes, positions, strict=True):
            levels[position].append(column.levels[code])
        split["kind"], split["levels"] = "levels", levels
        split["unseen"] = _shares(splits, node, splits.unseen.item(node))
    elif math.isfinite(threshold := splits.threshold.item(node)):
        split["kind"], split["threshold"] = "threshold", column.show(threshold)
    return split


def _node(served: Served, node: int) -> Node:
    tree = served.tree
    first, children = tree.splits.first.item(node), tree.splits.children.item(node)
    return {
        "id": tree.ids.item(node),
        "children": tree.ids[first : first + children].tolist() if children else [],
        "rows": tree.rows.item(node),
        "risk": tree.risk.item(node),
        "alpha": tree.alpha.item(node),
        "prediction": served.predictions[node],
        "counts": tree.counts[node].tolist() if served.classes else None,
        "probabilities": tree.value[node].tolist() if served.classes else None,
        "split": _split(served, node) if children else None,
    }


def tree_json(served: Served, max_depth: int | None) -> Iterator[bytes]:
    """The parts of a `Tree` reply."""
    tree = served.tree
    shown = np.arange(len(tree.ids))
    if max_depth is not None:
        shown = shown[engine.depths(tree.splits) <= max_depth]
    head = {
        "model_id": served.model_id,
        "subtree": served.subtree,
        "grown": served.grown,
        "leaves": tree.leaves,
    }
    opening = msgspec.json.encode(head)[:-1] + b',"nodes":['
    step = NUMBERS_AT_ONCE // (10 + 2 * tree.counts.shape[1]) + 1
    for start in range(0, len(shown), step):
        nodes = [_node(served, node) for node in shown[start : start + step].tolist()]
        yield (b"," if start else opening) + msgspec.json.encode(nodes)[1:-1]
    yield b"]}"
