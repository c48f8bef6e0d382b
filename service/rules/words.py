"""Conditions as people read them. Thresholds keep every digit, so the printed tree is the served tree."""

import math
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from service.reading.column import Column
from service.rules.conditions import Condition, Interval, Levels

Op = Literal["<=", ">", "in", "not_in", "is_missing", "not_missing"]
Value = str | int | float

FEW_LEVELS = 12
"""Up to this many levels are named even where it would be shorter to name those that are left out."""

SYNTAX = re.compile(r"""[,{}]|\s(and|or)\s|^["\s]|\s$|^$""", re.IGNORECASE)


class Clause(NamedTuple):
    """A condition in its column's own values."""

    op: Op | Literal["between"]
    value: Value | list[Value] | None
    also: tuple[str, ...] = ()  # what else comes this way: "missing", "unseen", "other"


def clause(column: Column, condition: Condition) -> Clause:
    """Exact on its own. `unseen` stands for a level that is nowhere in the training rows."""
    if condition.empty:
        return Clause("is_missing", None) if condition.missing else Clause("in", [])
    also = ("missing",) if condition.missing else ()
    if condition.total:
        return Clause("not_missing", None, also)
    if isinstance(condition, Interval):
        return _bounds(column, condition, also)
    codes, known = condition.codes, len(column.levels)
    if condition.inverted and known - len(codes) <= max(len(codes), FEW_LEVELS):
        return Clause("in", named(column, set(range(known)) - codes), (*also, "unseen"))
    return Clause("not_in" if condition.inverted else "in", named(column, codes), also)


def branch_clause(column: Column, condition: Condition) -> Clause:
    """Exact beside its siblings. `other` stands for a level that none of them names."""
    if not (isinstance(condition, Levels) and condition.listed) or condition.empty:
        return clause(column, condition)
    other = condition.inverted or len(condition.codes) > len(condition.listed)
    return Clause(
        "in", named(column, condition.listed), ("other",) * other + ("missing",) * condition.missing
    )


def named(column: Column, codes: Iterable[int]) -> list[Value]:
    return [column.levels[code] for code in sorted(codes)]


def _bounds(column: Column, interval: Interval, also: tuple[str, ...]) -> Clause:
    if interval.low == -math.inf:
        return Clause("<=", column.show(interval.high), also)
    if interval.high == math.inf:
        return Clause(">", column.show(interval.low), also)
    return Clause("between", [column.show(interval.low), column.show(interval.high)], also)


def legible(value: object) -> str:
    """A name, level or class on one line, with nothing in it that could steer a terminal."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def plain(value: object) -> str:
    """The same for use in a sentence: in quotes if it could pass for syntax."""
    text = legible(value)
    return '"' + text.replace('"', '""') + '"' if SYNTAX.search(text) else text


def comparison(name: str, clause: Clause) -> str:
    """The clause without what else comes its way, such as `3 < x <= 5` or `x in {a, b}`."""
    subject = plain(name)
    match clause.op, clause.value:
        case "between", [low, high]:
            return f"{low} < {subject} <= {high}"
        case "in" | "not_in", [level]:
            return f"{subject} {'=' if clause.op == 'in' else '!='} {plain(level)}"
        case op, list(levels):
            return f"{subject} {op.replace('_', ' ')} {{{', '.join(map(plain, levels))}}}"
        case op, None:
            return f"{subject} is {'missing' if op == 'is_missing' else 'not missing'}"
    return f"{subject} {clause.op} {clause.value}"


def phrase(name: str, clause: Clause) -> str:
    """The whole clause, such as `x <= 5 or missing`."""
    return " or ".join((comparison(name, clause), *clause.also))
