"""One node's rows: added up, and turned into the terms that the scan adds."""

import math
from typing import NamedTuple

from engine.arrays import Floats, Longs
from engine.grow.criteria import line_purity, term
from engine.grow.rules import Rules
from engine.grow.work import LOAD, PART, TARGET, Arena, Terms
from engine.kernel import inline, routine, vectorised
from engine.tally import MEAN, ROWS, SQUARES, SUMS, WEIGHT

_FULL_SCALE = 2.0**61
_NOISE = 1e-11


class Node(NamedTuple):
    start: int
    stop: int
    rows: float
    weight: float
    plain: bool  # every row is whole and weighs 1
    channels: int  # 1 for a numeric target, and for two classes under Gini, which is their variance
    mass_unit: float
    amount_unit: float
    chance: float  # what one free choice gains on pure noise
    tolerance: float  # gains that differ by less are tied


@vectorised
def _total(values: Floats) -> float:
    total = 0.0
    for at in range(len(values)):
        total += values[at]
    return total


@vectorised
def _class_weight(y: Floats, weight: Floats, label: float) -> float:
    total = 0.0
    for at in range(len(y)):
        total += weight[at] * (y[at] == label)
    return total


@vectorised
def _moments(y: Floats, weight: Floats, origin: float, offset: float) -> tuple[float, float]:
    """About `origin + offset`. An origin among the values keeps the digits that a large mean would take."""
    total = squares = 0.0
    for at in range(len(y)):
        distance = _distance(y[at], origin, offset)
        total += weight[at] * distance
        squares += weight[at] * distance * distance
    return total, squares


@inline
def _distance(value: float, origin: float, offset: float) -> float:
    return value - origin - offset


@routine
def summarise(arena: Arena, start: int, stop: int, classes: int, line: Floats) -> float:
    """Fills a node's line. For a numeric target, returns the mean's distance from the first row's value."""
    y, weight = arena.cargo[TARGET][start:stop], arena.cargo[LOAD][start:stop]
    line[ROWS] = _total(arena.cargo[PART][start:stop]) if arena.carried > PART else len(y)
    line[WEIGHT] = _total(weight) if arena.carried > LOAD else len(y)
    if classes > 8:
        for at in range(len(y)):
            line[SUMS + int(y[at])] += weight[at]
    elif classes:  # A pass for each class beats waiting on one counter row after row.
        for label in range(classes):
            line[SUMS + label] = _class_weight(y, weight, float(label))
    elif len(y):
        offset = _moments(y, weight, y[0], 0.0)[0] / line[WEIGHT]
        line[MEAN], line[SQUARES] = y[0] + offset, _moments(y, weight, y[0], offset)[1]
        return float(offset)
    return 0.0


@routine
def is_pure(line: Floats, classes: int) -> bool:
    present = 0
    for label in range(classes):
        present += line[SUMS + label] > 0
    return present < 2 if classes else bool(line[SQUARES] == 0)


@routine
def take_up(
    arena: Arena, terms: Terms, rules: Rules, start: int, stop: int, line: Floats, offset: float
) -> Node:
    """Fills `terms` for an impure node."""
    y, weight = arena.cargo[TARGET][start:stop], arena.cargo[LOAD][start:stop]
    plain = arena.carried == LOAD
    mass_unit = 1.0 if plain else line[WEIGHT] / _FULL_SCALE
    if not plain:
        mass, per_unit = terms.mass[start:stop], 1 / mass_unit
        for at in range(len(y)):
            mass[at] = max(1, int(weight[at] * per_unit))
    heft = 1.0 if plain or not rules.level_penalty else _heft(y, weight, line, rules.classes)
    channels, earliest, latest = 0, 0, 0
    for label in range(rules.classes):
        if line[SUMS + label] > 0:
            terms.channel_of[label] = channels
            earliest, latest = label if channels == 0 else earliest, label
            channels += 1
    if channels > 2 or rules.entropy:
        channel = terms.channel[start:stop]
        for at in range(len(y)):
            channel[at] = terms.channel_of[int(y[at])]
        own = line_purity(line, rules.entropy)
        size = abs(term(line[WEIGHT], True)) + line[WEIGHT] if rules.entropy else line[WEIGHT]
        impurity = -own if rules.entropy else line[WEIGHT] - own
        chance = heft / math.log(4) if rules.entropy else heft * impurity / (channels - 1) / line[WEIGHT]
        tolerance = _NOISE * (impurity + size / 100)
        return Node(start, stop, line[ROWS], line[WEIGHT], plain, channels, mass_unit, 0.0, chance, tolerance)
    origin, stretch, impurity = y[0], 1.0, line[SQUARES]
    if rules.classes:
        share = line[SUMS + latest] / line[WEIGHT]
        origin, offset, stretch = earliest, share * (latest - earliest), math.sqrt(2) / (latest - earliest)
        impurity = 2 * share * line[SUMS + earliest]
    amount_unit = math.sqrt(impurity * line[WEIGHT]) / _FULL_SCALE  # No sum of amounts can be larger.
    _fill_amounts(y, weight, origin, offset, stretch / amount_unit, terms.amount[start:stop])
    chance, tolerance = heft * impurity / line[WEIGHT], _NOISE * impurity
    return Node(start, stop, line[ROWS], line[WEIGHT], plain, 1, mass_unit, amount_unit, chance, tolerance)


@routine
def _heft(y: Floats, weight: Floats, line: Floats, classes: int) -> float:
    """The mean weight of the rows that make the impurity. What noise gains grows with it."""
    own = line_purity(line, False) / line[WEIGHT] if classes else 0.0
    total = weighted = 0.0
    for at in range(len(y)):
        if classes:
            square = 1 + own - 2 * line[SUMS + int(y[at])] / line[WEIGHT]
        else:
            square = (y[at] - line[MEAN]) ** 2
        part = weight[at] * max(square, 0.0)
        total, weighted = total + part, weighted + part * weight[at]
    return weighted / total if total > 0 else 0.0


@inline
def _fill_amounts(y: Floats, weight: Floats, origin: float, offset: float, factor: float, out: Longs) -> None:
    for at in range(len(y)):
        out[at] = int(weight[at] * _distance(y[at], origin, offset) * factor)
