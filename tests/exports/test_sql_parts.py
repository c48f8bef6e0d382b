import math
import random
import struct
from datetime import date

import pytest

from service.exports.sql_conditions import SqlColumn, conjunction
from service.exports.sql_literals import comment, literal
from service.reading.column import DAY, Column
from service.rules.conditions import Interval, Levels
from tests.exports.databases import in_postgresql, in_sqlite


def test_any_double_is_read_back_exactly(postgres_url):
    rng = random.Random(0)
    anywhere = (struct.unpack("d", rng.randbytes(8))[0] for _ in range(1500))
    numbers = [*filter(math.isfinite, anywhere), *(rng.random() for _ in range(1500)), 5e-324, 1.7e308, 0.0]
    expressions = [f"CAST({literal(number)} AS DOUBLE PRECISION)" for number in numbers]
    assert in_sqlite({"x": "TEXT"}, [{"x": ""}], *expressions) == [[number] for number in numbers]
    assert in_postgresql(postgres_url, {"x": "TEXT"}, [{"x": ""}], *expressions) == [[n] for n in numbers]


def test_a_date_compares_alike_in_every_iso_spelling_and_column_type(postgres_url):
    midnight = (date(2024, 1, 31) - date(1970, 1, 1)).days * DAY
    test = SqlColumn(Column(name="d", type="datetime")).predicate(Interval(0, -math.inf, midnight, False))
    times = ["", " 00:00", "T00:00:00", " 00:00:00.000", "T00:00:00Z", "T00:00:00.000Z", " 00:00:00+00:00"]
    until = ["2024-01-30T23:59:59.999999", *(f"2024-01-31{time}" for time in times)]
    after = ["2024-01-31 00:00:00.000001", "2024-01-31T00:00:01Z", "2024-01-31 12:00", "2024-02-01"]
    rows, expected = [{"d": text} for text in until + after], [[True] * len(until) + [False] * len(after)]
    assert in_sqlite({"d": "TEXT"}, rows, test) == expected
    assert in_postgresql(postgres_url, {"d": "TIMESTAMP"}, rows, test) == expected
    days = [{"d": "2024-01-31"}, {"d": "2024-02-01"}]
    assert in_postgresql(postgres_url, {"d": "DATE"}, days, test) == [[True, False]]


@pytest.mark.parametrize(("levels", "expected"), [(("Aa", "b"), [1, 1, 0]), (("Aa", "aa"), [1, 0, 0])])
def test_letter_case_matters_only_where_it_parts_two_levels(levels, expected):
    column = SqlColumn(Column(name="c", type="categorical", levels=levels))
    test = column.predicate(Levels(0, frozenset([0]), inverted=False, missing=False))
    assert in_sqlite({"c": "TEXT"}, [{"c": "Aa"}, {"c": "aa"}, {"c": "b"}], test) == [expected]


def test_declared_marks_are_missing_values(postgres_url):
    number = SqlColumn(Column(name="x", type="numeric", na=("-999", "gone")))
    level = SqlColumn(Column(name="c", type="categorical", levels=("a", "b"), na=("-999", "gone")))
    tests = (
        number.predicate(Interval(0, 0, math.inf, True)),
        level.predicate(Levels(1, frozenset([0]), False, True)),
    )
    types, rows = {"x": "INTEGER", "c": "TEXT"}, [{"x": -999, "c": "gone"}, {"x": -998, "c": "new"}]
    assert in_sqlite(types, rows, *tests) == in_postgresql(postgres_url, types, rows, *tests) == [[1, 0]] * 2


def test_a_rule_on_thousands_of_columns_is_not_too_deep_for_sqlite():
    assert in_sqlite({"x": "REAL"}, [{"x": 1}, {"x": -1}], conjunction(["x > 0"] * 5000)) == [[1, 0]]


def test_text_cannot_leave_a_comment():
    assert in_sqlite({"x": "REAL"}, [{"x": 1}], f"x {comment('*/ + 1 /*')}") == [[1]]
