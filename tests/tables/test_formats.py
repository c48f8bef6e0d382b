"""Formats, dialects and layouts: what is read is what was written."""

import gzip
import io
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import polars as pl
import pytest

from tests.harness import DATA
from tests.tables.files import FORMS, customers, parquet, read_back, refusal, warned, workbook

NUMBERS = "".join(f"{row},{row / 4},{'xy'[row % 2]}\n" for row in range(1000))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_cells_that_were_written(api, form):
    table = customers()
    dataset, values = read_back(api, FORMS[form](table))
    expected = table.with_columns(pl.col("joined").cast(pl.String)).to_dict(as_series=False)
    assert values.pop("rate") == pytest.approx(
        expected.pop("rate"), rel=1e-15 if "xlsx" in form else 0, abs=0
    )
    assert values == expected
    assert [(c["name"], c["missing"], c["distinct"]) for c in dataset["columns"]] == [
        (c.name, c.null_count(), c.drop_nulls().n_unique()) for c in table
    ]


@pytest.mark.parametrize("path", sorted(DATA.glob("*.csv")), ids=lambda path: path.stem)
def test_public_tables_are_read_as_polars_reads_them(api, path):
    table = pl.read_csv(path, infer_schema_length=None)
    spelled = pl.read_csv(path, infer_schema=False)
    expected = {c.name: (c if c.dtype.is_numeric() else spelled[c.name]).to_list() for c in table}
    assert read_back(api, path)[1] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1,5;2,5\n", {"a": [1.5], "b": [2.5]}),
        (
            "w, kg;h, cm;y\n1,5;2,5;a\n3,5;4,5;b\n",
            {"w, kg": [1.5, 3.5], "h, cm": [2.5, 4.5], "y": ["a", "b"]},
        ),
        ("a,tags\n1,x|y|z\n2,x;y;z\n", {"a": [1, 2], "tags": ["x|y|z", "x;y;z"]}),
        ('a,b\n1,5" disk\n2,"x, y"\n', {"a": [1, 2], "b": ['5" disk', "x, y"]}),
        ('a\tb\n"Big" one\t1\n5" disk\t2\n', {"a": ['"Big" one', '5" disk'], "b": [1, 2]}),
        ("a,b\n1,'t Hooft\n2,Jones'\n", {"a": [1, 2], "b": ["'t Hooft", "Jones'"]}),
        ("a,b\n1,'x, y'\n2,'z'\n", {"a": [1, 2], "b": ["x, y", "z"]}),
        ('a,b\n1,"x\ny"\n2,C:\\\n', {"a": [1, 2], "b": ["x\ny", "C:\\"]}),
        ('a,b\n"C:\\",1\n"D:\\",2\n', {"a": ["C:\\", "D:\\"], "b": [1, 2]}),
        ("#,b\n#1,5\n#2,6\n", {"#": ["#1", "#2"], "b": [5, 6]}),
        ("x^2,y\n1,2\n", {"x^2": [1], "y": [2]}),
        ("PAR1,[kg]\n1,2\n", {"PAR1": [1], "[kg]": [2]}),
        (",x\n0,5\n1,7\n", {"unnamed_1": [0, 1], "x": [5, 7]}),
        ("land,2019,2020\nfr,5,3\nde,9,1\n", {"land": ["fr", "de"], "2019": [5, 9], "2020": [3, 1]}),
        ("2020,2018\n5,3\n9,1\n", {"2020": [5, 9], "2018": [3, 1]}),
        ("0,1,2\n5,3,4\n9,1,4\n", {"0": [5, 9], "1": [3, 1], "2": [4, 4]}),
        ("a,b\nNA,NA\n1,2\n3,4\n", {"a": [None, 1, 3], "b": [None, 2, 4]}),
        ("a,b\n\n1,2\n3,4\n", {"a": [1, 3], "b": [2, 4]}),
        ("a,b\n1,2\n3,\n", {"a": [1, 3], "b": [2, None]}),
        ("a,b\nx,1\nTotal,2\nTotal,3\n", {"a": ["x", "Total", "Total"], "b": [1, 2, 3]}),
        ("a,b\nx,u\ny,v\nz,\n", {"a": ["x", "y", "z"], "b": ["u", "v", None]}),
        ('[{"a": 1, "b": {"c": true}}, {"b": {"c": false}}]', {"a": [1, None], "b.c": ["true", "false"]}),
        ('{"a": NaN, "b": "x"}\n\n{"b": 7, "a": "2"}\n', {"a": [None, 2], "b": ["x", "7"]}),
    ],
)
def test_files_that_could_be_mistaken(api, text, expected):
    assert read_back(api, text)[1] == expected


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Sales\na,b\n1,2\n3,4\n", "Sales"),
        ("Exported:,2024-01-31\n\na,b\n1,2\n3,4\n", "Exported: 2024-01-31"),
        ("Sales, by shop, in 2024\na,b\n1,2\n3,4\n", "Sales by shop in 2024"),
        ("a,b\nkg,m2\n1,2\n3,4\n", "kg m2"),
        ("a,b\n1,2\n3,4\nTotal,6\n", "Total"),
        ("a,b\n1,2\n3,4\n(2 rows)\n", "(2 rows)"),
        ("```csv\na,b\n1,2\n3,4\n```\n", "```csv"),
    ],
)
def test_rows_around_the_table_are_left_out_and_quoted(api, text, left_out):
    dataset, values = read_back(api, text)
    assert values == {"a": [1, 3], "b": [2, 4]}
    assert left_out in warned(dataset)["rows_skipped"]


