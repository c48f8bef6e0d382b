"""How cells are typed."""

import string

import pytest

from tests.harness import checked
from tests.tables.files import column_file, delimited, read_back, refusal, warned


def typed(api, cells, separator=",", **params):
    dataset, values = read_back(api, column_file(cells, delimiter=separator), **params)
    return dataset["columns"][0]["type"], values["v"]


@pytest.mark.parametrize("mark", ["", " ", "NA", "N/A", "NaN", "null", "?", "#N/A", "nan", "None", "-", "."])
def test_marks_among_numbers_are_missing(api, mark):
    assert typed(api, ["1", mark, "2.5"]) == ("numeric", [1, None, 2.5])


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.50", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1,234", "999"], [1234, 999]),
        (["1.234,50", "0,5"], [1234.5, 0.5]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["12,34,567.5", "1"], [1234567.5, 1]),
        (["$12", "-$3.50", "$1,200", "($4)"], [12, -3.5, 1200, -4]),
        (["12,50 €", "3 €"], [12.5, 3]),
        (["15%", "7.5 %", "0"], [15, 7.5, 0]),
        (["1,234.50", "$12", "15%"], [1234.5, 12, 15]),
        (["12 kg", "3.5 kg"], [12, 3.5]),
        (["\N{MINUS SIGN}5", "7-", "+3", "1E3", ".5"], [-5, -7, 3, 1000, 0.5]),
        (["1.6e308", "5e-324", "0.30000000000000004"], [1.6e308, 5e-324, 0.1 + 0.2]),
    ],
)
def test_numbers_as_people_write_them(api, cells, numbers):
    assert typed(api, cells) == ("numeric", numbers)


def test_a_mark_before_three_digits_is_settled_by_the_file_or_the_option(api):
    assert read_back(api, "a;b\n1.234;0,5\n12;1,5\n")[1]["a"] == [1234, 12]
    assert read_back(api, "a\tb\n1,234\t0.5\n12\t1.5\n")[1]["a"] == [1234, 12]
    for text in ("a;b\n1.234;x\n12;y\n", "a\tb\n1,234\tx\n12\ty\n"):
        assert "decimal=" in refusal(api, text, "ambiguous_values")
        assert {read_back(api, text, decimal=mark)[1]["a"][0] for mark in ".,"} == {1.234, 1234}


@pytest.mark.parametrize("stray", ["12o", "1.2.3", "<5", "unknown", "1,5"])
@pytest.mark.parametrize("distinct", [500, 5])
def test_one_stray_among_numbers_is_named(api, stray, distinct):
    cells = [str(row % distinct + 0.5) for row in range(500)]
    file = column_file([*cells[:122], stray, *cells[122:]])
    assert f"Column 'v', row 123 (row 124 of the file): '{stray}'" in refusal(api, file, "bad_cell")
    forced, marked = api.upload(file, numeric="v"), api.upload(file, na=stray)
    assert forced["columns"] == marked["columns"]
    assert (forced["columns"][0]["type"], forced["columns"][0]["missing"]) == ("numeric", 1)
    assert stray in warned(forced)["cells_dropped"]
    assert api.upload(file, categorical="v")["columns"][0]["distinct"] == distinct + 1


@pytest.mark.parametrize(
    "cells",
    [
        [str(row) if row % 3 else "refused" for row in range(90)],
        [f"{'$€'[row % 2]}{row}" for row in range(90)],
        [f"{row}{'.,'[row % 2]}5" for row in range(90)],
    ],
)
def test_many_numbers_never_become_levels_in_silence(api, cells):
    assert "categorical=" in refusal(api, column_file(cells), "bad_cell")


