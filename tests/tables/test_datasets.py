"""The datasets routes, their limits, and what an upload leaves behind."""

import gzip
import hashlib
import os
import re
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from service.datasets.schemas import UploadQuery
from service.reading.remarks import MESSAGES
from tests.harness import Server, checked, until
from tests.tables.files import customers, parquet, plain, refusal, workbook

TABLE = plain(customers()).encode()
LIMIT = 8_000_000


def test_a_dataset_is_created_listed_shown_and_deleted(api):
    reply = api.post("/v1/datasets", content=TABLE, params={"name": "customers"})
    dataset, url = reply.json(), reply.headers["Location"]
    assert (reply.status_code, dataset["name"], dataset["rows"]) == (201, "customers", 120)
    assert dataset["sha256"] == hashlib.sha256(TABLE).hexdigest()
    assert checked(api.get(url)) == dataset
    assert checked(api.get("/v1/datasets", params={"limit": 1}))["items"] == [dataset]
    rows = checked(api.get(f"{url}/rows", params={"limit": 2, "offset": 119}))["rows"]
    assert [row["income"] for row in rows] == [customers()["income"][-1]]
    for nothing in ({"limit": 0}, {"offset": 10**30}):
        assert checked(api.get(f"{url}/rows", params=nothing))["rows"] == []
    assert api.delete(url).status_code == 204
    for gone in (api.get(url), api.get(f"{url}/rows"), api.delete(url)):
        assert (gone.status_code, gone.json()["code"]) == (404, "dataset_not_found")


@pytest.mark.parametrize(
    "kind", ["application/x-www-form-urlencoded", "application/json", "multipart/form-data"]
)
def test_the_content_type_of_a_raw_body_does_not_matter(api, kind):
    assert checked(api.post("/v1/datasets", content=TABLE, headers={"Content-Type": kind}))["rows"] == 120


def test_a_reply_of_rows_is_bounded(api):
    dataset = api.upload(parquet(pl.DataFrame(np.zeros((10_000, 401), np.int8))))
    reply = api.get(f"/v1/datasets/{dataset['id']}/rows", params={"limit": 10_000})
    assert (reply.status_code, reply.json()["code"]) == (422, "invalid_request")


def test_a_form_gives_the_same_dataset(api):
    large = TABLE + TABLE.partition(b"\n")[2] * 700
    raw, form = api.upload(large), checked(api.post("/v1/datasets", files={"file": ("kunden ä.csv", large)}))
    assert (form["name"], form["sha256"], form["columns"]) == ("kunden ä.csv", raw["sha256"], raw["columns"])


def test_a_form_must_hold_the_file_alone_and_whole(api):
    cut = b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n' + TABLE
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    for request, cause in [
        ({"files": {"data": TABLE}}, "'data'"),
        ({"files": {"file": TABLE}, "data": {"decimal": ","}}, "query"),
        ({"content": cut, "headers": form}, "no complete field"),
        ({"content": b"--b\r\n\0\0\r\n", "headers": form}, "malformed"),
    ]:
        reply = api.post("/v1/datasets", **request)
        assert reply.status_code == 422
        assert cause in reply.json()["detail"]


def test_a_repeated_upload_gives_the_same_dataset(api):
    def upload(table, **params):
        return api.post("/v1/datasets", content=table, params=params, headers={"Idempotency-Key": "tables"})

    assert checked(upload(TABLE)) == checked(upload(TABLE))
    for other in (upload(TABLE + b"\n"), upload(TABLE, na="?")):
        assert other.json()["code"] == "idempotency_key_reused"