def test_a_long_file_with_line_ends_in_its_cells(api):
    note = '"x^2\n' + "a, b\n" * 20 + 'c"'
    dataset = api.upload("note,n\n" + "".join(f"{note},{row}\n" for row in range(100_000)) + f"{note},\n")
    assert dataset["rows"] == 100_001
    assert [(column["distinct"], column["missing"]) for column in dataset["columns"]] == [
        (1, 0),
        (100_000, 1),
    ]


def test_a_file_without_a_header_loses_no_row(api):
    text = "5.1,3.5,setosa\n4.9,3.0,setosa\n7.0,3.2,other\n"
    dataset, values = read_back(api, text)
    assert values["column_1"] == [5.1, 4.9, 7]
    assert "header_row=1" in warned(dataset)["no_header"]
    assert list(read_back(api, text, header_row=1)[1]) == ["5.1", "3.5", "setosa"]


def test_options_settle_the_dialect(api):
    assert "separator=" in warned(api.upload("a b\n1 2\n"))["one_column"]
    assert read_back(api, 'a  b\n1 "x y"\n', separator=" ")[1] == {"a": [1], "b": ["x y"]}
    assert read_back(api, "a,b\nc,d\ne,f\n", header_row=2)[1] == {"c": ["e"], "d": ["f"]}
    assert read_back(api, "a,b\n", header_row=0)[1] == {"column_1": ["a"], "column_2": ["b"]}


@pytest.mark.parametrize(
    ("city", "encoding"), [("Łódź", "cp1250"), ("Москва", "cp1251"), ("東京", "shift_jis")]
)
def test_another_encoding_is_never_assumed_in_silence(api, city, encoding):
    file = f"city,n\n{city},1\n".encode(encoding)
    assert "encoding=" in api.post("/v1/datasets", content=file).text
    assert read_back(api, file, encoding=encoding)[1]["city"] == [city]


def test_parquet_types(api):
    frame = pl.DataFrame(
        {
            "single": pl.Series([0.1, float("nan")], dtype=pl.Float32),
            "money": [Decimal("1.10"), None],
            "flag": [True, False],
            "level": pl.Series(["b", "a"], dtype=pl.Enum(["b", "a"])),
            "zoned": [datetime(2024, 1, 31, 12, tzinfo=ZoneInfo("Europe/Paris")), None],
            "span": [timedelta(minutes=1), None],
            "clock": [time(9, 30), None],
            "nothing": [None, None],
            "list": [[1], [2]],
        }
    )
    dataset, values = read_back(api, parquet(frame))
    assert values == {
        "single": [0.1, None],
        "money": [1.1, None],
        "flag": ["true", "false"],
        "level": ["b", "a"],
        "zoned": ["2024-01-31T11:00:00", None],
        "span": [60, None],
        "clock": ["09:30:00", None],
        "nothing": [None, None],
    }
    assert "'list'" in warned(dataset)["columns_skipped"]


def test_excel_cells_of_mixed_kinds(api):
    rows = [
        ["x", "day", "code"],
        [1e-12, date(2024, 2, 1), 7],
        ["n/a", "2024-03-01", "A"],
        [1 / 3, "", "007"],
    ]
    assert read_back(api, workbook(data=rows))[1] == {
        "x": [1e-12, None, pytest.approx(1 / 3, rel=1e-15)],
        "day": ["2024-02-01", "2024-03-01", None],
        "code": ["7", "A", "007"],
    }


