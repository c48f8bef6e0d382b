import json
import math

import polars as pl
import pytest

from tests.harness import checked
from tests.models.helpers import ONE_TREE, nodes, refused, warnings
from tests.predictions.conftest import LOAN, LOANS


@pytest.fixture
def post(api, loans):
    def post(body, **options):
        content = body if isinstance(body, bytes) else json.dumps(body)
        options.setdefault("headers", {"Content-Type": "application/json"})
        return api.post(f"/v1/models/{loans['id']}/predict", content=content, **options)

    return post


def test_rows_and_columns_give_the_same_reply(post, loans):
    reply = checked(post({"rows": LOANS.to_dicts()}))
    assert reply["predictions"] == LOANS["grade"].to_list()
    assert (reply["model_id"], reply["subtree"], reply["warnings"]) == (loans["id"], "ccp_alpha", [])
    assert checked(post({"columns": LOANS.to_dict(as_series=False)})) == reply


@pytest.mark.parametrize(
    "row",
    [
        dict(reversed(LOAN.items())),
        LOAN | {"age": 41.0},
        LOAN | {"age": "41"},
        LOAN | {"owner": True},
        LOAN | {"owner": " true "},
        LOAN | {"day": "2024-03-15T00:00:00Z"},
        LOAN | {"day": "Mar 15, 2024"},
        LOAN | {"note": {"any": ["thing", "[" * 100]}},
    ],
)
def test_every_spelling_of_a_row_gets_the_same_answer(post, row):
    assert checked(post({"rows": [row]})) == checked(post({"rows": [LOAN]}))


@pytest.mark.parametrize(
    "content_type", [None, "application/x-www-form-urlencoded", "application/json; charset=utf-8"]
)
def test_json_is_json_whatever_curl_calls_it(post, content_type):
    body = b"\xef\xbb\xbf" + json.dumps({"request": 7, "rows": [LOAN]}, indent=2).encode()
    reply = post(body, headers={"Content-Type": content_type} if content_type else {})
    assert checked(reply)["predictions"] == ["True-TRUE-007-03"]


def test_the_first_format_in_accept_decides(post):
    for accept, kind in (("application/json, text/csv", "application/json"), ("text/csv, */*", "text/csv")):
        assert post({"rows": [LOAN]}, headers={"Accept": accept}).headers["Content-Type"].startswith(kind)


def test_a_misspelt_key_is_never_a_missing_value(post):
    misspelt = {"Age" if name == "age" else name: value for name, value in LOAN.items()}
    assert "Row 2 lacks 'age'" in refused(post({"rows": [LOAN, misspelt]}), 422, "absent_column")
    assert "'age'" in refused(
        post({"columns": {name: [cell] for name, cell in misspelt.items()}}), 422, "absent_column"
    )


def test_only_the_tested_columns_are_needed(api, loans):
    tested = nodes(api, loans)[0]["split"]["feature"]
    assert len(api.predict(loans, [{tested: LOAN[tested]}], subtree="leaves:2")["leaf_ids"]) == 1
    assert len(api.predict(loans, [{}, {}], subtree="leaves:1")["leaf_ids"]) == 2
    assert api.predict(loans, [])["predictions"] == []


@pytest.mark.parametrize(
    ("body", "code", "says"),
    [
        ({"rows": [LOAN, LOAN | {"age": "4l"}]}, "bad_cell", "'age', row 2"),
        ({"rows": [LOAN | {"age": True}]}, "bad_cell", "'age'"),
        ({"rows": [LOAN | {"age": "inf"}]}, "bad_cell", "'age'"),
        ({"rows": [LOAN | {"age": [41]}]}, "bad_cell", "'age'"),
        ({"rows": [LOAN | {"day": "soon"}]}, "bad_cell", "'day'"),
        ({"rows": [LOAN | {"age": math.nan}]}, "invalid_json", "null, not NaN"),
        ({"rows": [[41]]}, "invalid_request", "rows[0]"),
        ([LOAN], "invalid_request", "Expected `object`"),
        (LOAN, "invalid_request", "Send either"),
        ({"rows": [LOAN], "columns": {}}, "invalid_request", "Send either"),
        ({"rows": [LOAN], "subtree": "leaves:2"}, "invalid_request", "belong in the URL"),
        (
            {"columns": {name: [cell] for name, cell in LOAN.items()} | {"age": [1, 2]}},
            "invalid_request",
            "1 and 2",
        ),
        (b"", "invalid_json", "not valid JSON"),
        (b'{"rows": [{"note": ' + b"[" * 40 + b"]" * 40 + b"}]}", "invalid_json", "PRUNERY_MAX_JSON_DEPTH"),
    ],
)
def test_bad_bodies(post, body, code, says):
    assert says in refused(post(body), 422, code)


def test_a_request_that_the_shell_has_mangled_is_not_taken_for_a_file(post):
    for body in (b"{'rows': [{'age': 41}]}", b"{rows: [{age: 41}]}"):
        refused(post(body, headers={}), 422, "invalid_json")


