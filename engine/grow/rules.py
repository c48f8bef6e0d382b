"""What the grower is asked to do."""

from typing import NamedTuple

CART, ID3, C45 = range(3)

SLACK = 1e-6
"""C4.5 compares gains and weights with this tolerance. Shared rows, which are fractions, use it too."""


class Rules(NamedTuple):
    algorithm: int = CART
    classes: int = 0  # 0 for regression
    entropy: bool = False  # otherwise Gini, or squared error
    max_depth: int = 1 << 30
    split_rows: float = 2.0  # the least that a node needs to be split
    split_weight: float = 0.0
    leaf_rows: float = 1.0  # the least in each branch that is not empty
    leaf_weight: float = 0.0  # C4.5's M
    min_gain: float = 0.0
    level_penalty: bool = False
