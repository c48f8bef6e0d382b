"""Reads a request's tensors, from JSON or from the bytes that follow it."""

import math
import struct
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from service.errors import Invalid
from service.predictions.limits import check_rows
from service.predictions.v2.requests import Inference, Input, parse_inference
from service.reading.errors import quote

Array = NDArray[Any]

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


def _from_json(tensor: Input) -> Array:
    """Numbers are taken as they are written, whatever precision the datatype names."""
    data = tensor.data
    if data and tensor.datatype.startswith("FP") and isinstance(data[0], float | int):
        with suppress(TypeError, ValueError):  # at text or null
            return np.frombuffer(data.as_buffer(of_type="d"))
    cells: list[Any] = data.as_list() if data else []
    if all(isinstance(row, list) and [len(row)] == tensor.shape[1:] for row in cells):
        cells = list(chain.from_iterable(cells))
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
    inference, tensors, start = parse_inference(body[:json_bytes]), {}, json_bytes
    for tensor in inference.inputs:
        if tensor.name in tensors:
            raise InvalidTensor(tensor.name, "it is given twice")
        size = tensor.parameters.binary_data_size if tensor.parameters else None
        tensors[tensor.name] = _read(tensor, None if size is None else body[start : (start := start + size)])
    return inference, tensors
