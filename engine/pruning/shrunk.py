"""A step of the path, with hierarchical shrinkage."""

from typing import Any, Literal

import numpy as np

from engine.arrays import Ints
from engine.balance import balanced, keeping_the_signal
from engine.fit import Candidates, Fit
from engine.ladder import Ladder
from engine.pruning.ccp import path_candidates
from engine.pruning.method import Amount, Method, thinned
from engine.scores import Pick, Scores

STRENGTHS = (2.0, 5.0, 12.0, 30.0, 80.0, 200.0)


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

    def pick(self, scores: Scores, leaves: Ints) -> Pick:
        worthy = keeping_the_signal(scores.loss, scores.loss[0, -1], scores.rows)
        return divmod(balanced(scores.blend, scores.blend[0, -1], leaves, scores.rows, worthy), len(leaves))

    def picked(self, ladder: Ladder, pick: Pick) -> dict[str, Any]:
        return {"strength": float(ladder.strengths[pick[0]])}
