"""Where a threshold goes between the values on either side of its cut."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.problem import Rows

_POWERS = 10.0 ** np.arange(23)  # Doubles hold these exactly.


def midpoints(low: Floats, high: Floats) -> Floats:
    """Always `low <= threshold < high`, unless `high` is infinite: then so is the threshold."""
    middle = low / 2 + high / 2
    return np.where((low <= middle) & (middle < high) | np.isinf(high), middle, low)


def short_decimals(low: Floats, high: Floats, grain: Floats) -> Floats:
    """Midpoints without digits below a thousandth of the gap, or rounded down to a multiple of `grain`."""
    middle = midpoints(low, high)
    with np.errstate(all="ignore"):
        digits = np.nan_to_num(3 - np.floor(np.log10(high - low))).clip(-22, 22).astype(np.intp)
        up, down = _POWERS[digits.clip(min=0)], _POWERS[(-digits).clip(min=0)]
        short = np.rint(middle * up / down) * down / up
        if grain.any():
            short = np.where(grain > 0, np.floor(middle / grain) * grain, short)
    return np.where((low <= short) & (short < high), short + 0.0, middle)


def training_values(low: Floats, high: Floats, feature: Ints, rows: Rows) -> Floats:
    """C4.5's thresholds: the largest training value that does not exceed each midpoint."""
    thresholds = midpoints(low, high)
    for column in np.unique(feature):
        values, cuts = np.sort(rows.x[column, rows.picked]), feature == column
        thresholds[cuts] = values[np.searchsorted(values, thresholds[cuts], side="right") - 1]
    return thresholds
