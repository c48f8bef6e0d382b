"""What a node predicts and what it rests on, as people read it."""

import math

from service.models.served import Served
from service.rules.words import plain

NAMED_CLASSES = 4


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
    """The probability and the training rows of each class that the node holds, or of the likeliest."""
    names, value, counts = (
        served.classes or (),
        served.tree.value[node].tolist(),
        served.tree.counts[node].tolist(),
    )
    held = [k for k, (share, rows) in enumerate(zip(value, counts, strict=True)) if share or rows]
    rest = []
    if len(held) > NAMED_CLASSES + 1:
        held.sort(key=value.__getitem__, reverse=True)
        held, others = held[:NAMED_CLASSES], held[NAMED_CLASSES:]
        share, rows = (sum(column[k] for k in others) for column in (value, counts))
        rest = [f"{len(others)} other classes {percent(share)} ({amount(rows)})"]
    return ", ".join([f"{plain(names[k])} {percent(value[k])} ({amount(counts[k])})" for k in held] + rest)


def evidence(served: Served, node: int) -> str:
    """Such as `1000 rows: no 99.9% (999), yes 0.1% (1)`."""
    rows = served.tree.rows.item(node)
    if not rows:
        return "0 rows, so it predicts as its parent"
    return f"{counted(rows)}: {shares(served, node)}" if served.classes else counted(rows)


def outcome(served: Served, node: int) -> str:
    """The prediction and its evidence. A leaf's mean is what predict gives, so it keeps every digit."""
    prediction, exact = served.predictions[node], served.classes or not served.tree.splits.children.item(node)
    return f"{plain(prediction) if exact else rounded(served, float(prediction))}  [{evidence(served, node)}]"
