"""Turns an uploaded file into a stored dataset, or leaves nothing."""

from functools import partial
from typing import NamedTuple

from service import blobs
from service.database import new_id, writing
from service.datasets.schemas import Dataset, UploadQuery
from service.datasets.storage import Place, Writer
from service.datasets.tables import DatasetRow
from service.errors import Invalid
from service.idempotency import find_repeat, fingerprint_of
from service.reading.column import Column
from service.reading.errors import AbsentColumn, EmptyTable, listed
from service.reading.files import read_file
from service.reading.inference import type_column
from service.reading.packing import Packed
from service.reading.receiving import Upload
from service.reading.remarks import as_warnings
from service.reading.table import Table, Wanted, is_text
from service.reading.threads import in_order


class Ready(NamedTuple):
    column: Column
    values: Packed
    levels: memoryview | None
    remarks: dict[str, str]


def store(upload: Upload, query: UploadQuery, key: str | None) -> Dataset:
    fingerprint = fingerprint_of(upload.sha256, query.model_dump(exclude_defaults=True))
    if key:
        with writing(durable=False) as session:
            if earlier := find_repeat(session, DatasetRow, key, fingerprint):
                return Dataset.model_validate(earlier)
    table = _read(upload, query)
    dataset = DatasetRow(id=new_id("dataset"), name=query.name or upload.filename, sha256=upload.sha256)
    dataset.idempotency_key, dataset.fingerprint = key, fingerprint
    with Writer() as writer:
        _write_columns(dataset, table, query, writer)
        with writing() as session:
            if earlier := find_repeat(session, DatasetRow, key, fingerprint):
                return Dataset.model_validate(earlier)
            session.add(dataset)
            blobs.attach(session, dataset.id, dataset.blob_ids)
    return Dataset.model_validate(dataset)


def _read(upload: Upload, query: UploadQuery) -> Table:
    if both := sorted({*query.categorical} & {*query.numeric}):
        raise Invalid(f"Column {listed(both)} is in both categorical= and numeric=. Choose one.")
    table = read_file(upload.spool, query, Wanted(as_text=query.categorical))
    if not table.rows or not table.columns:
        raise EmptyTable(
            "The file has no rows of data. With curl, send a file as --data-binary @FILE: -d drops line ends."
        )
    if absent := [name for name in (*query.categorical, *query.numeric) if name not in table.columns]:
        raise AbsentColumn(
            f"The file has no column {listed(absent)}. It has {listed(list(table.columns))}. "
            "Repeat categorical= or numeric= for each column."
        )
    if len(table.columns) == 1 and table.separator and not query.separator:
        table.warn("one_column", "Only one column was found. If there are more, pass separator=.")
    return table


def _write_columns(dataset: DatasetRow, table: Table, query: UploadQuery, writer: Writer) -> None:
    dataset.rows, dataset.columns, dataset.places = table.rows, [], {}
    remarks = []
    for column, values, levels, remarked in in_order(partial(_prepare, table, query), table.columns):
        spans = writer.add(values.array.data), writer.add(levels) if levels else None
        dataset.places[column.name] = list(Place(values.array.dtype.str, values.scale, *spans))
        dataset.columns.append(column.model_dump(mode="json"))
        remarks.append(remarked)
    writer.flush()
    dataset.blob_ids = writer.blob_ids
    dataset.warnings = [warning.model_dump() for warning in (*table.warnings, *as_warnings(remarks))]


def _prepare(table: Table, query: UploadQuery, name: str) -> Ready:
    column, values, levels, remarks = type_column(table, name, query)
    if not is_text(table.columns[name]):  # texts may yet show how another column writes its dates
        table.columns[name] = table.columns[name].clear()
    arrow = None if levels is None else levels.rename("level").to_frame().write_ipc_stream(None).getbuffer()
    return Ready(column, values, arrow, remarks)