def test_a_fraction_among_percentages_is_ambiguous(api):
    assert "'0.2'" in refusal(api, column_file(["15%", "0.2", "30%"]), "ambiguous_values")


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "100"],
        ["0", "1", "2", "3+"] * 20,
        ["36 months", "60 months"],
        ["10-19", "20-29"],
        ["1.2.3", "1.10.0"],
        ["10.0.0.1", "192.168.100.200"],
        ["May", "June"],
        ["inf", "cav", "art"],
        ["9007199254740992", "9007199254740993"],
        ["None", "Low", "High"],
        ["NA", "FR", "DE"],
        list(string.ascii_letters) * 2,
        ["AA", "Aa", "aa"] * 5,
    ],
    ids=lambda cells: cells[0],
)
def test_levels_stay_as_they_are(api, cells):
    assert typed(api, cells) == ("categorical", cells)


def test_one_leading_zero_among_numbers_is_named(api):
    assert "row 501" in warned(api.upload(column_file([*range(500), "012", 5] + [1] * 100)))["leading_zeros"]


def test_marks_among_levels_are_counted_and_can_be_kept(api):
    cells = ["NA", "EMEA", "APAC", "NA", ""]
    dataset, values = read_back(api, column_file(cells))
    assert values["v"] == [None, "EMEA", "APAC", None, None]
    assert "2 in 'v' ('NA')" in warned(dataset)["missing_marks"]
    assert "na=" in warned(dataset)["missing_marks"]
    assert typed(api, cells, na="")[1] == [*cells[:4], None]


def test_na_replaces_the_marks(api):
    assert typed(api, ["1", "-999", "-999.0", "x"], na=["-999", "x"])[1] == [1, None, None, None]
    assert typed(api, ["1", "-999"], na="-999")[1] == [1, None]
    assert "'NA'" in refusal(api, column_file([*range(30), "NA"]), "bad_cell", na="-999")


@pytest.mark.parametrize("cells", [["high", "high.", "low"], ["a", "A", "b", "B"]])
def test_levels_that_look_alike_are_pointed_out(api, cells):
    dataset, values = read_back(api, column_file(cells))
    assert values["v"] == cells
    assert repr(cells[1]) in warned(dataset)["similar_levels"]


def test_spellings_of_a_word_are_one_level(api):
    cells = ["Yes", "yes", "YES ", "Yes", "No", "No", "no", "café", "cafe\u0301", "café"]
    dataset, values = read_back(api, column_file(cells))
    assert values["v"] == ["Yes"] * 4 + ["No"] * 3 + ["café"] * 3
    assert "levels_merged" in warned(dataset)
    assert api.upload(column_file(cells), categorical="v")["columns"][0]["distinct"] == 6


@pytest.mark.parametrize(
    ("late", "kind", "value"),
    [
        ("2.5", "numeric", 2.5),
        ("3000000000", "numeric", 3e9),
        ("NA", "numeric", None),
        ("007", "categorical", "007"),
    ],
)
def test_a_column_is_typed_by_all_of_its_cells(api, late, kind, value):
    dataset = api.upload("v,y\n" + "1,a\n2,b\n" * 100_000 + f"{late},a\n")
    last = checked(api.get(f"/v1/datasets/{dataset['id']}/rows", params={"offset": 200_000}))["rows"]
    assert (dataset["columns"][0]["type"], last) == (kind, [{"v": value, "y": "a"}])


def test_late_text_is_named_if_stray_and_else_makes_levels(api):
    start = "v,y\n" + "1,a\n2,b\n" * 100_000
    assert "row 200001" in refusal(api, start + "x,a\n", "bad_cell")
    assert api.upload(start + "x,a\n" * 50)["columns"][0]["type"] == "categorical"


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2023-02-01"],
        ["2024/1/31", "2023/2/1"],
        ["31/01/2024", "01/02/2023"],
        ["1/31/24", "2/1/23"],
        ["31.01.2024", "01.02.2023"],
        ["Jan 31, 2024", "Feb 1, 2023"],
        ["31 January 2024", "1st February 2023"],
        ["31-Jan-24", "01FEB2023"],
        ["Wednesday, January 31, 2024", "2023-02-01 00:00:00"],
    ],
    ids=lambda cells: cells[0],
)
def test_dates(api, cells):
    assert typed(api, [*cells, "NA"]) == ("datetime", ["2024-01-31", "2023-02-01", None])


