"""A request that cannot work is refused at submit, with the field at fault."""

import polars as pl
import pytest

from tests.harness import checked
from tests.models.helpers import refused

ROWS = 30
TABLE = pl.DataFrame(
    {
        "id": range(ROWS),
        "size": [row * 1.5 for row in range(ROWS)],
        "colour": ["red", "green", "blue"] * 10,
        "grade": [1, 2, 3, 4, 5] * 6,
        "flag": [0, 1] * 15,
        "day": [f"2024-01-{day:02}" for day in range(1, ROWS + 1)],
        "zero": [0] * ROWS,
        "signed": [1, 1, -1] * 10,
        "gappy": [1, None, 2] * 10,
        "blank": [None] * ROWS,
    }
)


@pytest.fixture(scope="module")
def dataset(api):
    return api.upload(TABLE)


@pytest.fixture
def submit(api, dataset):
    return lambda **request: api.post(
        "/v1/jobs", json={"dataset_id": dataset["id"], "target": "colour"} | request
    )


@pytest.mark.parametrize(
    ("options", "code", "says"),
    [
        ({"target": "Colour"}, "unknown_column", "Did you mean 'colour'?"),
        (
            {"features": ["size", "nothing"]},
            "unknown_column",
            "features: the dataset has no column 'nothing'",
        ),
        ({"exclude": ["nothing"]}, "unknown_column", "exclude:"),
        ({"weight_column": "nothing"}, "unknown_column", "weight_column:"),
        ({"fold_column": ""}, "unknown_column", "fold_column:"),
        ({"features": ["size", "colour"]}, "conflicting_columns", "already the target"),
        (
            {"weight_column": "grade", "fold_column": "grade"},
            "conflicting_columns",
            "already the weight_column",
        ),
        ({"features": []}, "no_features", "features:"),
        ({"features": ["size"], "exclude": ["size"]}, "no_features", "features:"),
        ({"target": "grade"}, "ambiguous_task", "5 distinct whole numbers"),
        ({"target": "day"}, "invalid_target", "holds dates"),
        ({"task": "regression"}, "invalid_target", "'colour' is categorical"),
        ({"target": "blank"}, "no_labelled_rows", "missing in every row"),
        ({"target": "size", "class_weight": "balanced"}, "needs_classes", "class_weight:"),
        ({"target": "size", "costs": {}}, "needs_classes", "costs:"),
        ({"class_weight": {"pink": 2}}, "unknown_label", "'pink' is no class"),
        ({"costs": {"red": {"pink": 2}}}, "unknown_label", "costs: 'pink'"),
        ({"class_weight": {"red": -1}}, "invalid_request", "class_weight"),
        ({"costs": {"red": {"blue": -1}}}, "invalid_request", "costs"),
        ({"weight_column": "day"}, "invalid_weights", "'day' is datetime"),
        ({"weight_column": "signed"}, "invalid_weights", "row 3 is negative"),
        ({"weight_column": "gappy"}, "invalid_weights", "row 2 is missing"),
        ({"weight_column": "zero"}, "invalid_weights", "every weight is 0"),
        ({"fold_column": "gappy"}, "invalid_folds", "row 2 has no fold"),
        ({"fold_column": "zero"}, "invalid_folds", "at least two"),
        ({"max_dept": 3}, "invalid_request", "max_dept"),
    ],
)
def test_refused(submit, options, code, says):
    assert says in refused(submit(**options), 422, code)


@pytest.mark.parametrize(
    "options",
    [
        {"target": "size", "task": "regression", "algorithm": "c4.5"},
        {"target": "size", "criterion": "gini"},
        {"costs": {"red": {"blue": 5}}, "pruning": ["pep"]},
        {"choose": "nothing"},
    ],
)
def test_the_engines_refusals_come_at_submit_too(submit, options):
    refused(submit(**options), 422, "invalid_options")


def test_datasets_must_exist_and_match(api, submit):
    refused(submit(dataset_id="nothing"), 404, "dataset_not_found")
    refused(submit(validation_dataset_id="nothing"), 404, "dataset_not_found")
    narrow = api.upload(TABLE.drop("size"))
    assert "'size'" in refused(submit(validation_dataset_id=narrow["id"]), 422, "unknown_column")


@pytest.mark.parametrize(
    ("options", "task"),
    [
        ({}, "classification"),
        ({"target": "size"}, "regression"),
        ({"target": "flag"}, "classification"),
        ({"target": "flag", "task": "regression"}, "regression"),
        ({"target": "grade", "algorithm": "c4.5"}, "classification"),
    ],
)
def test_default_task(submit, options, task):
    assert checked(submit(features=["day"], **options))["params"]["task"] == task


def test_params_can_be_sent_back_as_they_are(submit):
    params = checked(submit(fold_column="flag", weight_column="grade", exclude=["blank"]))["params"]
    assert params["features"] == ["size", "day", "zero", "signed", "gappy"]
    assert params["folds"] == 2
    assert checked(submit(**params))["params"] == params


def test_limits_on_classes_and_levels(start_server):
    api = start_server("--no-worker", max_classes=4, max_levels=2).api
    request = {"dataset_id": api.upload(TABLE)["id"], "task": "classification"}
    reply = api.post("/v1/jobs", json=request | {"target": "grade"})
    assert "PRUNERY_MAX_CLASSES" in refused(reply, 422, "too_many_classes")
    reply = api.post("/v1/jobs", json=request | {"target": "flag"})
    assert "'colour' has 3 levels" in refused(reply, 422, "too_many_levels")
