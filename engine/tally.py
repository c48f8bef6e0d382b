"""What the rows at each node add up to."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.kernel import kernel
from engine.problem import Rows
from engine.routing import Way, descend, new_way
from engine.shape import parents
from engine.tree import Splits

# A node's line: its rows and its weight, then the weight of each class, or the mean and the squares about it.
ROWS, WEIGHT, SUMS = 0, 1, 2
MEAN, SQUARES = SUMS, SUMS + 1


def line_width(classes: int) -> int:
    return SUMS + (classes or 2)


class Fitted(NamedTuple):
    """A tree's splits, with the line of each node on the rows that grew it."""

    splits: Splits
    lines: Floats
    classes: int

    @property
    def weight(self) -> Floats:
        return self.lines[:, WEIGHT]

    @property
    def class_weights(self) -> Floats:
        return self.lines[:, SUMS:]

    @property
    def errors(self) -> Floats:
        """e(t): the weight outside the node's heaviest class."""
        heaviest: Floats = self.class_weights.max(axis=1)
        return np.maximum(self.weight - heaviest, 0)

    def values(self) -> Floats:
        """Class shares or means. An empty leaf predicts as its parent."""
        lines = self.lines
        if not self.weight.all():
            lines = lines[np.where(self.weight > 0, np.arange(len(lines)), parents(self.splits))]
        if self.classes:
            return lines[:, SUMS:] / lines[:, WEIGHT, None]
        return lines[:, MEAN, None].copy()


def tally(splits: Splits, rows: Rows, classes: int) -> Fitted:
    """Sends rows down a tree and counts them."""
    lines = np.zeros((len(splits.first), line_width(classes)))
    _tally(splits, rows, classes, new_way(splits), lines)
    return Fitted(splits, lines, classes)


@kernel
def _tally(splits: Splits, rows: Rows, classes: int, way: Way, lines: Floats) -> None:
    for row in rows.picked:
        y = rows.y[row]
        for at in range(descend(splits, rows.x, row, way)):
            line, weight = lines[way.node[at]], way.part[at] * rows.weight[row]
            line[ROWS] += way.part[at]
            line[WEIGHT] += weight
            if classes:
                line[SUMS + int(y)] += weight
            elif weight > 0:
                shift = y - line[MEAN]
                line[MEAN] += shift * (weight / line[WEIGHT])
                line[SQUARES] += weight * shift * (y - line[MEAN])
