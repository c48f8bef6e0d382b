"""Parts rows by one split, and puts the trees grown on the parts together."""

import numpy as np

from engine.arrays import Ints
from engine.kernel import kernel
from engine.problem import Rows
from engine.routing import branch
from engine.tally import Fitted
from engine.tree import Splits


def root_sides(splits: Splits, rows: Rows) -> Ints:
    """The root's child that takes each picked row; 0 if the root is a leaf."""
    side = np.zeros(len(rows.picked), np.int32)
    if splits.children[0]:
        _root_sides(splits, rows, side)
    return side


@kernel
def _root_sides(splits: Splits, rows: Rows, side: Ints) -> None:
    for at, row in enumerate(rows.picked):
        side[at] = branch(splits, 0, rows.x[splits.feature[0], row])


def sides(splits: Splits, rows: Rows) -> tuple[Rows, Rows]:
    right = root_sides(splits, rows) == 1
    return rows.only(rows.picked.compress(~right)), rows.only(rows.picked.compress(right))


def join(stump: Fitted, left: Fitted, right: Fitted) -> Fitted:
    """The stump's root over two trees. Their roots become nodes 1 and 2, and their other nodes follow."""
    parts, listed = [], 0
    for tree, shift in ((stump, 0), (left, 2), (right, 1 + len(left.lines))):
        splits = tree.splits
        first, start, stop = splits.first + shift, splits.level_start + listed, splits.level_stop + listed
        parts.append([*splits._replace(first=first, level_start=start, level_stop=stop), tree.lines])
        listed += len(splits.level_code)
    *by_node, code, child, by_line = zip(*parts, strict=True)
    *joined, lines = (np.concatenate([s[:1], a[:1], b[:1], a[1:], b[1:]]) for s, a, b in (*by_node, by_line))
    return Fitted(Splits._make([*joined, np.concatenate(code), np.concatenate(child)]), lines, stump.classes)
