"""Every figure is checked against scikit-learn's, computed from the served predictions."""

import numpy as np
import polars as pl
import pytest
from sklearn import metrics

from tests.harness import DATA
from tests.models.helpers import PENGUINS, evaluate, refused, steps, warnings


@pytest.mark.parametrize(
    ("name", "target", "algorithm"), [("credit-data", "Status", "c4.5"), ("penguins", "species", "cart")]
)
def test_classification(api, name, target, algorithm):
    table = pl.read_csv(DATA / f"{name}.csv")
    model, held = api.train(table[::2], target, algorithm=algorithm, folds=0), table[1::2]
    reply = evaluate(api, model, held, subtrees=["leaves:1", "leaves:6", "full"])
    assert (reply["rows"], reply["warnings"]) == (len(held), [])
    for result in reply["results"]:
        served = api.predict(model, held.to_dicts(), subtree=result["subtree"])
        actual, shares = held[target].to_numpy(), np.array(served["probabilities"])
        indicators = actual[:, None] == np.array(model["classes"])
        assert result["error"] == pytest.approx(1 - metrics.accuracy_score(actual, served["predictions"]))
        assert result["brier"] == pytest.approx(np.square(indicators - shares).sum(axis=1).mean())
        assert result["auc"] == pytest.approx(metrics.roc_auc_score(indicators, shares))
        assert result["confusion"] == metrics.confusion_matrix(actual, served["predictions"]).tolist()
        assert result["cost"] is result["mse"] is None


def test_regression(api):
    model, held = api.train(PENGUINS[::2], "body_mass_g"), PENGUINS[1::2]
    reply, labelled = evaluate(api, model, held), held.drop_nulls("body_mass_g")
    pair = labelled["body_mass_g"], api.predict(model, labelled.to_dicts())["predictions"]
    [result] = reply["results"]
    assert result["subtree"] == model["chosen"]["subtree"]
    assert [result["mse"], result["mae"], result["r2"]] == pytest.approx(
        [metrics.mean_squared_error(*pair), metrics.mean_absolute_error(*pair), metrics.r2_score(*pair)]
    )
    assert reply["rows"] == len(labelled) < len(held)
    assert "missing_target" in warnings(reply)


@pytest.mark.parametrize(
    ("target", "options", "figure"),
    [("sex", {}, "brier"), ("sex", {"costs": {"male": {"female": 3}}}, "cost"), ("bill_depth_mm", {}, "mse")],
)
def test_the_whole_path_equals_its_steps_one_by_one(api, target, options, figure):
    model = api.train(PENGUINS[::2], target, max_depth=5, folds=0, **options)
    subtrees = [f"step:{step['step']}" for step in steps(api, model)]
    reply = evaluate(api, model, PENGUINS[1::2], subtrees=subtrees, path=True)
    assert [step["loss"] for step in reply["path"]] == pytest.approx(
        [each[figure] for each in reply["results"]]
    )


def test_costs_for_the_evaluation_alone_and_a_class_that_training_never_saw(api):
    model = api.train(pl.DataFrame({"x": [1] * 3, "y": [0, 0, 1]}), "y")
    reply = evaluate(api, model, pl.DataFrame({"y": [0, 1, 1, 2]}), costs={"1": {"0": 10}})
    [result] = reply["results"]
    assert (result["error"], result["cost"], result["confusion"]) == (0.75, 21 / 4, [[1, 0], [2, 0]])
    assert "1 row" in warnings(reply)["unseen_class"]


def test_rows_that_the_model_has_seen_are_known_under_any_id(api):
    held = api.upload(PENGUINS[1::2])
    model = api.train(PENGUINS[::2], "species", validation_dataset_id=held["id"])
    assert "trained on" in warnings(evaluate(api, model, PENGUINS[::2]))["evaluated_on_training_data"]
    assert "pruned on" in warnings(evaluate(api, model, held))["evaluated_on_training_data"]
    reply = api.post(
        f"/v1/models/{model['id']}/evaluate", json={"dataset_id": api.upload(PENGUINS.drop("species"))["id"]}
    )
    assert "'species'" in refused(reply, 422, "absent_column")
