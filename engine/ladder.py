"""The losses of a whole sequence of nested prunings, from one pass of the rows."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Entries, Floats, Ints, floats
from engine.kernel import inline, kernel
from engine.objective import Metric, Objective
from engine.path import Path
from engine.prediction import label
from engine.problem import Rows, Sample
from engine.routing import Way, descend, new_way
from engine.sorting import sort_by_key
from engine.tree import Splits, Tree

# What is summed over the rows, each times the row's weight. WRONG counts plain errors.
LOSS, SQUARED, WRONG = range(3)

UNSHRUNK = np.zeros(1)
_MSE, _BRIER, _ERROR = range(3)
_METRICS = {"mse": _MSE, "brier": _BRIER, "error": _ERROR}


class Ladder(NamedTuple):
    """The candidates among which a method picks: each setting, at each strength of shrinkage."""

    level: Floats  # a node is split at the settings below its level, which is at most its parent's
    settings: Floats  # rising
    strengths: Floats = UNSHRUNK

    def rungs(self) -> Ints:
        """The number of settings at which each node is split."""
        rung, inner = np.zeros(len(self.level), np.int32), np.flatnonzero(self.level > self.settings[0])
        rung[inner] = np.searchsorted(self.settings, self.level[inner])
        return rung

    def leaves(self, splits: Splits) -> Ints:
        """At each setting."""
        added = np.bincount(self.rungs(), np.maximum(splits.children - 1, 0), len(self.settings) + 1)
        return 1 + np.cumsum(added[:0:-1])[::-1].astype(np.int32)


class _Climb(NamedTuple):
    values: Floats
    weight: Floats
    rung: Ints
    strengths: Floats
    metric: int
    costs: Floats
    order: Entries  # the rest is room for one row
    key: Floats
    prediction: Floats


def climb(
    splits: Splits, values: Floats, weight: Floats, ladder: Ladder, rows: Rows, objective: Objective
) -> Floats:
    """Sums over the rows, shaped (strengths, settings, 3)."""
    nodes, rung = len(values), ladder.rungs()
    room = np.empty(nodes, np.uint32), np.empty(nodes), np.empty(values.shape[1])
    metric, costs = _METRICS[objective.metric], objective.cost_matrix
    state = _Climb(values, floats(weight), rung, ladder.strengths, metric, costs, *room)
    changes = np.zeros((len(ladder.strengths), len(ladder.settings) + 1, 3))
    _climb(splits._replace(children=splits.children * (rung > 0)), state, rows, new_way(splits), changes)
    return np.maximum(np.cumsum(changes[:, :0:-1], axis=1)[:, ::-1], 0)


def path_losses(full: Tree, path: Path, sample: Sample, metric: Metric, costs: Floats | None) -> Floats:
    """The mean loss of every step on some rows."""
    weight = np.ones(len(sample.y)) if sample.weight is None else sample.weight
    rows = Rows(floats(sample.x), floats(sample.y), floats(weight), np.arange(len(weight), dtype=np.int32))
    sums = climb(
        full.splits, full.value, full.rows, Ladder(full.alpha, path.alpha), rows, Objective(metric, costs)
    )
    return sums[0, :, LOSS] / float(weight.sum())


@kernel
def _climb(splits: Splits, state: _Climb, rows: Rows, way: Way, changes: Floats) -> None:
    """`changes[strength, rung]` gets what the sums change by when the nodes of that rung are split.

    Going from the root's setting to the finest, a row's prediction moves once for each node on its way.
    """
    prediction, values = state.prediction, state.values
    for row in rows.picked:
        length = descend(splits, rows.x, row, way)
        for at in range(length):
            state.order[at], state.key[at] = at, -state.rung[way.parent[at]]
        state.key[0] = 1 - changes.shape[1]
        if way.part[length - 1] < 1:
            sort_by_key(state.order[:length], state.key)
        for strength in range(len(state.strengths)):
            loss = wrong = 0.0
            for channel in range(len(prediction)):
                prediction[channel] = values[0, channel]
            for turn in range(length):
                at = state.order[turn]
                node, parent, part = way.node[at], way.parent[at], way.part[at]
                part /= 1 + state.strengths[strength] / state.weight[parent]
                for channel in range(len(prediction)):
                    prediction[channel] += part * (values[node, channel] - values[parent, channel])
                if turn + 1 < length and state.key[state.order[turn + 1]] == state.key[at]:
                    continue
                new_loss, new_wrong = _judge(prediction, rows.y[row], state.metric, state.costs)
                change, weight = changes[strength, int(-state.key[at])], rows.weight[row]
                change[LOSS] += weight * (new_loss - loss)
                change[SQUARED] += weight * (new_loss * new_loss - loss * loss)
                change[WRONG] += weight * (new_wrong - wrong)
                loss, wrong = new_loss, new_wrong


@inline
def _judge(prediction: Floats, y: float, metric: int, costs: Floats) -> tuple[float, float]:
    if metric == _MSE:
        return (prediction[0] - y) ** 2, 0.0
    actual, predicted = int(y), label(prediction, costs)
    wrong = 1.0 if predicted != actual else 0.0
    if metric == _ERROR:
        return costs[actual, predicted] if len(costs) else wrong, wrong
    brier = 0.0
    for channel in range(len(prediction)):
        brier += (prediction[channel] - (channel == actual)) ** 2
    return brier, wrong