def test_excel_numbers_keep_their_value_beside_european_texts(api):
    file = workbook(data=[["typed", "a", "b"], [1.234, "1,5", "2.835"], [2.345, "2,25", "12"]])
    assert "decimal=" in refusal(api, file, "ambiguous_values")
    assert read_back(api, file, decimal=",")[1] == {
        "typed": [1.234, 2.345],
        "a": [1.5, 2.25],
        "b": [2835, 12],
    }


def test_sheets(api):
    file = workbook(small=[["a"], [1]], large=[["b"], [1], [2]])
    dataset, values = read_back(api, file)
    assert list(values) == ["b"]
    assert "'small'" in warned(dataset)["other_sheets"]
    assert list(read_back(api, file, sheet="small")[1]) == ["a"]
    assert "'large'" in refusal(api, file, "empty_table", sheet="other")


def zipped():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("table.csv", "a,b\n1,2\n")
    return file.getvalue()


BAD_FILES = {
    "repeated names": ("a,b,a\n1,2,3\n", "repeated_column", "'a'"),
    "repeated but for spaces": ("a,a \n1,2\n", "repeated_column", "'a'"),
    "repeated key": ('[{"a": 1, "a": 2}]', "repeated_column", "'a'"),
    "short row": ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "malformed_table", "row 3 has 2 cells"),
    "short last row": ("a,b,c\n1,2,3\n4\n", "malformed_table", "row 3 has 1 cell"),
    "short first row": ("a,b,c\n1,2\n3,4,5\n6,7,8\n", "malformed_table", "row 2 has 2 cells"),
    "long row": ("a,b\n1,2\n3,4,5\n", "malformed_table", "row 3"),
    "long rows only": ("a,b\n1,2,3\n4,5,9\n7,8,1\n", "malformed_table", "row 2"),
    "long text rows": ("a,b\nx,y,z\nu,v,w\nx,v,z\n", "malformed_table", "row 2"),
    "late short row": (f"a,b,c\n{NUMBERS}1,2\n{NUMBERS}", "malformed_table", "row 1002 has 2 cells"),
    "late long row": (f"a,b,c\n{NUMBERS}1,2,x,4\n{NUMBERS}", "malformed_table", "row 1002 has 4 cells"),
    "unclosed quote": ('a,b\n1,"x\n2,y\n', "malformed_table", "Row 2 opens a quote"),
    "late unclosed quote": (f'a,b,c\n{NUMBERS * 40}1,2,"x\n{NUMBERS}', "malformed_table", "Row 40002"),
    "empty": (b"", "empty_table", "empty"),
    "only spaces": (" \n\n", "empty_table", "empty"),
    "only a header": ("a,b\n", "empty_table", "no rows"),
    "no records": ("[]", "empty_table", "no rows"),
    "infinity": ("a,b\n1.5,2\n-inf,3\n", "bad_cell", "'a', row 2"),
    "overflow": ("a,b\n1.5,2\n1e999,3\n", "bad_cell", "infinite"),
    "typed infinity": (parquet(pl.DataFrame({"a": [1, float("inf")]}, strict=False)), "bad_cell", "infinite"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "unsupported_format", "pdf"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "unsupported_format", "png"),
    "web page": ("<!DOCTYPE html>\n<html>a,b</html>", "unsupported_format", "web page"),
    "zip": (zipped(), "unsupported_format", "zip"),
    "cut gzip": (gzip.compress(NUMBERS.encode())[:-20], "malformed_table", "cut short"),
    "cut parquet": (parquet(customers())[:-20], "malformed_table", "cut short"),
    "cut workbook": (workbook(data=[["a"], [1]])[:-200], "malformed_table", "damaged"),
    "cut json": ('[{"a": 1}, {"a": 2}', "malformed_table", "not valid JSON"),
    "json with a comment": ('// export\n[{"a": 1, "b": 2}]', "malformed_table", "line 1"),
    "json rows without names": ("[[1, 2], [3, 4]]", "malformed_table", "Row 1"),
    "deep json": ('[{"a":' * 5000, "malformed_table", "PRUNERY_MAX_JSON_DEPTH"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(api, name):
    file, code, cause = BAD_FILES[name]
    assert cause in refusal(api, file, code)
