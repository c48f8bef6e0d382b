import csv
import gzip
import io
import json

import polars as pl
import pytest

from tests.models.helpers import ONE_TREE, PENGUINS, refused
from tests.predictions.conftest import LOAN, LOANS

PARQUET = "application/vnd.apache.parquet"


def score(api, model, content, accept="*/*", **params):
    return api.post(
        f"/v1/models/{model['id']}/predict", content=content, params=params, headers={"Accept": accept}
    )


def frame(reply):
    assert reply.status_code == 200, reply.text
    parquet = reply.headers["Content-Type"] == PARQUET
    return pl.read_parquet(reply.content) if parquet else pl.read_csv(reply.content)


def written(method):
    method(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(LOANS.write_csv(), id="csv"),
        pytest.param(gzip.compress(LOANS.write_csv(separator=";").encode("utf-16")), id="gzip"),
        pytest.param(LOANS.write_ndjson(), id="lines"),
        pytest.param(LOANS.write_json(), id="records"),
        pytest.param(written(LOANS.write_parquet), id="parquet"),
        pytest.param(written(LOANS.write_excel), id="excel"),
    ],
)
@pytest.mark.parametrize("accept", ["*/*", PARQUET])
def test_any_file_is_scored_as_its_rows_would_be(api, loans, content, accept):
    reply, expected = score(api, loans, content, accept), api.predict(loans, LOANS.to_dicts())
    scored = frame(reply)
    assert reply.headers["Content-Type"].startswith(PARQUET if accept == PARQUET else "text/csv")
    assert (reply.headers["Prunery-Model-Id"], reply.headers["Prunery-Subtree"]) == (loans["id"], "ccp_alpha")
    assert scored.columns == [
        "prediction",
        "leaf_id",
        *(f"probability_{label}" for label in loans["classes"]),
    ]
    assert scored["prediction"].to_list() == expected["predictions"]
    assert scored["leaf_id"].to_list() == expected["leaf_ids"]
    assert scored[:, 2:].to_numpy().tolist() == expected["probabilities"]


def test_a_form_upload(api, loans):
    reply = api.post(f"/v1/models/{loans['id']}/predict", files={"file": LOANS.write_csv()})
    assert frame(reply)["prediction"].equals(LOANS["grade"])


def test_a_file_is_read_by_the_training_schema(api, loans):
    rows = [LOAN | {"branch": branch, "age": None} for branch in ("007", "7", "8")]
    reply = score(api, loans, pl.DataFrame(rows).write_csv())
    assert frame(reply)["leaf_id"].to_list() == api.predict(loans, rows)["leaf_ids"]
    assert [label.split("-")[2] for label in frame(reply)["prediction"][:2]] == ["007", "7"]
    assert [warning["code"] for warning in json.loads(reply.headers["Prunery-Warnings"])] == ["unseen_level"]


@pytest.mark.parametrize("subtree", ["leaves:1", "leaves:2", "full"])
def test_every_row_gets_a_line_even_if_its_tested_cells_are_empty(api, subtree):
    model = api.train(PENGUINS, "bill_length_mm", exclude=["species", "island"], folds=0)
    scored = frame(score(api, model, PENGUINS.write_csv(), subtree=subtree, explain=True))
    expected = api.predict(model, PENGUINS.to_dicts(), subtree=subtree, explain=True)
    assert scored.to_dict(as_series=False) == {
        "prediction": expected["predictions"],
        "leaf_id": expected["leaf_ids"],
        "explanation": [why["text"] for why in expected["explanations"]],
    }


@pytest.mark.parametrize("accept", ["text/csv", PARQUET])
def test_a_reply_of_many_parts_keeps_its_rows_in_order(api, loans, accept):
    table = pl.concat([LOANS] * 2000).with_row_index("number")
    scored = frame(score(api, loans, written(table.write_parquet), accept, keep="number"))
    assert scored.select("number", grade="prediction").rows() == table.select("number", "grade").rows()


def test_kept_cells_come_back_as_written_but_never_as_formulas(api):
    model = api.train(pl.DataFrame({"x": [1, 2] * 3, "y": ["=1+1", "-"] * 3}), "y", **ONE_TREE)
    harmless = ["007", "1.50", "-5", "+1e-3", 'a,"b"\nc', "NA"]
    formulas = ["=A1", "@SUM(A1)", "-1+1", "+A1", "-2*3"]
    table = pl.DataFrame({"=note": harmless + formulas, "x": [2] * 10 + [1]})
    lines = list(csv.reader(io.StringIO(score(api, model, table.write_csv(), keep=["=note", "x"]).text)))
    assert lines[0] == ["'=note", "x", "prediction", "leaf_id", "probability_-", "probability_=1+1"]
    assert [line[0] for line in lines[1:]] == harmless + [f"'{formula}" for formula in formulas]
    assert [line[2] for line in lines[-2:]] == ["-", "'=1+1"]
    exact = frame(score(api, model, table.write_csv(), PARQUET, keep="=note"))
    assert (exact["=note"].to_list(), exact["prediction"][-1]) == (harmless + formulas, "=1+1")


def test_formulas_stay_text_in_a_long_column_of_few_levels(api, loans):
    table = pl.concat([LOANS] * 20).with_columns(note=pl.lit("=A1", pl.Categorical))
    for content in (table.write_csv(), written(table.write_parquet)):
        assert frame(score(api, loans, content, keep="note"))["note"].unique().to_list() == ["'=A1"]


def test_classes_of_any_size(api):
    table = pl.DataFrame({"x": range(6), "y": [3.0] * 3 + [1e19] * 3})
    assert frame(score(api, api.train(table, "y", **ONE_TREE), table.write_csv()))["prediction"].equals(
        table["y"]
    )


def test_a_bad_file_is_an_error_and_never_half_a_reply(api, loans):
    text = LOANS.write_csv()
    assert "'age'" in refused(score(api, loans, LOANS.drop("age").write_csv()), 422, "absent_column")
    assert "'nothing'" in refused(score(api, loans, text, keep="nothing"), 422, "absent_column")
    assert "row 49" in refused(score(api, loans, text + "old,TRUE,7,2024-01-31,x\n"), 422, "bad_cell")
    clash = LOANS.rename({"grade": "prediction"}).write_csv()
    assert "'prediction'" in refused(score(api, loans, clash, keep="prediction"), 422, "repeated_column")
