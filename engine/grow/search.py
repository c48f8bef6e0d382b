"""The best split of a node, among all columns."""

import math

from engine.arrays import Floats
from engine.grow.columns import Columns
from engine.grow.counted import counted_split
from engine.grow.criteria import term
from engine.grow.groups import add_up, list_present
from engine.grow.node import Node
from engine.grow.rules import C45, CART, ID3, SLACK, Rules
from engine.grow.scan import Cut, no_cut
from engine.grow.sorted import cart_threshold, shared_threshold
from engine.grow.sweeps import count_cuts
from engine.grow.work import Arena, Groups, Terms
from engine.kernel import inline, routine

FREE_LEVELS = 12
"""On pure noise, the best subset of so many levels gains about as much as the best threshold of a numeric
column, and each further level adds 2/pi of `Node.chance`. `level_penalty` takes twice that off, because
what noise gains on the training rows it loses again on new ones."""

# C4.5 keeps a line for each column: GAIN for each unit of weight (-1 without a split), its RATIO, and AT.
GAIN, RATIO, AT = range(3)


@inline
def is_counted(columns: Columns, column: int) -> bool:
    return bool(columns.group_start[column + 1] > columns.group_start[column])


@routine
def search(
    columns: Columns,
    arena: Arena,
    terms: Terms,
    groups: Groups,
    rules: Rules,
    node: Node,
    found: Floats,
    rows: int,
) -> tuple[int, Cut]:
    """The column is -1 if the node is to stay a leaf. `rows` is the size of the root."""
    if columns.groups.shape[1]:
        add_up(columns, arena, terms, groups, node)
    if node.plain and node.channels == 1 and len(arena.order):
        count_cuts(node, terms.scale)
    least = rules.min_gain * node.weight - node.tolerance
    if rules.algorithm == ID3:
        least = max(least, node.tolerance)
    if rules.algorithm == C45:
        least = SLACK * node.weight
        node = Node(*node[:-1], least)
    winner, best, lead = -1, no_cut(), -math.inf
    for column in range(len(columns.x)):
        bar, penalty = max(least, lead), 0.0
        if is_counted(columns, column):
            (present,) = list_present(columns, arena, groups, node, column)
            if rules.level_penalty and columns.levels[column]:
                penalty = 4 / math.pi * node.chance * max(len(present) - FREE_LEVELS, 0)
                bar = max(least, lead + penalty)
            cut = counted_split(columns, groups, present, terms.gains, rules, node, column, bar)
        elif rules.algorithm == CART:
            cut = cart_threshold(columns, arena, terms, rules, node, column, bar)
        else:
            cut = shared_threshold(columns, arena, terms, rules, node, column, bar, groups.sums[0])
        if rules.algorithm == C45:
            _rate(cut, columns.levels[column] > 0, node.weight, found[column])
        elif cut.gain > bar:
            winner, best, lead = column, cut, cut.gain - penalty + node.tolerance
    if rules.algorithm == C45:
        winner = _best_ratio(columns, found, rules.min_gain, rows)
        best = Cut(0.0, int(found[winner, AT]), False, 0.0, 0.0, 0)
    return winner, best


@inline
def _rate(cut: Cut, multiway: bool, weight: float, line: Floats) -> None:
    line[GAIN], line[AT] = -1, cut.at
    if cut.at < 0:
        return
    gain, spread = max(cut.gain, 0.0) / weight, cut.left_weight
    if not multiway:
        gain -= math.log2(cut.allowed) / weight
        spread = term(cut.left_weight, True) + term(cut.known_weight - cut.left_weight, True)
    if multiway or gain > SLACK:
        information = term(weight, True) - spread - term(weight - cut.known_weight, True)
        line[GAIN], line[RATIO] = gain, gain * weight / information if information > SLACK else 0.0


@inline
def _best_ratio(columns: Columns, found: Floats, min_gain: float, rows: int) -> int:
    """Among the columns of at least average gain. Those with very many levels do not lift the average."""
    many, all_many = 0.3 * rows - SLACK, True
    for levels in columns.levels:
        all_many &= levels >= many
    total, averaged = 0.0, 0
    for column in range(len(found)):
        if found[column, GAIN] >= 0 and (all_many or columns.levels[column] < many):
            total, averaged = total + found[column, GAIN], averaged + 1
    winner, best = -1, 0.0
    for column in range(len(found) if averaged else 0):
        gain, ratio = found[column, GAIN], found[column, RATIO]
        if gain >= max(total / averaged - 1e-3, min_gain) and ratio > best + SLACK:
            winner, best = column, ratio
    return winner
