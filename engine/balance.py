"""The trade between cross-validated loss and size, by which `shrunk` and `auto` choose."""

import numpy as np

from engine.arrays import Flags, Floats, Ints

PRICE, PRICE_IN_ROWS = 0.0048, 1.4
"""Doubling the leaves must take `PRICE + PRICE_IN_ROWS / rows` off the fourth root of the loss, as a share of
the root node's. On a large table that is 2% of the loss where little is explained, and 3.4% where nine tenths
are. The second part pays for the noise in a small table's cross-validation."""

CHANCE = 12
"""The rows' worth of loss that the best of many trees may win over the root node on pure noise."""


def balanced(losses: Floats, root_loss: float, leaves: Ints, rows: float, worthy: Flags) -> int:
    """The flat index of the best worthy candidate, the first on a tie. `leaves` goes along the last axis."""
    shares = np.maximum(losses / (root_loss or 1.0), 1e-12)
    cost = np.where(worthy, shares**0.25 + (PRICE + PRICE_IN_ROWS / rows) * np.log2(leaves), np.inf)
    return int(np.argmax(cost <= cost.min() + 1e-12))


def keeping_the_signal(losses: Floats, root_loss: float, rows: float) -> Flags:
    """A weak signal is never worth its price, however real it is. So a candidate must keep half of what the
    most accurate one wins over the root node, unless that could be chance."""
    least = float(losses.min())
    return losses <= least + max((root_loss - least) / 2, CHANCE * root_loss / rows)
