"""Whether one column gives the target away.

Put the rows in the order of the column. If it does, each row's target is nearly that of the next. No row
vouches for itself, so a column of noise fails the test however well a deep tree fits it.
"""

import numpy as np

import engine
from service.reading.cells import Floats

SUSPECT = 0.2
"""A column with less of the grown tree's importance is not tested."""

ROWS = 10_000
FEWEST_ROWS = 20

# What may remain, as a share of the difference between neighbours in a random order.
CHANGES_OF_CLASS = 0.05
SQUARED_DIFFERENCE = 0.02


def _gives_class_away(ordered: Floats) -> bool:
    counts = np.bincount(ordered.astype(np.intp))
    borders = np.count_nonzero(counts) - 1  # the changes that even a perfect column leaves
    by_chance = len(ordered) - np.square(counts).sum() / len(ordered) - borders
    changes = np.count_nonzero(np.diff(ordered)) - borders
    return bool(by_chance >= FEWEST_ROWS / 2 and changes <= CHANGES_OF_CLASS * by_chance)


def _gives_amount_away(ordered: Floats) -> bool:
    remaining = np.square(np.diff(ordered)).mean() / 2
    return bool(ordered.min() < ordered.max() and remaining < SQUARED_DIFFERENCE * ordered.var())


def find_leaks(problem: engine.Problem, full: engine.Tree) -> list[int]:
    x, y = problem.sample.x, problem.sample.y
    if len(y) < FEWEST_ROWS:
        return []
    suspects = np.flatnonzero(engine.importance(full, len(x)) >= SUSPECT).tolist()
    # In random order, or the ties in a file that is sorted by its target would look like a leak.
    rows = np.random.default_rng(0).choice(len(y), min(len(y), ROWS), replace=False)
    gives_away, y = _gives_class_away if problem.classes else _gives_amount_away, y[rows]
    return [column for column in suspects if gives_away(y[np.argsort(x[column, rows])])]
