"""CART with its top splits judged by the best two-level tree under them.

Each top node has a few candidates: the greedy split, and one for each of the pairs of columns that interact
most on a coarse grid. The one grower makes them all exact; below the top it grows as usual.
"""

import math

import numpy as np

from engine.grow.grower import Ground, grow, narrowed
from engine.grow.rules import Rules
from engine.lookahead.forks import Fork, Plot, impurities
from engine.lookahead.joining import join, sides
from engine.lookahead.pairs import interactions
from engine.problem import Rows
from engine.subtrees import cut_fitted
from engine.tally import Fitted

TOP_LEVELS = 4
FEWEST_ROWS = 16


def grow_looking_ahead(ground: Ground, rules: Rules, rows: Rows, levels: int = TOP_LEVELS) -> Fitted:
    if levels == 0 or rules.max_depth < 2 or len(rows.picked) < FEWEST_ROWS:
        return grow(ground, rules, rows)
    ground = narrowed(ground, rows) if ground.columns.rows > 3 * len(rows.picked) else ground
    greedy = grow(ground, rules._replace(max_depth=2), rows)
    if len(greedy.lines) == 1:
        return greedy
    stump = _best_stump(ground, rules, rows, greedy)
    below = rules._replace(max_depth=rules.max_depth - 1)
    left, right = (grow_looking_ahead(ground, below, side, levels - 1) for side in sides(stump.splits, rows))
    return join(stump, left, right)


def _best_stump(ground: Ground, rules: Rules, rows: Rows, greedy: Fitted) -> Fitted:
    root = cut_fitted(greedy, np.arange(len(greedy.lines)) == 0)
    impurity = impurities(greedy, rules)
    if impurity[greedy.splits.children == 0].sum() == 0:
        return root
    hints = interactions(rows, ground.columns.levels, rules.classes)
    tested = greedy.splits.feature[greedy.splits.children > 0].tolist()
    plot = Plot(ground, rules, rows, [*tested, *(column for hint in hints for column in hint.pair)])
    best = plot.refine(plot.fork(plot.take(root.splits)))
    # A rival must win by more than the best of so many cuts would win by chance.
    margin = impurity[0] / len(rows.picked) * math.log(len(rows.picked) * len(rows.x))
    rivals: list[Fork] = [
        plot.refine(plot.fork(splits))
        for hint in hints
        if (splits := plot.part(hint.pair[0], hint.contrast)) is not None
    ]
    rival = min(rivals, key=lambda fork: fork.impurity, default=best)
    return root._replace(
        splits=plot.give_back((rival if rival.impurity < best.impurity - margin else best).root)
    )
