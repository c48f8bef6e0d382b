"""C4.5's error-based pruning."""

from statistics import NormalDist
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from engine.fit import Candidates, Fit
from engine.graft import Judge, graft
from engine.pruning.method import Method


class Ebp(Method):
    """Prunes by an upper confidence limit on each leaf's training errors."""

    counts_errors: ClassVar[bool] = True
    method: Literal["ebp"] = "ebp"
    confidence: Annotated[float, Field(gt=0, le=0.5)] = 0.25
    """Lower prunes more."""
    raising: bool = True
    """Whether the heaviest child's branch may take its parent's place."""

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        grown = fit.full()
        judge = Judge(self.confidence, -NormalDist().inv_cdf(self.confidence), self.raising)
        return graft(
            fit.job, grown, judge, np.zeros(len(grown.fitted.lines), np.bool_), np.empty(0, np.int32)
        )