def test_values_come_back_exactly_from_either_database(start_server, database_url):
    rng, rows = np.random.default_rng(0), 600_000
    table = pl.DataFrame(
        {
            "full": rng.normal(size=rows),
            "cents": pl.Series(rng.normal(size=rows).round(2)).scatter([5, rows - 2], None),
            "edge": rng.choice([-128, 127, -32768], rows),
            "late": np.append(np.ones(rows - 1), 1 / 3),
            "level": rng.choice(["a\0b", "é"], rows),
        }
    )
    api = start_server("--no-worker", database_url=database_url).api
    url = f"/v1/datasets/{api.upload(parquet(table))['id']}/rows"
    for offset in (0, 2**19 - 50, rows - 100):
        assert (
            checked(api.get(url, params={"offset": offset}))["rows"]
            == table[offset : offset + 100].to_dicts()
        )


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A server with low limits."""
    folder = tmp_path_factory.mktemp("small")
    with Server(folder, "--no-worker", max_upload_bytes=LIMIT, max_columns=50, max_json_depth=3) as server:
        server.folder = folder
        yield server


def leftovers(server):
    with closing(sqlite3.connect(server.folder / "prunery.db")) as database:
        rows = [
            row
            for table in ("datasets", "blobs", "chunks")
            for row in database.execute(f"SELECT 1 FROM {table}")
        ]
    handles = Path(f"/proc/{server.process.pid}/fd").glob("*")  # temporary files have no names
    files = [handle for handle in handles if os.path.realpath(handle).startswith(str(server.temporary))]
    return [*rows, *files, *server.temporary.iterdir()]


def stray_cell():
    return workbook(data=[["a"], [1], *[[]] * 900_000, [None] * 40 + ["x"]])


REFUSED = {
    "size": (lambda: b"a\n" * LIMIT, "too_large", "PRUNERY_MAX_UPLOAD_BYTES"),
    "size, unannounced": (lambda: iter([b"a\n" * LIMIT]), "too_large", "PRUNERY_MAX_UPLOAD_BYTES"),
    "gzip": (lambda: gzip.compress(b"a\n" * LIMIT), "upload_too_large", "Unpacked"),
    "parquet": (lambda: parquet(pl.select(a=pl.repeat(1, LIMIT))), "upload_too_large", "Unpacked"),
    "parquet text": (
        lambda: parquet(pl.select(a=pl.repeat("x" * 999, 10**5))),
        "upload_too_large",
        "Unpacked",
    ),
    "sparse sheet": (stray_cell, "upload_too_large", "Unpacked"),
    "columns": (lambda: pl.DataFrame(np.eye(51)).write_csv(), "too_many_columns", "PRUNERY_MAX_COLUMNS"),
    "keys": (lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(51)), "too_many_columns", "51"),
    "nesting": (lambda: '[{"a": {"b": {"c": {"d": 1}}}}]', "malformed_table", "PRUNERY_MAX_JSON_DEPTH"),
    "ragged": (lambda: "a,b\n" + "1,2\n" * 1000 + "1,2,3\n", "malformed_table", "ragged"),
    "last column": (lambda: "a,b,c\n" + "1e12,1e12,1\n" * 600_000 + "1,1,x\n", "bad_cell", "'c'"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refused_upload_leaves_nothing(small, name):
    file, code, cause = REFUSED[name]
    assert cause in refusal(small.api, file(), code)
    assert not leftovers(small)


def test_an_interrupted_upload_leaves_nothing(small):
    with socket.create_connection(("127.0.0.1", small.port)) as connection:
        connection.sendall(
            b"POST /v1/datasets HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999\r\n\r\n" + TABLE
        )
        until(lambda: leftovers(small), 30)
    until(lambda: not leftovers(small), 30)


def test_a_deleted_dataset_leaves_nothing(small):
    dataset = small.api.upload(TABLE)
    assert leftovers(small)
    small.api.delete(f"/v1/datasets/{dataset['id']}")
    assert not leftovers(small)


def test_the_manual_has_every_option_and_warning():
    root = Path(__file__).parents[2]
    source = "".join(
        path.read_text() for name in ("reading", "datasets") for path in root.glob(f"service/{name}/*.py")
    )
    names = {*UploadQuery.model_fields, *MESSAGES, *re.findall(r'\.warn\(\s*"(\w+)"', source)}
    assert set(re.findall(r"^\| `([a-z_]+)` \|", (root / "docs/data.md").read_text(), re.MULTILINE)) == names
