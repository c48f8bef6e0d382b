"""Trees and paths as bytes: MessagePack holding a format version, then each array's type, shape and data."""

from typing import Any

import msgspec
import numpy as np

from engine.errors import Refusal
from engine.path import Path
from engine.tree import Splits, Tree

FORMAT = 1


def pack(stored: Tree | Path) -> bytes:
    arrays: list[Any] = [*stored.splits, *stored[1:]] if isinstance(stored, Tree) else [*stored]
    listed = [None if array is None else (array.dtype.str, array.shape, array.tobytes()) for array in arrays]
    return msgspec.msgpack.encode((FORMAT, listed))


def _arrays(packed: bytes) -> list[Any]:
    version, body = msgspec.msgpack.decode(packed, type=tuple[int, msgspec.Raw])
    if version != FORMAT:
        raise Refusal(f"The model is in format {version}, which needs a later Prunery.", "unknown_format")
    listed = msgspec.msgpack.decode(body, type=list[tuple[str, list[int], bytearray] | None])
    return [array and np.frombuffer(array[2], array[0]).reshape(array[1]) for array in listed]


def unpack_tree(packed: bytes) -> Tree:
    arrays, splits = _arrays(packed), len(Splits._fields)
    return Tree(Splits(*arrays[:splits]), *arrays[splits:])


def unpack_path(packed: bytes) -> Path:
    return Path(*_arrays(packed))
