"""Writes tables as users' programs do, and reads back what the service made of them."""

import csv
import gzip
import io
import json
import random
from datetime import date, timedelta

import polars as pl
import xlsxwriter

from tests.harness import checked


def customers(rows=120):
    """A small table with a column of each kind, several of which decide `churn`."""
    rng, records = random.Random(1), []
    for _ in range(rows):
        record = {
            "city": rng.choice(["Zürich", "São Paulo", "Paris, TX", 'The "Hub"', "Tromsø"]),
            "income": round(rng.uniform(500, 90_000), 2),
            "age": rng.choice([None, *range(18, 30)]),
            "rate": rng.uniform(-1, 1) / 1000,
            "joined": date(2023, 1, 1) + timedelta(rng.randrange(500)),
            "zip": rng.choice(["01234", "90210", "00501"]),
        }
        early = record["joined"] < date(2023, 9, 1)
        risky = record["income"] < 40_000 if early else record["city"] == "Zürich" or record["zip"] == "00501"
        records.append(record | {"churn": "yes" if risky else "no"})
    return pl.DataFrame(records)


def texts(frame, number=repr, day=date.isoformat, missing=""):
    """The header and the rows."""
    spell = {float: number, date: day, type(None): lambda _: missing}
    return [frame.columns, *([spell.get(type(cell), str)(cell) for cell in row] for row in frame.rows())]


def delimited(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return file.getvalue()


def workbook(corner=(0, 0), **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return file.getvalue()


def parquet(frame):
    file = io.BytesIO()
    frame.write_parquet(file)
    return file.getvalue()


def comma(number):
    return repr(number).replace(".", ",")


def european(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


def padded(frame):
    quoted = ([delimited([[cell]]).strip() if cell else "" for cell in row] for row in texts(frame))
    return "".join(f" {' , '.join(row)} \n" for row in quoted)


def plain(frame):
    return delimited(texts(frame))


def cells(frame):
    return [frame.columns, *frame.rows()]


def as_json(value):
    return json.dumps(value, default=lambda day: day.isoformat(), indent=1)


FORMS = {
    "plain": plain,
    "tabs": lambda t: delimited(texts(t), delimiter="\t"),
    "pipes": lambda t: delimited(texts(t), delimiter="|"),
    "semicolons": lambda t: delimited(texts(t), delimiter=";"),
    "decimal commas": lambda t: delimited(texts(t, comma), delimiter=";"),
    "quoted decimal commas": lambda t: delimited(texts(t, comma)),
    "thousands": lambda t: delimited(texts(t, "{:,}".format)),
    "european": lambda t: delimited(texts(t, european, "{:%d.%m.%Y}".format), delimiter=";"),
    "day first": lambda t: delimited(texts(t, day="{:%d/%m/%Y}".format)),
    "month first": lambda t: delimited(texts(t, day="{:%m/%d/%y}".format)),
    "month names": lambda t: delimited(texts(t, day="{:%b %d, %Y}".format)),
    "marks": lambda t: delimited(texts(t, missing="NA")),
    "all quoted": lambda t: delimited(texts(t), quoting=csv.QUOTE_ALL),
    "backslashes": lambda t: delimited(texts(t), quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "bom": lambda t: plain(t).encode("utf-8-sig"),
    "windows-1252": lambda t: plain(t).encode("cp1252"),
    "utf-16": lambda t: delimited(texts(t), delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "utf-16 without bom": lambda t: plain(t).encode("utf-16-be"),
    "crlf": lambda t: plain(t).replace("\n", "\r\n"),
    "cr": lambda t: plain(t).replace("\n", "\r"),
    "no last line end": lambda t: plain(t).rstrip(),
    "blank lines": lambda t: "\n\n" + plain(t).replace("\n", "\n\n", 5) + "  \n\n",
    "double spaced": lambda t: plain(t).replace("\n", "\r\r\n"),
    "title": lambda t: "Customers, as of March\n\n" + plain(t),
    "padded title": lambda t: delimited([["Customers"] + [""] * (t.width - 1), [""] * t.width, *texts(t)]),
    "comments": lambda t: "# exported 2024-01-31\n# by: crm, v2\n" + plain(t),
    "sep line": lambda t: "sep=;\n" + delimited(texts(t, comma), delimiter=";"),
    "footnote": lambda t: plain(t) + "\nSource: the CRM\n",
    "joined files": lambda t: plain(t[:50]) + plain(t[50:]),
    "spaces": padded,
    "trailing separators": lambda t: plain(t).replace("\n", ",\n"),
    "trailing separators under the header": lambda t: plain(t).replace("\n", ",\n").replace(",\n", "\n", 1),
    "gzip": lambda t: gzip.compress(plain(t).encode()),
    "parquet": parquet,
    "json records": lambda t: as_json(t.to_dicts()),
    "json in an object": lambda t: as_json({"count": t.height, "rows": t.to_dicts()}),
    "json columns": lambda t: as_json(t.to_dict(as_series=False)),
    "json of pandas": lambda t: as_json({column.name: dict(enumerate(column)) for column in t}),
    "json split": lambda t: as_json({"columns": t.columns, "data": t.rows()}),
    "json lines": lambda t: t.write_ndjson(),
    "gzipped json lines": lambda t: gzip.compress(t.write_ndjson().encode()),
    "xlsx": lambda t: workbook(data=cells(t)),
    "xlsx report": lambda t: workbook((2, 1), notes=[["Read me"]], data=[["Customers"], [], *cells(t)]),
}


def read_back(api, table, **params):
    """The dataset, and its columns' values by name."""
    dataset = api.upload(table, **params)
    rows = checked(api.get(f"/v1/datasets/{dataset['id']}/rows", params={"limit": 10_000}))["rows"]
    return dataset, {column["name"]: [row[column["name"]] for row in rows] for column in dataset["columns"]}


def refusal(api, table, code, **params):
    """The detail of the error that the upload must get."""
    reply = api.post("/v1/datasets", content=table, params=params)
    assert reply.is_client_error, reply.text
    assert reply.json()["code"] == code, reply.text
    return reply.json()["detail"]


def warned(resource):
    return {warning["code"]: warning["message"] for warning in resource["warnings"]}


def column_file(values, **dialect):
    """A table whose column `v` holds these texts."""
    return delimited([["v", "y"], *([value, "ab"[row % 2]] for row, value in enumerate(values))], **dialect)
