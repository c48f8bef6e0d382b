"""Reads a request's tensors, from JSON or from the bytes that follow it."""

import math
import struct
from contextlib import suppress
from itertools import chain
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from service.errors import Invalid
from service.predictions.bodies import decode
from service.predictions.limits import check_outline, check_rows
from service.reading.errors import quote

Array = NDArray[Any]
Count = Annotated[int, msgspec.Meta(ge=0, le=2**31)]

DTYPES = {
    "BOOL": "?",
    "BYTES": "O",
    **{f"INT{8 * size}": f"<i{size}" for size in (1, 2, 4, 8)},
    **{f"UINT{8 * size}": f"<u{size}" for size in (1, 2, 4, 8)},
    **{f"FP{8 * size}": f"<f{size}" for size in (2, 4, 8)},
}


class InvalidTensor(Invalid):
    code = "invalid_tensor"

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"Tensor {quote(name)}: {fault}.")


class Parameters(msgspec.Struct):
    binary_data_size: Count | None = None
    binary_data: bool | None = None
    binary_data_output: bool | None = None


class Input(msgspec.Struct):
    name: str
    shape: Annotated[list[Count], msgspec.Meta(max_length=2)]
    datatype: str
    data: list[Any] | None = None
    parameters: Parameters | None = None


class Output(msgspec.Struct):
    name: str
    parameters: Parameters | None = None


class Inference(msgspec.Struct):
    inputs: Annotated[list[Input], msgspec.Meta(min_length=1)]
    outputs: list[Output] | None = None
    id: str | None = None
    parameters: Parameters | None = None


_INFERENCE = msgspec.json.Decoder(Inference)


def _from_json(tensor: Input) -> Array:
    """Numbers are taken as they are written, whatever precision the datatype names."""
    cells = tensor.data or []
    if all(isinstance(row, list) and [len(row)] == tensor.shape[1:] for row in cells):
        cells = list(chain.from_iterable(cells))
    if tensor.datatype.startswith("FP"):
        with suppress(struct.error):  # It is three times as fast as numpy, and refuses text and null.
            return np.frombuffer(struct.pack(f"{len(cells)}d", *cells))
    return np.fromiter(cells, object, len(cells))


def _texts(data: bytes) -> list[str]:
    """Each is UTF-8, after its length in four bytes."""
    texts, start = [], 0
    while start < len(data):
        (size,) = struct.unpack_from("<I", data, start)
        texts.append(struct.unpack_from(f"{size}s", data, start + 4)[0].decode())
        start += 4 + size
    return texts


def _from_bytes(tensor: Input, data: bytes) -> Array:
    try:
        if tensor.datatype == "BYTES":
            return np.array(_texts(data), object)
        return np.frombuffer(data, DTYPES[tensor.datatype])
    except (struct.error, ValueError):
        raise InvalidTensor(tensor.name, f"its bytes are not whole {tensor.datatype} values") from None


def _read(tensor: Input, data: bytes | None) -> Array:
    if tensor.datatype not in DTYPES:
        raise InvalidTensor(tensor.name, f"the datatype must be one of {', '.join(DTYPES)}")
    check_rows(max(tensor.shape[:1], default=1))
    cells = _from_json(tensor) if data is None else _from_bytes(tensor, data)
    if len(cells) != math.prod(tensor.shape):
        raise InvalidTensor(tensor.name, f"{len(cells)} values do not fill the shape {tensor.shape}")
    return cells.reshape(tensor.shape or 1)


def read_inference(body: bytes, json_bytes: int) -> tuple[Inference, dict[str, Array]]:
    """The request, and its tensors by name. Binary tensors follow the first `json_bytes` of the body."""
    check_outline(header := body[:json_bytes])
    inference, tensors, start = decode(_INFERENCE, header), {}, json_bytes
    for tensor in inference.inputs:
        if tensor.name in tensors:
            raise InvalidTensor(tensor.name, "it is given twice")
        size = tensor.parameters.binary_data_size if tensor.parameters else None
        tensors[tensor.name] = _read(tensor, None if size is None else body[start : (start := start + size)])
    return inference, tensors
