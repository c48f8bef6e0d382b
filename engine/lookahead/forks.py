"""Two-level trees on a few columns of one node, improved by turns."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.grow.columns import prepare
from engine.grow.grower import Ground, grow
from engine.grow.rules import Rules
from engine.lookahead.joining import root_sides, sides
from engine.objective import bits, risks
from engine.problem import Rows
from engine.tally import Fitted
from engine.tree import Splits

_TURNS = 4


class Fork(NamedTuple):
    root: Splits
    branches: list[Fitted]  # the best stump on either side
    impurity: float  # of the leaves; infinite if the root's own gain is below `min_gain`


def impurities(fitted: Fitted, rules: Rules) -> Floats:
    """Under the criterion, times weight."""
    if rules.entropy:
        return bits(fitted)
    return risks(fitted, "gini" if rules.classes else "squared_error", None) * float(fitted.weight[0])


class Plot:
    """A copy of one node's rows in the columns that its candidates test."""

    def __init__(self, ground: Ground, rules: Rules, rows: Rows, columns: list[int]) -> None:
        self.whole, self.rules, self.columns = ground, rules._replace(max_depth=1), np.unique(columns)
        x = np.array([rows.x[column].take(rows.picked) for column in self.columns])
        every = np.arange(len(rows.picked), dtype=np.int32)
        self.rows = Rows(x, rows.y[rows.picked], rows.weight[rows.picked], every)
        self.ground = self._ground(slice(None))
        self._alone: dict[int, Ground] = {}

    def _ground(self, places: slice) -> Ground:
        columns, x = self.columns[places], self.rows.x[places]
        prepared = prepare(x, self.whole.columns.levels[columns], x.shape[1], 1)
        return Ground(prepared, self.whole.grain[columns], self.whole.weighted)

    def take(self, splits: Splits) -> Splits:
        return splits._replace(feature=np.searchsorted(self.columns, splits.feature).astype(np.int32))

    def give_back(self, splits: Splits) -> Splits:
        return splits._replace(feature=np.full_like(splits.feature, self.columns[splits.feature[0]]))

    def part(self, column: int, target: Floats) -> Splits | None:
        """The split of one column that best parts a number given for each row."""
        place = int(np.searchsorted(self.columns, column))
        if place not in self._alone:
            self._alone[place] = self._ground(slice(place, place + 1))
        rules = self.rules._replace(classes=0, entropy=False, min_gain=0.0)
        splits = grow(self._alone[place], rules, self.rows._replace(y=target)).splits
        return splits._replace(feature=splits.feature + place) if splits.children[0] else None

    def fork(self, root: Splits) -> Fork:
        branches = [grow(self.ground, self.rules, side) for side in sides(root, self.rows)]
        by_node = [impurities(branch, self.rules) for branch in branches]
        impurity = float(sum(nodes[len(nodes) > 1 :].sum() for nodes in by_node))
        if self.rules.min_gain:
            own = grow(self.ground, self.rules._replace(max_depth=0), self.rows)
            gain = impurities(own, self.rules)[0] - by_node[0][0] - by_node[1][0]
            impurity = impurity if gain >= self.rules.min_gain * own.weight[0] * (1 - 1e-9) else np.inf
        return Fork(root, branches, impurity)

    def refine(self, fork: Fork) -> Fork:
        """Moves the root's cut to where rows change the branch that suits them, and grows both anew."""
        for _ in range(_TURNS):
            left, right = map(self._row_losses, fork.branches)
            root = self.part(self.columns[fork.root.feature[0]], left - right)
            if root is None or np.array_equal(root_sides(root, self.rows), root_sides(fork.root, self.rows)):
                break
            better = self.fork(root)
            if better.impurity >= fork.impurity * (1 - 1e-9):
                break
            fork, fall = better, fork.impurity - better.impurity
            if fall < 1e-3 * fork.impurity:
                break
        return fork

    def _row_losses(self, stump: Fitted) -> Floats:
        values, y = stump.values()[len(stump.lines) > 1 :], self.rows.y
        side = root_sides(stump.splits, self.rows)
        if not stump.classes:
            return (y - values[:, 0].take(side)) ** 2
        brier = (values**2).sum(axis=1, keepdims=True) - 2 * values
        losses: Floats = brier.take(side * stump.classes + y.astype(np.intp))
        return losses