def test_bad_options(post):
    assert "explain" in refused(post({"rows": [LOAN]}, params={"explain": "maybe"}), 422, "invalid_request")
    refused(post({"rows": [LOAN]}, params={"subtree": "best"}), 422, "unknown_subtree")


@pytest.mark.parametrize(
    "body", [{"rows": [{}] * 100_001}, {"columns": dict.fromkeys(LOAN, (None,) * 100_001)}]
)
def test_too_many_rows(post, body):
    assert "PRUNERY_MAX_PREDICT_ROWS" in refused(post(body), 413, "too_many_rows")


def test_a_long_request_is_answered_like_short_ones(post):
    short, long = (checked(post({"rows": LOANS.to_dicts() * times})) for times in (1, 1000))
    for field in ("predictions", "leaf_ids", "probabilities"):
        assert long[field] == short[field] * 1000


def test_awkward_names(api):
    name = 'a "b"\\c, <é>'
    model = api.train(pl.DataFrame({name: ["=1", 'x"y'] * 5, "y": ["<p>", "'q"] * 5}), "y", **ONE_TREE)
    assert api.predict(model, [{name: 'x"y'}, {name: "=1"}])["predictions"] == ["'q", "<p>"]


def test_what_training_never_saw_follows_the_heavier_child(api):
    cells = [(0, "a", "p")] * 12 + [(0, "b", "q")] * 4 + [(1, level, "r") for level in "abc"] * 10
    model = api.train(pl.DataFrame(cells, ["x", "level", "y"], orient="row"), "y", **ONE_TREE)
    elsewhere, nowhere, null = (api.predict(model, [{"x": 0, "level": level}]) for level in ("c", "z", None))
    assert elsewhere["predictions"] == nowhere["predictions"] == null["predictions"] == ["p"]
    assert "'z'" in warnings(nowhere)["unseen_level"]
    assert not null["warnings"]
    assert api.predict(model, [{"x": None, "level": "b"}])["predictions"] == ["r"]


def test_c45_mixes_the_branches_for_a_missing_value(api):
    table = pl.DataFrame({"x": ["a"] * 60 + ["b"] * 40, "y": [1] * 24 + [0] * 36 + [1] * 36 + [0] * 4})
    model = api.train(table, "y", algorithm="c4.5", **ONE_TREE)
    reply = api.predict(model, [{"x": "a"}, {"x": "b"}, {"x": None}, {"x": "new"}])
    assert [shares[1] for shares in reply["probabilities"]] == pytest.approx([0.4, 0.9, 0.6, 0.6])
    assert reply["predictions"] == [0, 1, 1, 1]
    assert reply["leaf_ids"][2] == reply["leaf_ids"][0]
    assert nodes(api, model)[0]["split"]["missing"] == pytest.approx([0.6, 0.4])


@pytest.mark.parametrize("pair", [(0.1, 0.7), (1.6e308, 1.7e308), (1.0, math.nextafter(1, 2)), (1e-9, 2e-9)])
def test_at_a_threshold_and_its_neighbours(api, pair):
    model = api.train(pl.DataFrame({"x": pair * 3, "y": ["low", "high"] * 3}), "y", **ONE_TREE)
    at = float(nodes(api, model)[0]["split"]["threshold"])
    values = [math.nextafter(at, -math.inf), at, math.nextafter(at, math.inf), *pair]
    reply = api.predict(model, [{"x": value} for value in values], explain=True)
    assert reply["predictions"] == ["low", "low", "high", "low", "high"]
    assert [
        (why["conditions"][0]["op"], why["conditions"][0]["value"]) for why in reply["explanations"][1:3]
    ] == [
        ("<=", at),
        (">", at),
    ]


def test_rare_events_are_shown_with_their_counts(api):
    table = pl.DataFrame({"x": [0] * 1000 + [1] * 1000, "y": ["yes"] + ["no"] * 1995 + ["yes"] * 4})
    reply = api.predict(api.train(table, "y", **ONE_TREE), [{"x": 0}, {"x": 1}], explain=True)
    assert [shares[1] for shares in reply["probabilities"]] == pytest.approx([0.001, 0.004])
    assert [why["counts"] for why in reply["explanations"]] == [[999, 1], [996, 4]]
    assert ["0.1%" in reply["explanations"][0]["text"], "0.4%" in reply["explanations"][1]["text"]] == [
        True
    ] * 2


def test_nested_tests_of_one_column_are_one_condition(api):
    table = pl.DataFrame({"x": range(30), "level": [*"aabbcc"] * 5})
    by_number = api.train(table.with_columns(y=pl.col("x") // 10), "y", task="classification", **ONE_TREE)
    assert (
        "because 9.5 < x <= 19.5."
        in api.predict(by_number, [{"x": 15}], explain=True)["explanations"][0]["text"]
    )
    by_level = api.train(table.with_columns(y="level"), "y", **ONE_TREE)
    reply = api.predict(by_level, [{"level": level} for level in "abc"], explain=True)
    assert [[each["value"] for each in why["conditions"]] for why in reply["explanations"]] == [
        [["a"]],
        [["b"]],
        [["c"]],
    ]
