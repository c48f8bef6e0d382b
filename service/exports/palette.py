"""The colours of a picture. Readers with any common colour blindness can tell them apart."""

from typing import NamedTuple

import numpy as np

from service.models.served import Served
from service.rules.outcomes import rounded
from service.rules.words import legible

CLASS_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#30343b")
"""Okabe and Ito's."""

RANK_COLOURS = ("#0072b2", "#7fb8d8", "#bfdceb")
"""With more classes than colours, a node's three likeliest get these."""

MEAN_COLOURS = ("#9ecae1", "#6baed6", "#4292c6", "#2171b5", "#08519c", "#08306b")
"""From the least mean to the greatest: ColorBrewer's blues."""


class Band(NamedTuple):
    """A part of a node's bar."""

    colour: str
    share: float


class Palette:
    def __init__(self, served: Served) -> None:
        self.served = served
        self.by_class = 0 < len(served.classes or ()) <= len(CLASS_COLOURS)
        self.least, self.greatest = served.tree.value.min().item(), served.tree.value.max().item()

    def bands(self, node: int) -> list[Band]:
        """The classes' probabilities, or where the mean lies among the tree's means."""
        value = self.served.tree.value[node]
        if self.by_class:
            return [Band(*band) for band in zip(CLASS_COLOURS, value.tolist(), strict=False) if band[1]]
        if self.served.classes:
            return [Band(*band) for band in zip(RANK_COLOURS, np.sort(value)[::-1].tolist(), strict=False)]
        position = (value.item(0) - self.least) / ((self.greatest - self.least) or 1)
        return [Band(MEAN_COLOURS[round(position * (len(MEAN_COLOURS) - 1))], 0.04 + 0.96 * position)]

    def colour(self, node: int) -> str:
        """The colour of the node's prediction."""
        return CLASS_COLOURS[self.served.labels[node]] if self.by_class else self.bands(node)[0].colour

    def legend(self) -> list[tuple[str, str]]:
        """Pairs of a colour and its meaning."""
        served = self.served
        if served.classes:
            names = map(legible, served.classes) if self.by_class else ("likeliest class", "second", "third")
            return list(zip(CLASS_COLOURS if self.by_class else RANK_COLOURS, names, strict=False))
        return [
            (MEAN_COLOURS[0], f"least mean, {rounded(served, self.least)}"),
            (MEAN_COLOURS[-1], f"greatest mean, {rounded(served, self.greatest)}"),
        ]
