"""A condition as an SQL predicate that is true for exactly the rows that meet it."""

import math
from collections.abc import Sequence

import numpy as np

from service.exports.sql_literals import identifier, literal
from service.reading.column import Column
from service.reading.levels import fold
from service.rules.conditions import Condition, Interval, Levels

LONGEST_CHAIN = 100
"""SQLite refuses an expression 1,000 deep, and each AND in a row adds one."""


def conjunction(terms: Sequence[str]) -> str:
    if len(terms) <= LONGEST_CHAIN:
        return " AND ".join(terms) or "1 = 1"
    starts = range(0, len(terms), LONGEST_CHAIN)
    return conjunction([f"({conjunction(terms[start : start + LONGEST_CHAIN])})" for start in starts])


class SqlColumn:
    def __init__(self, column: Column) -> None:
        self.column, self.value = column, _without_marks(column)
        levels = column.levels
        self.any_case = len(set(map(fold, levels))) == len(levels) and any(
            v.lower() != v.upper() for v in levels
        )
        """Predict finds such levels in any letter case and with spaces around them, so SQL must too."""

    def predicate(self, condition: Condition) -> str:
        if condition.empty:
            return f"{self.value} IS NULL" if condition.missing else "1 = 0"
        if condition.total:
            test = f"{self.value} IS NOT NULL"
        else:
            test = self._within(condition) if isinstance(condition, Interval) else self._among(condition)
        return f"({test} OR {self.value} IS NULL)" if condition.missing else test

    def _within(self, interval: Interval) -> str:
        name, show, low, high = self.value, self.column.show, interval.low, interval.high
        dated, terms = self.column.type == "datetime", []
        if low > -math.inf:
            terms.append(f"NOT {_until(name, low)}" if dated else f"{name} > {literal(show(low))}")
        if high < math.inf:
            terms.append(_until(name, high) if dated else f"{name} <= {literal(show(high))}")
        return conjunction(terms)

    def _among(self, levels: Levels) -> str:
        subject = f"lower(trim(CAST({self.value} AS TEXT)))" if self.any_case else self.value
        members = ", ".join(map(self._member, sorted(levels.codes)))
        return f"{subject} {'NOT IN' if levels.inverted else 'IN'} ({members})"

    def _member(self, code: int) -> str:
        if (
            self.column.boolean
        ):  # SQLite holds 1 and 0, PostgreSQL true and false, and either may hold the words
            return "'true', '1'" if self.column.label(code) else "'false', '0'"
        level = self.column.levels[code]
        return f"lower({literal(level)})" if self.any_case and level != level.lower() else literal(level)


def _without_marks(column: Column) -> str:
    """The column, with NULL for what the upload's `na=` declared missing, such as -999."""
    value = identifier(column.name)
    marks: Sequence[object] = column.marks.numbers if column.type == "numeric" else ()
    if column.type == "categorical" and column.na:
        value, marks = f"CAST({value} AS TEXT)", column.na
    for mark in marks:
        value = f"NULLIF({value}, {literal(mark)})"
    return value


def _until(name: str, microseconds: float) -> str:
    """PostgreSQL needs only the first test. SQLite compares ISO text, whose spellings sort apart."""
    day, time = str(np.datetime64(int(microseconds), "us")).split("T")
    tests = [f"{name} <= '{day} {time}Z'", f"{name} BETWEEN '{day}T00:00' AND '{day}T{time}Z'"]
    if shorter := [time[:digits] for digits in (5, 8, 12) if not time[digits:].strip(":.0")]:
        spellings = (f"'{day}{gap}{spelling}Z'" for gap in " T" for spelling in shorter)
        tests.append(f"{name} IN ({', '.join(spellings)})")
    return f"({' OR '.join(tests)})"
