"""From tensors to the columns that a tree tests."""

import numpy as np

from service.models.served import Served
from service.predictions.bodies import common_length, require_tested
from service.predictions.v2.tensors import Array, InvalidTensor
from service.reading.cells import Matrix, read_json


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


def read_inputs(served: Served, tensors: dict[str, Array]) -> Matrix:
    """NaN is a missing value, like null."""
    columns = _columns(served, tensors)
    rows = common_length(columns)
    x, unread = np.zeros((len(served.features), rows)), []
    for position, (name, literal) in enumerate(zip(served.tested, served.literal, strict=True)):
        if literal and columns[name].dtype.kind in "fiu":
            x[position] = columns[name]
        else:
            unread.append(position)
    unread += np.flatnonzero(np.isinf(x).any(axis=1)).tolist()  # which the reader refuses, with the place
    if not unread:
        return Matrix(x, {})
    features = [served.features[position] for position in unread]
    cells = [[cell if cell == cell else None for cell in columns[each.name].tolist()] for each in features]
    x[unread], unseen = read_json(features, cells, rows)
    return Matrix(x, unseen)
