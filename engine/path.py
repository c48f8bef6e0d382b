"""The cost-complexity path, stored as one number a node: the alpha at which it stops being split."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import inline, kernel
from engine.shape import child_sums, minima_from_root
from engine.tree import Splits

SAME_STEP = 1e-9
"""Links whose strengths differ by less than this share go in one step."""

_NO_GAIN = 1e-11  # A fall in risk below this share of the node's risk is rounding.


class Path(NamedTuple):
    """One entry for each step. Alpha rises strictly from 0, and the last step is the root."""

    alpha: Floats
    leaves: Ints
    train_risk: Floats
    cv_loss: Floats | None = None
    cv_se: Floats | None = None


def step_at(path: Path, alpha: float) -> int:
    """The step that is optimal at `alpha`, which may have been rounded in its last digits."""
    return int(np.searchsorted(path.alpha, alpha * (1 + SAME_STEP / 10), side="right")) - 1


def _gains(splits: Splits, risk: Floats) -> Floats:
    gain = risk - child_sums(splits, risk)
    return np.where((splits.children > 0) & (gain > _NO_GAIN * risk), gain, 0.0)


def cut_alphas(splits: Splits, risk: Floats) -> Floats:
    """A node is split in T(alpha) if its entry is above alpha. Leaves have 0."""
    nodes = len(risk)
    strength, size = np.zeros(nodes), splits.children.astype(np.float64) - 1
    heaps = _Heaps(strength, *np.full((3, nodes), -1, np.int32))
    _link_strengths(splits.first, splits.children, _gains(splits, risk), size, heaps)
    alpha = minima_from_root(splits, strength)
    inner = np.flatnonzero(alpha)
    order = inner[np.argsort(alpha[inner])]
    rising = alpha[order]
    starts = np.diff(rising, prepend=0.0) > SAME_STEP * rising
    alpha[order] = np.maximum.accumulate(rising * starts)
    return alpha


def path_of(splits: Splits, risk: Floats, alpha: Floats) -> Path:
    inner = np.flatnonzero(alpha)
    alphas, step = np.unique(alpha[inner], return_inverse=True)
    lost = np.bincount(step, splits.children[inner] - 1, len(alphas))
    rise = np.bincount(step, _gains(splits, risk)[inner], len(alphas))
    leaves = 1 + np.append(np.cumsum(lost[::-1])[::-1], 0).astype(np.int32)
    train_risk = risk[splits.children == 0].sum() + np.append(0.0, np.cumsum(rise))
    train_risk[-1] = risk[0]
    return Path(np.append(0.0, alphas), leaves, train_risk)


def midway(alphas: Floats) -> Floats:
    """Where each step is scored: the geometric mean of its interval, and the root at infinity."""
    roots = np.sqrt(alphas)
    return np.append(roots[:-1] * roots[1:], np.inf)


class _Heaps(NamedTuple):
    """Skew heaps of nodes, the strongest on top. They merge in amortised logarithmic time."""

    strength: Floats
    left: Ints
    right: Ints
    top: Ints  # of each branch's heap


@kernel
def _link_strengths(first: Ints, children: Ints, gain: Floats, size: Floats, heaps: _Heaps) -> None:
    """The alpha at which each node would be cut if it were the root.

    A branch's heap holds the cuts on its own path. A node takes over those that would outlast it, since they
    go when it goes, and adds their `gain` and `size` (leaves lost) to its own. Each is taken over once.
    """
    for node in range(len(first) - 1, -1, -1):
        if children[node] == 0:
            continue
        top = -1
        for child in range(first[node], first[node] + children[node]):
            top = _merge(heaps, top, heaps.top[child])
        while top >= 0 and heaps.strength[top] * size[node] > gain[node]:
            gain[node] += gain[top]
            size[node] += size[top]
            top = _merge(heaps, heaps.left[top], heaps.right[top])
        heaps.strength[node] = gain[node] / size[node]
        heaps.left[node], heaps.top[node] = top, node


@inline
def _merge(heaps: _Heaps, one: int, other: int) -> int:
    top = last = -1
    while one >= 0 and other >= 0:
        if heaps.strength[one] < heaps.strength[other]:
            one, other = other, one
        if last < 0:
            top = one
        else:
            heaps.left[last] = one
        last, one = one, heaps.right[one]
        heaps.right[last] = heaps.left[last]
    if last < 0:
        return max(one, other)
    heaps.left[last] = max(one, other)
    return top
