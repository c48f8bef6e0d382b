"""A step of the path, with hierarchical shrinkage."""

from typing import Any, Literal

import numpy as np

from engine.fit import Candidates, Fit
from engine.ladder import Ladder
from engine.pruning.ccp import path_candidates
from engine.pruning.method import Amount, Method, thinned
from engine.scores import Pick, Scores, smallest_within

STRENGTHS = (1.0, 3.0, 10.0, 30.0, 100.0)


class Shrunk(Method):
    """Pulls each node's value towards its ancestors', the more so the fewer rows they have."""

    method: Literal["shrunk"] = "shrunk"
    strength: Amount | None = None
    """In rows. By default the folds pick it."""

    @property
    def tuned(self) -> bool:
        return True

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        grown, steps = path_candidates(fit, whole)
        strengths = np.array(STRENGTHS if self.strength is None else [self.strength])
        return Candidates(grown, Ladder(steps.level, thinned(steps.settings), strengths))

    def pick(self, scores: Scores) -> Pick:
        strength = int(np.argmin(scores.loss.min(axis=1)))
        losses = scores.loss[strength]
        return strength, smallest_within(losses, scores.se[strength, smallest_within(losses)] / 2)

    def picked(self, ladder: Ladder, pick: Pick) -> dict[str, Any]:
        return {"strength": float(ladder.strengths[pick[0]])}
