"""What a model gives out: its metadata, and its answer to a request."""

import msgspec
import numpy as np

import engine
from service.models.served import Served
from service.models.stored import load_model
from service.predictions.replies import json_probabilities
from service.predictions.v2.inputs import read_inputs
from service.predictions.v2.requests import Inference
from service.predictions.v2.schemas import ModelMetadata, TensorMetadata
from service.predictions.v2.tensors import DTYPES, Array, InvalidTensor, read_inference
from service.reading.errors import listed

_DATATYPES = {str: "BYTES", bool: "BOOL", int: "INT64", float: "FP64"}


def _outputs(served: Served, prediction: engine.Prediction) -> dict[str, tuple[str, Array]]:
    """Each one's datatype and values."""
    leaf_id = "INT64", served.tree.ids[prediction.leaf]
    if not served.classes:
        return {"prediction": ("FP64", prediction.value[:, 0]), "leaf_id": leaf_id}
    kinds = set(map(type, served.classes))
    datatype = _DATATYPES[float if float in kinds else kinds.pop()]
    labels = np.array(served.classes, DTYPES[datatype])[engine.decide(prediction.value, served.costs)]
    return {"prediction": (datatype, labels), "leaf_id": leaf_id, "probabilities": ("FP64", prediction.value)}


def describe(name: str, served: Served) -> ModelMetadata:
    no_rows = engine.predict(served.tree, np.empty((len(served.features), 0)))
    return ModelMetadata(
        name=name,
        versions=[served.subtree],
        platform="prunery",
        inputs=[
            TensorMetadata(
                name=column.name, datatype="FP64" if column.type == "numeric" else "BYTES", shape=[-1]
            )
            for column in load_model(served.model_id).features
        ],
        outputs=[
            TensorMetadata(name=output, datatype=datatype, shape=[-1, *values.shape[1:]])
            for output, (datatype, values) in _outputs(served, no_rows).items()
        ],
    )


def _wanted(inference: Inference, names: list[str]) -> dict[str, bool]:
    """The outputs to give, and whether each is asked for in binary."""
    by_default = bool(inference.parameters and inference.parameters.binary_data_output)
    wanted = {}
    for output in inference.outputs or ():
        if output.name not in names:
            raise InvalidTensor(output.name, f"the outputs are {listed(names)}")
        own = output.parameters.binary_data if output.parameters else None
        wanted[output.name] = by_default if own is None else own
    return wanted or dict.fromkeys(names, by_default)


def infer(name: str, served: Served, body: bytes, json_bytes: int) -> tuple[bytes, bytes]:
    """An `InferenceReply`, and the binary tensors that follow it. Text always stays in the JSON."""
    inference, inputs = read_inference(body, json_bytes)
    matrix = read_inputs(served, inputs)
    outputs = _outputs(served, prediction := engine.predict(served.tree, matrix.x))
    tensors, tail = [], []
    for output, binary in _wanted(inference, list(outputs)).items():
        datatype, values = outputs[output]
        tensor: dict[str, object] = {"name": output, "datatype": datatype, "shape": values.shape}
        if binary and values.size and datatype != "BYTES":
            tail.append(values.astype(DTYPES[datatype], copy=False).tobytes())
            tensors.append(tensor | {"parameters": {"binary_data_size": len(tail[-1])}})
        elif output == "probabilities":
            tensors.append(tensor | {"data": json_probabilities(served, prediction, flat=True)})
        else:
            tensors.append(tensor | {"data": values.tolist()})
    parameters = {"model_id": served.model_id, "subtree": served.subtree}
    if matrix.unseen:
        parameters["warnings"] = " ".join(warning.message for warning in matrix.warnings)
    reply = {"model_name": name, "model_version": served.subtree, "id": inference.id or ""}
    return msgspec.json.encode(reply | {"parameters": parameters, "outputs": tensors}), b"".join(tail)
