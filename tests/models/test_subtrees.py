"""The path, and every way to name a tree."""

from itertools import pairwise

import polars as pl
import pytest

from tests.harness import DATA, checked
from tests.models.helpers import ONE_TREE, PENGUINS, evaluate, get, nodes, refused, steps


@pytest.fixture(scope="module")
def model(api):
    return api.train(DATA / "penguins.csv", "body_mass_g", min_samples_leaf=3)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), (1, 1e9)])
def test_the_worked_path(api, scale, shift):
    cells = [(g, h, (10 * g + 2 * h) * scale + shift) for g in (0, 1) for h in (0, 1)] * 4
    table = pl.DataFrame(cells, ["g", "h", "y"], orient="row")
    model = api.train(table, "y", task="regression", min_samples_leaf=1, **ONE_TREE)
    path = steps(api, model)
    assert [step["leaves"] for step in path] == [4, 2, 1]
    assert [step["alpha"] / scale**2 for step in path] == pytest.approx([0, 0.5, 25])
    assert [step["cp"] for step in path] == pytest.approx([0, 0.5 / 26, 25 / 26])
    assert {step["cv_loss"] for step in path} == {None}
    assert evaluate(api, model, table, subtrees=["leaves:3"])["results"][0][
        "mse"
    ] / scale**2 == pytest.approx(0.5)


def test_every_listed_alpha_selects_its_own_step(api, model):
    path = steps(api, model)
    assert path[0]["alpha"] == 0
    assert all(low["alpha"] < high["alpha"] for low, high in pairwise(path))
    for step in path:
        tree = get(api, model, "tree", subtree=f"alpha:{step['alpha']!r}", max_depth=0)
        assert (tree["subtree"], tree["leaves"]) == (f"step:{step['step']}", step["leaves"])


def test_an_exponent_needs_no_escaping_in_a_url(api, model):
    assert checked(api.get(f"/v1/models/{model['id']}/tree?subtree=alpha:1e+30"))["leaves"] == 1


def test_a_node_is_the_same_in_every_pruning(api, model):
    full = {node["id"]: node for node in nodes(api, model, "full")}
    for subtree in ("leaves:7", "step:5", "ccp_1se"):
        seen = {nodes(api, model, subtree)[0]["id"]}
        for node in nodes(api, model, subtree):
            assert node["id"] in seen
            seen.update(node["children"])
            assert node == full[node["id"]] | ({} if node["children"] else {"children": [], "split": None})


def test_every_variant_is_stored_as_it_is_summarised(api):
    model = api.train(DATA / "credit-g.csv", "class")
    for variant in model["variants"]:
        tree = get(api, model, "tree", subtree=variant["name"])
        assert sum(not node["children"] for node in tree["nodes"]) == variant["leaves"]
        assert tree["subtree"] == variant["name"]
    assert len({variant["leaves"] for variant in model["variants"]}) > 3


@pytest.mark.parametrize(
    "subtree",
    [
        "",
        "best",
        "step:-1",
        "step:9999",
        "leaves:0",
        "leaves:1.5",
        "alpha:-1",
        "alpha:nan",
        "leaves:" + "9" * 5000,
    ],
)
def test_unknown_subtrees(api, model, subtree):
    refused(api.get(f"/v1/models/{model['id']}/tree", params={"subtree": subtree}), 422, "unknown_subtree")


def test_more_leaves_than_there_are(api, model):
    assert get(api, model, "tree", subtree=f"leaves:{10**15}")["leaves"] == steps(api, model)[0]["leaves"]


@pytest.mark.parametrize("limit", [2, 12, 30, 10**6])
def test_a_thinned_path_keeps_both_ends_and_the_variants(api, model, limit):
    whole, thin = steps(api, model), steps(api, model, max_steps=limit)
    needed = {0, len(whole) - 1} | {variant["step"] for variant in model["variants"]} - {None}
    assert thin == [whole[number] for number in sorted(needed | {step["step"] for step in thin})]
    assert len(thin) == max(min(limit, len(whole)), len(needed))


def test_splits_are_shown_in_the_columns_own_terms(api):
    days = [f"2024-01-{day:02}" for day in range(1, 21)]
    for x, split in (
        (days, {"kind": "threshold", "threshold": "2024-01-10", "levels": None}),
        (["b", "c"] * 5 + ["a"] * 10, {"kind": "levels", "threshold": None}),
        ([*range(10), *[None] * 10], {"kind": "is_missing", "threshold": None, "missing": [0, 1]}),
    ):
        model = api.train(pl.DataFrame({"x": x, "y": ["early"] * 10 + ["late"] * 10}), "y", **ONE_TREE)
        shown = nodes(api, model)[0]["split"]
        assert shown == shown | split
        assert shown["kind"] != "levels" or sorted(shown["levels"]) == [["a"], ["b", "c"]]


def test_a_tree_thousands_deep_is_stored_and_served(api):
    table = pl.DataFrame({"x": range(3000), "y": ["even", "odd"] * 1500})
    model = api.train(table, "y", **ONE_TREE)
    assert model["variants"][0]["depth"] > 2000
    assert len(nodes(api, model)) == 5999
    reply = api.predict(model, table.to_dicts(), explain=True)
    assert reply["predictions"] == table["y"].to_list()
    assert max(len(why["conditions"]) for why in reply["explanations"]) == 2


def test_importance_is_of_the_tree_that_is_named(api):
    model = api.train(PENGUINS, "species")
    stump = get(api, model, subtree="leaves:2")["features"]
    assert {f["name"]: f["importance"] for f in stump if f["importance"]} == {"flipper_length_mm": 1}
    assert sum(feature["importance"] for feature in model["features"]) == pytest.approx(1)
    assert {feature["importance"] for feature in get(api, model, subtree="leaves:1")["features"]} == {0}
