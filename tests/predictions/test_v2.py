import json
import math

import numpy as np
import pytest
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from tests.harness import checked
from tests.models.helpers import PENGUINS
from tests.predictions.conftest import LOAN, LOANS

MEASURES = PENGUINS.select("bill_length_mm", "bill_depth_mm", "flipper_length_mm")


@pytest.fixture
def client(server):
    with triton.InferenceServerClient(f"127.0.0.1:{server.port}") as client:
        yield client


def tensor(name, array, binary=True):
    return triton.InferInput(name, list(array.shape), np_to_triton_dtype(array.dtype)).set_data_from_numpy(
        array, binary
    )


def column(name, cells, datatype="BYTES"):
    return {"name": name, "shape": [len(cells)], "datatype": datatype, "data": cells}


def test_health_and_metadata(client, loans):
    assert client.is_server_live()
    assert client.is_server_ready()
    assert client.is_model_ready(loans["id"])
    assert client.is_model_ready(loans["id"], "leaves:2")
    assert not client.is_model_ready("nothing")
    assert client.get_server_metadata()["name"] == "prunery"
    metadata = client.get_model_metadata(loans["id"])
    assert [(each["name"], each["datatype"]) for each in metadata["inputs"]] == [
        ("age", "FP64"),
        *((name, "BYTES") for name in ("owner", "branch", "day")),
    ]
    assert metadata["outputs"][0] == {"name": "prediction", "datatype": "BYTES", "shape": [-1]}
    assert metadata["outputs"][2]["shape"] == [-1, len(loans["classes"])]


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("shape", [(-1,), (-1, 1)])
def test_one_tensor_a_column(api, client, loans, binary, shape):
    arrays = {name: LOANS[name].to_numpy() for name in LOAN} | {
        "owner": (LOANS["owner"] == "TRUE").to_numpy()
    }
    inputs = [tensor(name, array.reshape(shape), binary) for name, array in arrays.items()]
    result, expected = (
        client.infer(loans["id"], inputs, request_id="r1"),
        api.predict(loans, LOANS.to_dicts()),
    )
    assert result.as_numpy("prediction").tolist() == expected["predictions"]
    assert result.as_numpy("leaf_id").tolist() == expected["leaf_ids"]
    assert result.as_numpy("probabilities").tolist() == expected["probabilities"]
    assert result.get_response()["id"] == "r1"
    assert result.get_response()["parameters"] == {"model_id": loans["id"], "subtree": "ccp_alpha"}


@pytest.mark.parametrize(
    "target",
    [PENGUINS["body_mass_g"], PENGUINS["sex"] == "male", PENGUINS["year"] // 2008],
    ids=["mean", "bool", "int"],
)
def test_one_matrix_with_nan_for_missing(api, client, target):
    model = api.train(MEASURES.with_columns(y=target), "y", folds=0)
    wanted = [triton.InferRequestedOutput("prediction")]
    result = client.infer(model["id"], [tensor("input", MEASURES.to_numpy())], "leaves:9", wanted)
    expected = api.predict(model, MEASURES.to_dicts(), subtree="leaves:9")["predictions"]
    assert repr(result.as_numpy("prediction").tolist()) == repr(expected)
    assert len(result.get_response()["outputs"]) == 1


def test_plain_json_may_nest_its_data_and_hold_nulls(api, loans):
    rows = [LOAN, LOAN | {"age": None, "branch": "south"}]
    matrix = {"name": "x", "shape": [2, 4], "datatype": "BYTES", "data": [list(row.values()) for row in rows]}
    reply = checked(
        api.post(f"/v2/models/{loans['id']}/infer", json={"model_name": "any", "inputs": [matrix]})
    )
    assert reply["outputs"][0]["data"] == api.predict(loans, rows)["predictions"]
    shares = np.reshape(reply["outputs"][2]["data"], reply["outputs"][2]["shape"])
    assert shares.tolist() == api.predict(loans, rows)["probabilities"]
    assert "'south'" in reply["parameters"]["warnings"]


def test_the_client_shows_our_errors(client, loans):
    others = [tensor(name, np.array([LOAN[name]], object)) for name in ("owner", "branch", "day")]
    with pytest.raises(InferenceServerException, match="lacks 'age'"):
        client.infer(loans["id"], others)
    with pytest.raises(InferenceServerException, match=r"'age', row 1"):
        client.infer(loans["id"], [*others, tensor("age", np.array([math.inf]))])
    with pytest.raises(InferenceServerException, match="No model or alias"):
        client.infer("nothing", others)


@pytest.mark.parametrize(
    ("change", "tail", "says"),
    [
        ({"shape": [2]}, b"", "do not fill the shape"),
        ({"shape": [1, 2], "data": [1, 2]}, b"", "[N] or [N, 1]"),
        ({"shape": [2], "data": [1, 2]}, b"", "1 and 2 values"),
        ({"shape": [2, 2], "data": [[1, 2, 3], [4]]}, b"", "do not fill the shape"),
        ({"data": 41}, b"", "inputs[0].data"),
        ({"datatype": "REAL"}, b"", "datatype"),
        ({"name": "day"}, b"", "twice"),
        ({"parameters": {"binary_data_size": 8}}, b"1234", "not whole FP64"),
        (
            {"datatype": "BYTES", "parameters": {"binary_data_size": 6}},
            b"\xff\xff\xff\xff41",
            "not whole BYTES",
        ),
    ],
)
def test_bad_tensors(api, loans, change, tail, says):
    inputs = [column("age", [41], "FP64") | change, *(column(name, [LOAN[name]]) for name in list(LOAN)[1:])]
    header = json.dumps({"inputs": inputs}).encode()
    length = {"Inference-Header-Content-Length": str(len(header))}
    reply = api.post(f"/v2/models/{loans['id']}/infer", content=header + tail, headers=length)
    assert (reply.status_code, reply.headers["Content-Type"]) == (422, "application/json")
    assert says in reply.json()["error"]