def test_times_are_kept_and_zones_become_utc(api):
    cells = ["2024-01-31T14:05:00Z", "2024-01-31 15:05:00+01:00", "1/31/2024 2:05 PM", "2024-01-31 14:05"]
    assert typed(api, cells) == ("datetime", ["2024-01-31T14:05:00"] * 4)
    assert typed(api, ["2024-01-31 14:05:00.25"])[1] == ["2024-01-31T14:05:00.250000"]


def test_months(api):
    assert typed(api, ["Jan 2024", "February 2024", "2023-12"])[1] == [
        "2024-01-01",
        "2024-02-01",
        "2023-12-01",
    ]


def test_dates_in_an_unknown_form_are_pointed_out(api):
    cells = ["2024-01-31 10:00 EST", "2024-02-01 10:00 EST"]
    assert "date_format=" in warned(api.upload(column_file(cells)))["unread_dates"]
    assert typed(api, cells, date_format="%Y-%m-%d %H:%M EST")[1][0] == "2024-01-31T10:00:00"


def test_years_of_two_digits_stay_together(api):
    assert typed(api, ["31/01/42", "31/01/68", "31/01/70", "29/02/00"])[1] == [
        "1942-01-31",
        "1968-01-31",
        "1970-01-31",
        "2000-02-29",
    ]
    assert typed(api, ["31-Jan-24", "31-Jan-54"])[1] == ["2024-01-31", "2054-01-31"]


def test_day_and_month_that_cannot_be_told_apart(api):
    cells = ["01/02/2024", "03/04/2024"]
    assert "date_format=%d/%m/%Y" in refusal(api, column_file(cells), "ambiguous_values")
    assert typed(api, cells, date_format="%d/%m/%Y")[1] == ["2024-02-01", "2024-04-03"]
    assert typed(api, cells, date_format="%m/%d/%Y")[1] == ["2024-01-02", "2024-03-04"]
    assert read_back(api, "a,b\n01/02/2024,01/31/2024\n")[1]["a"] == ["2024-01-02"]
    assert typed(api, ["20240131", "20230201"], date_format="%Y%m%d")[1] == ["2024-01-31", "2023-02-01"]


def test_numbers_that_happen_to_fit_the_date_format_stay_numbers(api):
    numbers = list(range(20240100, 20240200))
    assert typed(api, numbers, date_format="%Y%m%d") == ("numeric", numbers)


@pytest.mark.parametrize("stray", ["30/02/2024", "01/31/2024", "soon"])
def test_a_stray_among_dates_is_named(api, stray):
    cells = [f"{day}/01/2024" for day in range(1, 32)]
    assert f"'{stray}' is not a date" in refusal(api, column_file([*cells, stray]), "bad_cell")


def test_identifiers(api):
    numbers = ["", "id", "CustomerID", "order_no", "Unnamed: 0", "x", "week", "paid", "price_index"]
    rows = [[*[row] * len(numbers), f"c{row}", row // 2] for row in range(30)]
    dataset = api.upload(delimited([[*numbers, "name", "shop_id"], *rows]))
    found = [column["name"] for column in dataset["columns"] if column["identifier"]]
    assert found == ["unnamed_1", "id", "CustomerID", "order_no", "Unnamed: 0", "name"]
    assert "features" in warned(dataset)["identifier"]


def test_overrides(api):
    assert typed(api, ["1.50", "2"], categorical="v") == ("categorical", ["1.50", "2"])
    assert typed(api, ["007", "012"], numeric="v") == ("numeric", [7, 12])
    assert "'w'" in refusal(api, column_file("12"), "absent_column", numeric="w")
    assert "both" in refusal(api, column_file("12"), "invalid_request", numeric="v", categorical="v")
    assert "categoricals" in refusal(api, column_file("12"), "invalid_request", categoricals="v")
