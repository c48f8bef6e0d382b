"""Weights, costs and folds, as they arrive from a request's columns and labels."""

import numpy as np
import polars as pl
import pytest

from tests.harness import DATA
from tests.models.helpers import ONE_TREE, PENGUINS, evaluate, nodes, steps, warnings

BIRDS = PENGUINS.drop_nulls()
WEIGHTED = BIRDS.with_columns(w=pl.Series(np.random.default_rng(0).integers(0, 4, len(BIRDS))))


def shape(api, model):
    return [node["split"] for node in nodes(api, model, "full")]


def column(rows, field):
    return [row[field] for row in rows]


@pytest.mark.parametrize("target", ["sex", "body_mass_g"])
def test_a_weight_is_that_many_copies_and_zero_is_none(api, target):
    copies = BIRDS[np.repeat(np.arange(len(BIRDS)), WEIGHTED["w"])]
    options = ONE_TREE | {"min_samples_leaf": 1, "min_samples_split": 2}
    weighted, copied = (
        api.train(WEIGHTED, target, weight_column="w", **options),
        api.train(copies, target, **options),
    )
    assert shape(api, weighted) == shape(api, copied)
    assert column(steps(api, weighted), "alpha") == pytest.approx(column(steps(api, copied), "alpha"))
    assert f"{(WEIGHTED['w'] == 0).sum()} rows" in warnings(weighted)["zero_weight"]


@pytest.mark.parametrize("scale", [1000, 1e307])
def test_the_scale_of_weights_changes_nothing(api, scale):
    small, large = (
        api.train(WEIGHTED.with_columns(pl.col("w") * factor), "sex", weight_column="w")
        for factor in (1, scale)
    )
    assert column(small["variants"], "leaves") == column(large["variants"], "leaves")
    assert column(small["variants"], "cv_loss") == pytest.approx(column(large["variants"], "cv_loss"))


def test_class_weight_changes_probabilities_but_not_counts_and_says_so(api):
    dataset = api.upload(pl.DataFrame({"x": [1] * 20, "y": [0] * 16 + [1] * 4}))
    for class_weight, share in (("balanced", 0.5), ({"1": 2}, 1 / 3), ({"0.0": 0.25, "1": 3}, 0.75)):
        model = api.train(dataset, "y", class_weight=class_weight)
        [root] = nodes(api, model, "full")
        assert root["counts"] == [16, 4]
        assert root["probabilities"][1] == pytest.approx(share)
        assert "weighted_probabilities" in warnings(model)


def test_costs_set_the_label_and_the_loss(api):
    table = pl.DataFrame({"x": [1] * 20, "y": ["good"] * 16 + ["bad"] * 4})
    model = api.train(table, "y", costs={"bad": {"good": 10}}, folds=4)
    reply, [root] = api.predict(model, [{}]), steps(api, model)
    assert reply["predictions"] == [nodes(api, model)[0]["prediction"]] == ["bad"]
    assert reply["probabilities"][0] == pytest.approx([0.2, 0.8])
    assert (model["metric"], root["train_risk"], root["cv_loss"]) == (
        "error",
        pytest.approx(0.8),
        pytest.approx(0.8),
    )
    assert evaluate(api, model, table)["results"][0]["cost"] == pytest.approx(0.8)


def test_under_costs_the_mean_probability_is_the_true_rate(api):
    table = pl.read_csv(DATA / "credit-g.csv")
    model = api.train(table, "class", costs={"bad": {"good": 5}})
    reply = api.predict(model, table.to_dicts(), subtree="leaves:12")
    assert np.mean(reply["probabilities"], axis=0) == pytest.approx([0.3, 0.7])
    assert reply["predictions"] == [
        "bad" if 5 * bad >= good - 1e-12 else "good" for bad, good in reply["probabilities"]
    ]


@pytest.mark.parametrize(("labels", "key"), [([False, True], "true"), ([0.5, 2.0], "2"), (["007", "7"], "7")])
def test_labels_keep_their_type_and_are_named_as_text(api, labels, key):
    table = pl.DataFrame({"x": [1] * 10, "y": [labels[0]] * 8 + [labels[1]] * 2})
    model = api.train(table, "y", class_weight={key: 9})
    assert repr(model["classes"]) == repr(labels)
    assert repr(api.predict(model, [{}])["predictions"]) == repr(labels[1:])


def test_a_fold_column_gives_the_folds(api):
    model = api.train(BIRDS, "body_mass_g", fold_column="island", pruning=["ccp_min"])
    mass, island = BIRDS["body_mass_g"].to_numpy(), BIRDS["island"].to_numpy()
    by_the_others = np.array([mass[island != own].mean() for own in island])
    assert steps(api, model)[-1]["cv_loss"] == pytest.approx(np.mean((mass - by_the_others) ** 2))
    assert model["params"]["folds"] == 3
    assert "island" not in model["params"]["features"]
