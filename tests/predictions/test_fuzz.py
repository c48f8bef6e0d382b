"""Whatever a body holds, the answer is a prediction or a refusal."""

import json
import random

import pytest

from tests.predictions.conftest import LOAN

CELLS = [
    *(None, True, False, 0, -1, 41, 2**64, 10**400, 0.5, -0.0, 1e308, 5e-324, [], [[]], [41], {}, {"age": 1}),
    *(
        "",
        " ",
        "NA",
        "41",
        "4,1",
        "1,234",
        "$5",
        "1e999",
        "9" * 400,
        "nan",
        "007",
        "\0",
        "\ud800",
        "é" * 99,
        "[" * 50,
    ),
    *(
        "2024-02-30",
        "0000-01-01",
        "9999-12-31T23:59:59-23:59",
        "2024-01-31T25:00",
        "01/02/2024",
        "BYTES",
        "FP16",
    ),
]
TENSORS = [
    {"name": name, "shape": [2], "datatype": "FP64" if name == "age" else "BYTES", "data": [cell] * 2}
    for name, cell in LOAN.items()
]
SEEDS = {
    "rows": ("/v1/models/{}/predict?explain=true", {"rows": [LOAN, LOAN]}),
    "columns": ("/v1/models/{}/predict", {"columns": {name: [cell] * 2 for name, cell in LOAN.items()}}),
    "tensors": ("/v2/models/{}/infer", {"inputs": TENSORS, "outputs": [{"name": "prediction"}], "id": "1"}),
    "matrix": (
        "/v2/models/{}/infer",
        {"inputs": [TENSORS[0] | {"name": "x", "shape": [1, 4], "data": [1] * 4}]},
    ),
}


def mutated(rng, value):
    """The value with one part replaced or left out, most often a leaf."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.07:
        return rng.choice(CELLS)
    value, key = value.copy(), rng.choice(list(value if isinstance(value, dict) else range(len(value))))
    if rng.random() < 0.07:
        del value[key]
    else:
        value[key] = mutated(rng, value[key])
    return value


def bodies(rng, seed):
    for _ in range(300):
        body = bytearray(json.dumps(mutated(rng, rng.choice([seed, mutated(rng, seed)]))).encode())
        if rng.random() < 0.15:
            at = rng.randrange(len(body))
            body[at : at + rng.choice([0, 1, 1000])] = rng.randbytes(rng.randrange(2))
        yield bytes(body)


@pytest.mark.parametrize("form", SEEDS)
def test_no_body_breaks_the_service(api, loans, form):
    (url, seed), rng, statuses = SEEDS[form], random.Random(form), set()
    for body in bodies(rng, seed):
        headers = {"Content-Type": rng.choice(["application/json"] * 9 + ["text/plain"])}
        reply = api.post(url.format(loans["id"]), content=body, headers=headers)
        assert reply.status_code in (200, 413, 415, 422), (body, reply.text)
        statuses.add(reply.status_code)
    assert {200, 422} <= statuses
