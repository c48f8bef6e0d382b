"""Every way to ask a tree gives the same answer, to the last bit."""

import io
import math
import operator
import random
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

import polars as pl
import pytest

from tests.exports.databases import in_postgresql, in_sqlite
from tests.harness import checked

NUMBER, TINY, COUNT, LEVEL, CODE, FLAG, DAY, MOMENT = TYPES = {
    'größe "cm", net': "DOUBLE PRECISION",
    "100% */ --": "DOUBLE PRECISION",
    "select": "DOUBLE PRECISION",
    "<b>who's</b>": "TEXT",
    "=code": "TEXT",
    "is it?": "BOOLEAN",
    "day": "TIMESTAMP",
    "seen at": "TIMESTAMPTZ",
}
LEVELS = ["O'Brien", 'say "hi"', "a, b", "<script>", "=1+1", "École", "back\\slash", "50%", "/* x", "Plain"]
CODES = ["007", "07", "010", "0", "001"]
START = datetime(2023, 12, 25)

JOBS = {
    "cart": ({}, ["good", "it's bad", "<ugly>"]),
    "cart with costs": ({"costs": {"1": {"0": 5}}}, [0, 1]),
    "shrunk": ({"pruning": ["shrunk"], "folds": 3}, None),
    "grafted": ({"pruning": ["rep_graft"]}, [False, True]),
    "regression": ({}, None),
    "id3": ({"algorithm": "id3"}, ["a", "b", "c"]),
    "raised": ({"algorithm": "c4.5", "pruning": ["ebp"]}, ["a", "b"]),
}


def training_row(rng, classes):
    row = {
        NUMBER: rng.choice([rng.gauss(0, 1), 1 + rng.randrange(4) * math.ulp(1.0)]),
        TINY: rng.random() * 10.0 ** rng.choice([-300, -9, 22, 300]),
        COUNT: rng.randrange(-20, 20),
        LEVEL: rng.choice(LEVELS),
        CODE: rng.choice(CODES),
        FLAG: rng.random() < 0.5,
        DAY: (START + timedelta(days=rng.randrange(90))).date().isoformat(),
        MOMENT: (START + timedelta(seconds=rng.randrange(200_000))).isoformat() + "Z",
    }
    signs = [
        row[NUMBER] > 1,
        row[TINY] > 1,
        row[LEVEL] < "P",
        row[CODE] < "01",
        row[FLAG],
        row[DAY] < "2024-02",
    ]
    score = sum(signs) + rng.gauss(0, 0.4)
    gaps = {name: None for name in (NUMBER, LEVEL, FLAG, DAY) if rng.random() < 0.08}
    return row | gaps | {"y": classes[int(score / 2) % len(classes)] if classes else score}


def around(rng, threshold):
    """The threshold and its two neighbours. Dates come in each of ISO's usual spellings."""
    if not isinstance(threshold, str):
        return [math.nextafter(threshold, -math.inf), threshold, math.nextafter(threshold, math.inf)]
    moments = [datetime.fromisoformat(threshold) + timedelta(microseconds=step) for step in (-1, 0, 1)]
    return [moment.isoformat(rng.choice("T ")) + "Z" for moment in moments]


def probes(api, rng, path, subtree, rows):
    """Rows that meet each threshold on their way, then some with gaps, new levels and other spellings."""
    nodes = {node["id"]: node for node in checked(api.get(f"{path}/tree", params=subtree))["nodes"]}
    parents = {child: node["id"] for node in nodes.values() for child in node["children"]}
    leaves = checked(api.post(f"{path}/predict", json={"rows": rows}, params=subtree))["leaf_ids"]
    visitors = {}
    for row, node in zip(rows, leaves, strict=True):
        while (node := parents.get(node)) is not None:
            visitors[node] = row
    splits = [(row, nodes[node]["split"]) for node, row in visitors.items()]
    close = [
        row | {split["feature"]: value}
        for row, split in splits
        if split["kind"] == "threshold"
        for value in around(rng, split["threshold"])
    ]
    gaps = [row | {split["feature"]: None} for row, split in splits]
    new = [row | rng.choice([{LEVEL: "new"}, {CODE: "7"}, {LEVEL: " PLAIN "}]) for row in rows[:60]]
    mixed = [{name: rng.choice(rows)[name] for name in TYPES} for _ in range(100)]
    return [{name: row[name] for name in TYPES} for row in close + gaps + new + mixed]


class Case(NamedTuple):
    model: dict
    subtree: dict
    rows: list
    reply: dict


@pytest.fixture(scope="module", params=JOBS)
def case(api, request):
    rng, (options, classes) = random.Random(request.param), JOBS[request.param]
    training = [training_row(rng, classes) for _ in range(400)]
    table = pl.DataFrame(training, infer_schema_length=None)
    model = api.train(table, "y", features=list(TYPES), **{"folds": 0} | options)
    subtree = {"subtree": options.get("pruning", ["full"])[0]}
    rows = probes(api, rng, f"/v1/models/{model['id']}", subtree, training)
    reply = api.predict(model, rows, explain=True, **subtree)
    assert len(set(reply["leaf_ids"])) > 5
    return Case(model, subtree, rows, reply)


