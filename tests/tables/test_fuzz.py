"""Seeded: no file gets a 500, and whatever is well formed comes back unchanged."""

import csv
import os
import random

import pytest

from tests.tables.files import FORMS, customers, delimited, read_back

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))

SCRAPS = [
    *(
        ",",
        ";",
        "\t",
        "|",
        '"',
        '""',
        "'",
        "\\",
        "\n",
        "\r",
        "\r\n",
        " ",
        "\0",
        "\ufeff",
        "é",
        "😀",
        "#",
        "%",
        "$",
    ),
    *(
        "-",
        ".",
        "e9",
        "1e999",
        "007",
        "9" * 40,
        "NA",
        "inf",
        "nan",
        "true",
        "Total",
        "12o",
        "1,234",
        "(",
        "^.*$",
    ),
    *("2024-01-31", "01/02/2024", "9999-12-31 23:59:60", "0000-00-00", "Jan 2024", "T25:00", "+99:99", "٣"),
    *("{", "}", "[", "]", ":", "null", "\\ud800", '{"a":', "sep=;\n"),
]
OPTIONS = {
    "decimal": [",", "."],
    "date_format": ["%d/%m/%Y", "%Y%m%d", "%s", "%H:%M", "%", "%Q", "%Y-%m-%d %z", "%+", "%y", "%d %Z"],
    "encoding": ["utf-8", "utf-16", "cp1252", "shift_jis", "hex", "idna", "unicode_escape", "utf-7"],
    "separator": [",", ";", " ", ".", "\t"],
    "header_row": [0, 1, 2, 400],
    "na": ["", "NA", "0", "nan", "\0"],
    "numeric": ["city", "joined", "zip", "a"],
    "categorical": ["income", "joined", "age", "b"],
    "sheet": ["data", ""],
}


def damaged(rng, file):
    file = bytearray(file.encode() if isinstance(file, str) else file)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(file) + 1)
        scrap = rng.choice([rng.choice(SCRAPS).encode(), rng.randbytes(1), b""])
        file[at : at + rng.choice([0, 1, len(scrap), 10, 10_000])] = scrap
    return bytes(file)


def scrap_table(rng):
    kinds = [rng.sample(SCRAPS, 2) + rng.sample(["1", "2.5", "", "2024-02-01"], 2) for _ in range(3)]
    rows = [
        ["".join(rng.choices(kind, k=rng.choice([1, 1, 2]))) for kind in kinds]
        for _ in range(rng.randint(1, 6))
    ]
    return delimited([["a", "b", "c"], *rows], delimiter=rng.choice(",;\t"))


@pytest.mark.parametrize("seed", range(4 * ROUNDS))
def test_no_file_gets_a_server_error(api, seed):
    rng, table = random.Random(seed), customers(8)
    files = [write(table) for write in FORMS.values()]
    for _ in range(100):
        soup = "".join(rng.choices(SCRAPS, k=rng.randint(1, 20)))
        file = rng.choice([damaged(rng, rng.choice(files)), rng.choice(files), scrap_table(rng), soup])
        params = {
            name: rng.choice(OPTIONS[name]) for name in rng.sample(list(OPTIONS), rng.choice([0, 0, 1, 2]))
        }
        reply = api.post("/v1/datasets", content=file, params=params, timeout=60)
        assert reply.status_code in (201, 413, 415, 422), (file, params)
        if reply.is_success:
            assert api.get(f"{reply.headers['Location']}/rows").is_success, (file, params)


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_what_the_csv_module_writes_comes_back(api, seed):
    rng = random.Random(seed)
    for _ in range(50):
        pieces = rng.sample([",", ";", "\t", "|", '"', "'", "\\", "\n", " ", "é", "#", ":", "~"], 3)
        rows, columns = rng.randint(3, 30), {}
        for name in "abcde"[: rng.randint(2, 5)]:
            levels = [f"w{''.join(rng.choices(pieces, k=rng.randint(0, 3)))}{end}" for end in "xyz"]
            numbers = [round(rng.uniform(-50, 50), rng.choice([0, 1, 2, 8])) for _ in range(9)]
            columns[name] = rng.choices(rng.choice([levels, numbers, [None, *numbers]]), k=rows)
        columns["a"] = [cell or 0 for cell in columns["a"]]  # no row is blank
        text = delimited(
            [list(columns), *zip(*columns.values(), strict=True)],
            delimiter=rng.choice(",;\t|"),
            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
            lineterminator=rng.choice(["\n", "\r\n"]),
        )
        assert api.post("/v1/datasets", content=text).is_success, text
        assert read_back(api, text)[1] == columns, text
