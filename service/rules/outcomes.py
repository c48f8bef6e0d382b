"""What a node predicts and what it rests on, as people read it."""

import math

from service.models.served import Served
from service.rules.words import plain


def percent(share: float) -> str:
    """With enough digits that a rare event never reads as 0%, nor its opposite as 100%."""
    margin = min(share, 1 - share)
    if margin < 1e-12:
        return f"{abs(share):.0%}"
    return f"{share:.{1 if margin > 0.0005 else -math.floor(math.log10(margin)) - 2}%}"


def amount(rows: float) -> str:
    """A number of rows, which is fractional where rows were shared."""
    return f"{rows:.2f}".rstrip("0").rstrip(".")


def counted(number: float, one: str = "row", many: str = "rows") -> str:
    return f"{amount(number)} {one if number == 1 else many}"


def rounded(served: Served, mean: float) -> str:
    """A mean with the digits that tell it from the tree's other means."""
    scale = min(abs(mean), math.sqrt(served.tree.risk.item(0)))
    return repr(round(mean, max(0, 3 - math.floor(math.log10(scale)))) if scale else mean).removesuffix(".0")


def shares(served: Served, node: int) -> str:
    """The probability and the training rows of each class that the node holds; nothing in regression."""
    tree = served.tree
    classes = zip(served.classes or (), tree.value[node].tolist(), tree.counts[node].tolist(), strict=False)
    return ", ".join(f"{plain(name)} {percent(p)} ({amount(n)})" for name, p, n in classes if p or n)


def evidence(served: Served, node: int) -> str:
    """Such as `1000 rows: no 99.9% (999), yes 0.1% (1)`."""
    rows = served.tree.rows.item(node)
    if not rows:
        return "0 rows, so it predicts as its parent"
    return f"{counted(rows)}: {shares(served, node)}" if served.classes else counted(rows)


def outcome(served: Served, node: int) -> str:
    """The prediction, to the last digit, and its evidence."""
    return f"{plain(served.predictions[node])}  [{evidence(served, node)}]"