def holds(condition, value):
    """Whether a row's value meets a condition of its explanation, or is declared not to have been usable."""
    op, operand = condition["op"], condition["value"]
    assert condition["missing"] == (value is None)
    if value is None or op in ("is_missing", "not_missing"):
        return value is None or op == "not_missing"
    if op in ("in", "not_in"):
        return (str(value).strip().lower() in map(str.lower, operand)) == (op == "in")
    if isinstance(value, str):
        value, operand = (datetime.fromisoformat(text.removesuffix("Z")) for text in (value, operand))
    return {"<=": operator.le, ">": operator.gt}[op](value, operand)


def test_an_explanation_is_true_of_its_row_and_describes_its_leaf(api, case):
    nodes = checked(api.get(f"/v1/models/{case.model['id']}/tree", params=case.subtree))["nodes"]
    leaves = {node["id"]: node for node in nodes if not node["children"]}
    for row, leaf, explanation in zip(
        case.rows, case.reply["leaf_ids"], case.reply["explanations"], strict=True
    ):
        assert (explanation["rows"], explanation["counts"]) == (leaves[leaf]["rows"], leaves[leaf]["counts"])
        for condition in explanation["conditions"]:
            excused = explanation["shared"] and condition["unseen"]
            assert holds(condition, row[condition["feature"]]) or excused, (row, condition)


def test_an_explanation_admits_no_row_of_another_leaf(case):
    whole = [
        (row, leaf, explanation["conditions"])
        for row, leaf, explanation in zip(
            case.rows, case.reply["leaf_ids"], case.reply["explanations"], strict=True
        )
        if None not in row.values()
    ]
    rules = {leaf: conditions for _, leaf, conditions in whole if not any(c["unseen"] for c in conditions)}
    for row, leaf, _ in whole:
        met = {at for at, conditions in rules.items() if all(holds(c, row[c["feature"]]) for c in conditions)}
        assert met <= {leaf}


def answers(reply):
    probabilities = reply["probabilities"] and [list(row) for row in reply["probabilities"]]
    return reply["predictions"], reply["leaf_ids"], probabilities


def test_batch_scoring_agrees(api, case):
    texts = [
        {name: None if value is None else str(value) for name, value in row.items()} for row in case.rows
    ]
    reply = api.post(
        f"/v1/models/{case.model['id']}/predict",
        content=pl.DataFrame(texts, infer_schema_length=None).write_csv(),
        params=case.subtree,
        headers={"Accept": "application/vnd.apache.parquet"},
    )
    assert reply.is_success, reply.text
    scored = pl.read_parquet(io.BytesIO(reply.content))
    probabilities = [list(row) for row in scored.select("^probability_.*$").rows()] or None
    assert (scored["prediction"].to_list(), scored["leaf_id"].to_list(), probabilities) == answers(case.reply)


def test_the_inference_protocol_agrees(api, case):
    datatypes = {"DOUBLE PRECISION": "FP64", "BOOLEAN": "BOOL"}
    inputs = [
        {"name": name, "shape": [len(case.rows)], "datatype": datatypes.get(kind, "BYTES")}
        | {"data": [row[name] for row in case.rows]}
        for name, kind in TYPES.items()
    ]
    path = f"/v2/models/{case.model['id']}/versions/{case.subtree['subtree']}/infer"
    outputs = {
        each["name"]: each["data"] for each in checked(api.post(path, json={"inputs": inputs}))["outputs"]
    }
    predictions, leaves, probabilities = answers(case.reply)
    assert (outputs["prediction"], outputs["leaf_id"]) == (predictions, leaves)
    assert outputs.get("probabilities") == (
        probabilities and [share for row in probabilities for share in row]
    )


@pytest.fixture(params=["sqlite", "postgresql"])
def run_sql(request):
    if request.param == "sqlite":
        return in_sqlite
    return partial(in_postgresql, request.getfixturevalue("postgres_url"))


def test_sql_agrees_or_gives_null_for_a_shared_row(api, case, run_sql):
    predictions, leaves, probabilities = answers(case.reply)
    asked = [({"output": "prediction"}, predictions), ({"output": "leaf_id"}, leaves)]
    for at, label in enumerate(case.model["classes"] or ()):
        asked.append(({"output": "probability", "class": label}, [row[at] for row in probabilities]))
    path, shared = (
        f"/v1/models/{case.model['id']}/export",
        [each["shared"] for each in case.reply["explanations"]],
    )
    expressions = [
        api.get(path, params={"format": "sql"} | case.subtree | output).text for output, _ in asked
    ]
    expected = [
        [None if blend else value for value, blend in zip(values, shared, strict=True)] for _, values in asked
    ]
    assert run_sql(TYPES, case.rows, *expressions) == expected
    assert any(shared) == (case.model["params"]["algorithm"] != "cart") == ("NULL here" in expressions[0])
