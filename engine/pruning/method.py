"""What a pruning method is."""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from engine.arrays import Floats, Ints
from engine.fit import Candidates, Fit
from engine.ladder import Ladder
from engine.scores import Pick, Scores, smallest_within

Amount = Annotated[float, Field(ge=0, le=1e300, allow_inf_nan=False)]

MOST_SETTINGS = 200


class Method(BaseModel):
    """Its fields are its parameters. It offers one pruning, or a ladder for the folds to pick from."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    counts_errors: ClassVar[bool] = False
    """Whether it is defined on error counts alone, which rules out regression and costs."""

    validates: ClassVar[bool] = False
    """Whether it prunes `Fit.validated`. Such methods can run beside the others, on a tree of their own."""

    method: str
    name: Annotated[str, Field(pattern=r"^[^:\x00-\x1f]+$", max_length=100)] | None = None
    """What the variant is called. By default, the method."""

    @property
    def tuned(self) -> bool:
        """Whether it needs folds."""
        return False

    def candidates(self, fit: Fit, whole: Fit) -> Candidates:
        """`fit` is a fold, or `whole` itself. The settings and strengths must be the same for all folds."""
        raise NotImplementedError

    def pick(self, scores: Scores, leaves: Ints) -> Pick:
        """`leaves` gives the size of the whole tree at each setting."""
        return 0, smallest_within(scores.loss[0])

    def picked(self, ladder: Ladder, pick: Pick) -> dict[str, Any]:
        """The parameters that tuning settled."""
        return {}


def thinned(settings: Floats) -> Floats:
    """At most MOST_SETTINGS, with both ends: every small tree, and larger ones at even ratios."""
    if len(settings) <= MOST_SETTINGS:
        return settings
    return settings[-np.unique(np.rint(np.geomspace(1, len(settings), MOST_SETTINGS)).astype(np.intp))[::-1]]
