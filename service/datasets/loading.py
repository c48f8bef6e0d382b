"""Loads a stored dataset: its schema, and its cells by that schema or by another dataset's."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
import polars as pl
from sqlalchemy.orm import Session

from service.datasets.storage import Place, Span, read_spans
from service.datasets.tables import DatasetRow
from service.errors import NotFound
from service.reading.cells import Floats, Matrix, read_column
from service.reading.column import DAY, Column
from service.reading.errors import AbsentColumn, listed, quote
from service.reading.packing import Packed
from service.reading.table import Table


class DatasetNotFound(NotFound):
    code = "dataset_not_found"


def get_dataset(session: Session, dataset_id: str) -> DatasetRow:
    if dataset := session.get(DatasetRow, dataset_id):
        return dataset
    raise DatasetNotFound(f"There is no dataset {quote(dataset_id)}. GET /v1/datasets lists them.")


def describe(dataset: DatasetRow) -> dict[str, Column]:
    """Every column by name, in the file's order, but without its levels. Reads no blob."""
    return {stored["name"]: Column.model_validate(stored) for stored in dataset.columns}


def load_columns(dataset: DatasetRow, names: Sequence[str]) -> list[Column]:
    """The named columns with their levels, as a model keeps them."""
    columns = describe(dataset)
    for name, levels in _levels(dataset, names):
        columns[name] = columns[name].model_copy(update={"levels": tuple(levels.to_list())})
    return [columns[name] for name in names]


def load_values(dataset: DatasetRow, names: Sequence[str], rows: slice = slice(None)) -> Floats:
    """(names, rows) in the engine's form, by the dataset's own schema."""
    places, chosen = _places(dataset, names), range(dataset.rows)[rows]
    x = np.empty((len(names), len(chosen)))
    spans = {position: place.of_rows(chosen) for position, place in enumerate(places)}
    for position, start, piece in read_spans(dataset.blob_ids, spans):
        packed = Packed(np.frombuffer(piece, places[position].dtype), places[position].scale)
        first = start // packed.array.itemsize
        packed.unpack(x[position, first : first + len(packed.array)])
    return x


def load_as(dataset: DatasetRow, columns: Sequence[Column]) -> Matrix:
    """(columns, rows) by another dataset's schema, as if this one's file were scored."""
    names = [column.name for column in columns]
    matrix, own = Matrix(load_values(dataset, names), {}), describe(dataset)
    levels = dict(_levels(dataset, names))
    for values, column in zip(matrix.x, columns, strict=True):
        cells = as_cells(own[column.name], values, levels.get(column.name))
        values[:] = read_column(column, Table({column.name: cells}, dataset.rows), matrix.unseen).to_numpy()
    return matrix


def load_cells(dataset: DatasetRow, rows: slice) -> list[dict[str, str | int | float | None]]:
    """Some rows as users write them."""
    columns = describe(dataset)
    names, shown = list(columns), []
    levels = dict(_levels(dataset, names))
    for values, column in zip(load_values(dataset, names, rows), columns.values(), strict=True):
        if column.name in levels:
            shown.append(as_cells(column, values, levels[column.name]).to_list())
        else:
            shown.append([None if np.isnan(value) else column.show(value) for value in values.tolist()])
    return [dict(zip(names, row, strict=True)) for row in zip(*shown, strict=True)]


def as_cells(column: Column, values: Floats, levels: pl.Series | None) -> pl.Series:
    """The values as a typed file would hold them."""
    cells = pl.Series(values, nan_to_null=True)
    if levels is not None:
        return levels.gather(cells.cast(pl.UInt32))
    if column.type == "datetime":
        return (
            cells.cast(pl.Int64).cast(pl.Datetime("us")).cast(pl.Date if column.grain == DAY else pl.Datetime)
        )
    return cells.cast(pl.Int64) if column.whole and not (np.abs(values) > 2**53).any() else cells


def _places(dataset: DatasetRow, names: Sequence[str]) -> list[Place]:
    if absent := [name for name in names if name not in dataset.places]:
        raise AbsentColumn(f"Dataset {dataset.id} has no column {listed(absent)}.")
    return [Place(*dataset.places[name]) for name in names]


def _levels(dataset: DatasetRow, names: Sequence[str]) -> Iterator[tuple[str, pl.Series]]:
    places = zip(names, _places(dataset, names), strict=True)
    spans = {name: Span(*place.levels) for name, place in places if place.levels}
    for name, pieces in groupby(read_spans(dataset.blob_ids, spans), key=itemgetter(0)):
        yield name, pl.read_ipc_stream(b"".join(piece for _, _, piece in pieces)).to_series()
