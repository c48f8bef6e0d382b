"""The trade between cross-validated loss and size, by which `shrunk` and `auto` choose."""

import numpy as np

from engine.arrays import Floats, Ints

PRICE, PRICE_IN_ROWS = 0.0048, 1.4
"""Doubling the leaves must take `PRICE + PRICE_IN_ROWS / rows` off the fourth root of the loss, as a share of
the root node's. On a large table that is 2% of the loss where little is explained, and 3.4% where nine tenths
are. The second part pays for the noise in a small table's cross-validation."""

CHANCE = 12
"""The rows' worth of loss that the best of many trees may win over the root node on pure noise."""


def balanced(losses: Floats, leaves: Ints, root_loss: float, rows: float) -> int:
    """The flat index of the best candidate, the first on a tie. `leaves` goes along the last axis.

    A weak signal is never worth its price, however real it is. So a candidate must also keep half of what
    the most accurate one wins over the root node, unless that could be chance.
    """
    shares = losses / (root_loss or 1.0)
    least = float(shares.min())
    cost = np.maximum(shares, 1e-12) ** 0.25 + (PRICE + PRICE_IN_ROWS / rows) * np.log2(leaves)
    cost[shares > least + max((1 - least) / 2, CHANCE / rows)] = np.inf
    return int(np.argmax(cost <= cost.min() + 1e-12))
