"""Cost-complexity pruning: four ways to pick a step of the path."""

from typing import ClassVar, Literal

import numpy as np

from engine.arrays import Ints
from engine.fit import Candidates, Fit
from engine.ladder import LOSS, Ladder
from engine.path import midway, step_at
from engine.pruning.method import Amount, Method
from engine.scores import Pick, Scores, smallest_within


def path_candidates(fit: Fit, whole: Fit) -> Candidates:
    """Each step of the whole path, on the fit's own tree."""
    grown = fit.full()
    return Candidates(grown, Ladder(grown.alpha(), midway(whole.full().path().alpha)))


class OnPath(Method):
    """It picks from the path's own cross-validation."""

    @property
    def tuned(self) -> bool:
        return True

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        return path_candidates(fit, whole)


class CcpMin(OnPath):
    """The step of least cross-validated loss."""

    method: Literal["ccp_min"] = "ccp_min"


class CcpOneSe(OnPath):
    """The smallest tree within one standard error of the least cross-validated loss."""

    method: Literal["ccp_1se"] = "ccp_1se"

    def pick(self, scores: Scores, leaves: Ints) -> Pick:
        return 0, smallest_within(scores.loss[0], scores.se[0, smallest_within(scores.loss[0])])


class CcpValidation(Method):
    """The step of least loss on the validation rows."""

    validates: ClassVar[bool] = True
    method: Literal["ccp_validation"] = "ccp_validation"

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        grown, validation = fit.validated()
        alphas = grown.path().alpha
        losses = grown.climb(Ladder(grown.alpha(), alphas), validation.packed())[0, :, LOSS]
        return grown.keeping(grown.alpha() > alphas[smallest_within(losses)])


class CcpAlpha(Method):
    """The step that is optimal at a given alpha."""

    method: Literal["ccp_alpha"] = "ccp_alpha"
    alpha: Amount

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        grown = fit.full()
        path = grown.path()
        return Candidates(grown, Ladder(grown.alpha(), np.array([path.alpha[step_at(path, self.alpha)]])))
