import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from service.exports.formats import FORMATS
from tests.exports.databases import in_sqlite
from tests.harness import DATA, checked

SVG = "{http://www.w3.org/2000/svg}"
NAME, LEVELS, CLASSES = '<i>"a", é\\N', ["<script>", "]; x -> y", "&amp;\x1b"], ['"}', "</text>", "=1"]


@pytest.fixture(scope="module")
def band(grow):
    return grow(x=[1, 1, 1, 3, 3, 5, 5], y=list("aaabbaa"))


@pytest.fixture(scope="module")
def awkward(grow):
    return grow(**{NAME: LEVELS * 2, "y": CLASSES * 2})


def without_ids(text):
    return re.sub(r"(?m)^( *)\d+\) ", r"\1", text).splitlines()


def svg_texts(svg):
    return {text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")}


def test_text_is_an_outline(band, export):
    lines = without_ids(export(band, "text"))
    assert lines[0] == f"y: 3 leaves, model {band['id']}, subtree full"
    assert lines[3:] == [
        "root -> a  [7 rows: a 71.4% (5), b 28.6% (2)]",
        "  x <= 2 -> a  [3 rows: a 100% (3)] *",
        "  x > 2 or missing -> a  [4 rows: a 50.0% (2), b 50.0% (2)]",
        "    x <= 4 or missing -> b  [2 rows: b 100% (2)] *",
        "    x > 4 -> a  [2 rows: a 100% (2)] *",
    ]


def test_nested_tests_on_a_number_make_one_interval(band, export):
    assert without_ids(export(band, "rules"))[1:] == [
        "IF x <= 2 THEN y = a  [3 rows: a 100% (3)]",
        "IF (2 < x <= 4 or missing) THEN y = b  [2 rows: b 100% (2)]",
        "IF x > 4 THEN y = a  [2 rows: a 100% (2)]",
    ]


def test_nested_tests_on_levels_leave_only_those_that_can_arrive(grow, export):
    model = grow({"task": "regression"}, c=list("pppppqqqrr"), y=[0] * 5 + [10] * 3 + [11] * 2)
    premises = re.findall("IF (.*) THEN", export(model, "rules"))
    assert sorted(premises) == ["(c = p or missing or unseen)", "c = q", "c = r"]


def test_rare_events_keep_their_digits_and_counts(grow, export):
    model = grow(x=[0] * 1000 + [1] * 1000, y=["no"] * 999 + ["yes"] * 5 + ["no"] * 996)
    for name in ("text", "rules", "svg"):
        assert "yes 0.1% (1)" in export(model, name)
        assert "yes 0.4% (4)" in export(model, name)


def test_awkward_words_stay_words_in_svg(awkward, export):
    assert {NAME, "<script>", "&amp;\\x1b", *CLASSES} <= svg_texts(export(awkward, "svg"))


@pytest.mark.skipif(not shutil.which("dot") and not os.environ.get("CI"), reason="Graphviz is not installed")
def test_graphviz_draws_awkward_words_as_they_are(awkward, export):
    drawn = subprocess.run(["dot", "-Tsvg"], input=export(awkward, "dot"), capture_output=True, text=True)
    assert drawn.stderr == ""
    assert {NAME, "<script>", *CLASSES} <= svg_texts(drawn.stdout)
    assert drawn.stdout.count('class="node"') == 5


def test_no_control_character_reaches_a_terminal(awkward, export):
    assert all(line.isprintable() for name in ("text", "rules") for line in export(awkward, name).split("\n"))


def test_the_root_alone_is_exported(band, export):
    assert all("a" in export(band, name, subtree="leaves:1") for name in FORMATS)
    assert "IF always THEN y = a" in export(band, "rules", subtree="leaves:1")
    assert in_sqlite({"x": "REAL"}, [{"x": None}], export(band, "sql", subtree="leaves:1")) == [["a"]]


def test_a_tree_thousands_deep_is_exported(grow, export):
    labels = ["even", "odd"] * 1500
    model = grow({"pruning": ["pep"]}, x=range(3000), y=labels)
    assert "(depth 2999)" in export(model, "text")
    assert all(3000 < export(model, name).count("\n") < 12_010 for name in FORMATS)
    assert all(len(export(model, name)) < 3000 * 2500 for name in FORMATS)
    rows = [{"x": x} for x in range(0, 3000, 7)]
    assert in_sqlite({"x": "REAL"}, rows, export(model, "sql")) == [labels[::7]]


def tips(svg):
    """The leaves that each tip stands for, by its id."""
    groups = [
        g
        for g in ElementTree.fromstring(svg).iter(f"{SVG}g")
        if g.get("class") in ("node leaf", "node folded")
    ]
    counts = (re.search(r"\+ (\d+) leaves", " ".join(group.itertext())) for group in groups)
    return {
        int(g.get("data-id")): int(count[1]) if count else 1 for g, count in zip(groups, counts, strict=True)
    }


def test_folded_branches_account_for_every_leaf(api, export):
    model = api.train(DATA / "credit-g.csv", "class", folds=0)
    every = tips(export(model, "svg", subtree="full"))
    few = tips(export(model, "svg", subtree="full", max_tips=8))
    hidden = max(every.keys() - few.keys())
    opened = tips(export(model, "svg", subtree="full", max_tips=8, unfold=hidden))
    assert len(few) == 8
    assert hidden in opened
    assert sum(few.values()) == sum(opened.values()) == len(every)
    assert len(tips(export(model, "svg", subtree="full", max_depth=2))) == 4
    root = checked(api.get(f"/v1/models/{model['id']}/tree"))["nodes"][0]["id"]
    assert tips(export(model, "svg", subtree="full", fold=root)) == {root: len(every)}


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"format": "pdf"}, "format"),
        ({"format": "sql", "output": "probability"}, "which class"),
        ({"format": "sql", "output": "probability", "class": "c"}, "'c' is no class"),
        ({"format": "svg", "fold": 10**30}, "fold"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(api, band, params, cause):
    reply = api.get(f"/v1/models/{band['id']}/export", params=params)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


def test_the_largest_rules_come_first(api, band):
    reply = checked(api.get(f"/v1/models/{band['id']}/rules", params={"limit": 2}))
    assert (reply["leaves"], [column["name"] for column in reply["columns"]]) == (3, ["x"])
    assert [(rule["rows"], rule["conditions"]) for rule in reply["rules"]] == [
        (3, [{"text": "x <= 2", "also": []}]),
        (2, [{"text": "2 < x <= 4", "also": ["missing"]}]),
    ]
