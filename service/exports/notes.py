"""What every export says about itself."""

from engine import SHARED
from service.models.served import Served
from service.rules.outcomes import counted
from service.rules.words import legible

SHARING = "A row with a missing value or an unseen level at a test is shared between its branches"


def heading(served: Served) -> str:
    return f"{legible(served.target.name)}: {counted(served.tree.leaves, 'leaf', 'leaves')}, {source(served)}"


def source(served: Served) -> str:
    return f"model {served.model_id}, subtree {legible(served.subtree)}"


def shares_rows(served: Served) -> bool:
    """Whether some row could go down several branches at once."""
    splits = served.tree.splits
    tests_levels = splits.level_stop > splits.level_start
    shared = (splits.missing == SHARED) | (tests_levels & (splits.unseen == SHARED))
    return bool(shared[splits.children > 0].any())
