import numpy as np
import polars as pl
import pytest

from tests.harness import DATA, checked
from tests.models.helpers import PENGUINS, evaluate, get, nodes, warnings

RARE_EVENTS = pl.DataFrame(
    {"group": ["low"] * 160 + ["high"] * 40, "y": [1] * 4 + [0] * 156 + [1] * 12 + [0] * 28}
)


def noise(rows, seed=0):
    return pl.DataFrame(np.random.default_rng(seed).normal(size=(rows, 3)), schema=["a", "b", "c"])


@pytest.mark.parametrize(
    ("name", "target"), [("penguins", "species"), ("penguins", "bill_length_mm"), ("credit-g", "class")]
)
def test_ordinary_tables_get_no_false_alarm(api, name, target):
    assert warnings(api.train(DATA / f"{name}.csv", target)).keys() <= {"missing_target"}


def test_rare_events_keep_their_split_by_default(api):
    model = api.train(RARE_EVENTS, "y")
    leaves = nodes(api, model)[1:]
    assert sorted(leaf["counts"] for leaf in leaves) == [[28, 12], [156, 4]]
    assert not model["warnings"]


def test_under_misclassification_they_lose_it_and_the_warning_says_what_to_change(api):
    model = api.train(RARE_EVENTS, "y", risk="misclassification")
    assert model["chosen"]["leaves"] == 1
    assert "set `risk` to `gini`" in warnings(model)["root_only"]
    checked(api.put(f"/v1/models/{model['id']}/chosen", json={"subtree": "full"}))
    assert not get(api, model)["warnings"]


@pytest.mark.parametrize(
    ("y", "options", "says"),
    [
        (["a"] * 6, {}, "same value in every row"),
        ([2.5] * 6, {}, "same value in every row"),
        (["a"], {}, "same value in every row"),
        (["a", "b"] * 3, {"min_samples_split": 7}, "min_samples_split"),
        (["a"] * 9 + ["b"] * 9, {"max_leaves": 1}, "`max_leaves` is 1"),
        (["a"] * 9 + ["b"] * 9, {"costs": {"b": {"a": 0}}}, "under these `costs`"),
        (
            ["a"] * 9 + ["b"] * 9,
            {"folds": 0, "pruning": [{"method": "ccp_alpha", "alpha": 1}]},
            "'ccp_alpha' prunes",
        ),
    ],
)
def test_a_root_alone_says_why(api, y, options, says):
    model = api.train(pl.DataFrame({"x": range(len(y)), "y": y}), "y", **options)
    assert says in warnings(model)["root_only"]
    assert api.predict(model, [{}])["predictions"] == [y[0]]


@pytest.mark.parametrize("y", [["a", "b"], [1.5, 2.5]])
@pytest.mark.parametrize("algorithm", ["cart", "id3", "c4.5"])
def test_two_rows(api, y, algorithm):
    model = api.train(pl.DataFrame({"x": [1, 2], "y": y}), "y", algorithm=algorithm)
    assert model["chosen"]["leaves"] == 1
    assert "root_only" in warnings(model)


def test_a_class_with_one_row_trains_normally(api):
    model = api.train(PENGUINS.with_columns(PENGUINS["species"].clone().scatter(7, "Emperor")), "species")
    assert "'Emperor'" in warnings(model)["rare_class"]
    assert model["classes"] == ["Adelie", "Chinstrap", "Emperor", "Gentoo"]
    assert model["chosen"]["leaves"] >= 3


def test_rows_without_a_target_leave_no_trace(api):
    extra = PENGUINS.head(3).with_columns(island=pl.lit("Anvers"), species=pl.lit(None, pl.String))
    clean, gappy = (
        api.train(table, "species", algorithm="id3") for table in (PENGUINS, extra.vstack(PENGUINS))
    )
    assert "3 rows" in warnings(gappy)["missing_target"]
    assert nodes(api, gappy, "full") == nodes(api, clean, "full")
    assert gappy["variants"] == clean["variants"]


def test_identifiers_are_left_out_unless_named(api):
    dataset = api.upload(PENGUINS.with_row_index("id"))
    model = api.train(dataset, "species")
    assert "'id'" in warnings(model)["identifier"]
    assert "id" not in [feature["name"] for feature in model["features"]]
    assert "identifier" not in warnings(api.train(dataset, "species", exclude=["id"]))
    assert "'id' alone" in warnings(api.train(dataset, "species", features=["id", "year"]))["likely_leak"]


def leaks():
    rng, rows = np.random.default_rng(1), 600
    classes, amounts, events = rng.integers(12, size=rows), rng.normal(size=rows), rng.random(rows) < 0.2
    yield pytest.param([f"c{k}" for k in classes], rng.permutation(12)[classes], id="a code for each class")
    yield pytest.param(amounts, np.exp(amounts + rng.normal(0, 0.03, rows)), id="the amount in other units")
    yield pytest.param(events, np.where(events, amounts, np.nan), id="filled in only after the event")
    yield pytest.param(events, np.where(events ^ (np.arange(rows) < 3), "paid", "open"), id="a few slips")


@pytest.mark.parametrize(("y", "leak"), list(leaks()))
def test_a_leak_is_named(api, y, leak):
    model = api.train(noise(len(y)).with_columns(leak=pl.Series(leak), y=pl.Series(y)), "y")
    assert warnings(model)["likely_leak"].startswith("'leak' alone predicts 'y'")


def test_noise_that_a_deep_tree_fits_is_no_leak_even_in_a_sorted_file(api):
    table = noise(400).select("a", b=(pl.col("b") > 0).cast(int), y=pl.col("c") > 0).sort("y")
    assert "likely_leak" not in warnings(api.train(table, "y"))


def test_validation_rows_are_read_by_the_training_schema(api):
    held = PENGUINS[1::2].filter(pl.col("island") != "Biscoe")
    odd = held.head(2).with_columns(species=pl.Series(["Emperor", None]))
    dataset, options = api.upload(PENGUINS[::2]), {"pruning": ["rep", "ccp_validation"]}
    clean, untidy = (
        api.train(dataset, "species", validation_dataset_id=api.upload(table)["id"], **options)
        for table in (held, odd.vstack(held).select(reversed(held.columns)))
    )
    assert warnings(untidy).keys() - warnings(clean).keys() == {"missing_target", "unseen_class"}
    assert untidy["variants"] == clean["variants"]
    results = evaluate(api, clean, held, subtrees=["rep", "full", "leaves:2", "leaves:3"])["results"]
    assert results[0]["error"] == min(result["error"] for result in results)
    same = api.train(dataset, "species", validation_dataset_id=dataset["id"], **options)
    assert "validation_is_training" in warnings(same)
