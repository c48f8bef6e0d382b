"""Trees and paths as bytes: a format version, then each array in numpy's own format, never pickled."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Refusal
from engine.path import Path
from engine.tree import Splits, Tree

FORMAT = 1


def pack(stored: Tree | Path) -> bytes:
    arrays = [*stored.splits, *stored[1:]] if isinstance(stored, Tree) else stored
    file = io.BytesIO()
    file.write(bytes([FORMAT]))
    for array in arrays:
        if array is not None:
            np.save(file, array, allow_pickle=False)
    return file.getvalue()


def _arrays(packed: bytes) -> list[NDArray[Any]]:
    file, arrays = io.BytesIO(packed), []
    if (version := file.read(1)[0]) != FORMAT:
        raise Refusal(
            f"The model is stored in format {version}, which needs a later Prunery.", "unknown_format"
        )
    while file.tell() < len(packed):
        arrays.append(np.load(file, allow_pickle=False))
    return arrays


def unpack_tree(packed: bytes) -> Tree:
    arrays, splits = _arrays(packed), len(Splits._fields)
    return Tree(Splits(*arrays[:splits]), *arrays[splits:])


def unpack_path(packed: bytes) -> Path:
    return Path(*_arrays(packed))
