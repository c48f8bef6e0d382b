"""Reduced-error pruning with grafts."""

from typing import ClassVar, Literal

import numpy as np

from engine.fit import Candidates, Fit
from engine.graft import Judge, graft
from engine.pruning.method import Method


class RepGraft(Method):
    """As `rep`, but a child's branch may also take its parent's place."""

    validates: ClassVar[bool] = True
    method: Literal["rep_graft"] = "rep_graft"
    order: Literal["bottom_up", "top_down", "random"] = "bottom_up"
    """Whether each node is judged after its children, before them, or either by the toss of a coin."""

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        grown, validation = fit.validated()
        chance = {"bottom_up": 0.0, "top_down": 1.0, "random": 0.5}[self.order]
        early = np.random.default_rng(fit.job.nursery.options.seed).random(len(grown.fitted.lines)) < chance
        return graft(fit.job, grown, Judge(), early, validation.picked)
