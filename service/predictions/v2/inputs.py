"""From tensors to the columns that a tree tests."""

import numpy as np

from service.models.served import Served
from service.predictions.bodies import common_length, require_tested
from service.predictions.v2.tensors import Array, InvalidTensor
from service.reading.cells import Matrix, read_json
from service.reading.column import Column


def _matrix_columns(served: Served, name: str, matrix: Array) -> dict[str, Array]:
    width = len(served.feature_names)
    if matrix.ndim == 1:
        matrix = matrix[:, None] if width == 1 else matrix[None, :]
    if matrix.shape[1] != width:
        fault = (
            f"it names no feature, so it must be a matrix of shape [N, {width}], in the order of `features`"
        )
        raise InvalidTensor(name, fault)
    return dict(zip(served.feature_names, matrix.T, strict=True))


def _columns(served: Served, tensors: dict[str, Array]) -> dict[str, Array]:
    name, first = next(iter(tensors.items()))
    if len(tensors) == 1 and (name not in served.feature_names or first.shape[1:] > (1,)):
        return _matrix_columns(served, name, first)
    require_tested(served, tensors, "`inputs`")
    for name in served.tested:
        if tensors[name].shape[1:] not in ((), (1,)):
            raise InvalidTensor(name, "a column has the shape [N] or [N, 1]")
    return {name: tensors[name].reshape(-1) for name in served.tested} or {name: first}


def _needs_no_reading(column: Column, cells: Array) -> bool:
    plain = column.type == "numeric" and cells.dtype.kind in "fiu" and not column.marks.numbers
    return plain and not np.isinf(cells).any()


def read_inputs(served: Served, tensors: dict[str, Array]) -> Matrix:
    """NaN is a missing value, like null."""
    columns = _columns(served, tensors)
    rows = common_length(columns)
    matrix = Matrix(np.empty((len(served.features), rows)), {})
    for values, column in zip(matrix.x, served.features, strict=True):
        cells = columns[column.name]
        if _needs_no_reading(column, cells):
            values[:] = cells
        else:
            read = read_json([column], [[cell if cell == cell else None for cell in cells.tolist()]], rows)
            values[:] = read.x[0]
            matrix.unseen.update(read.unseen)
    return matrix
