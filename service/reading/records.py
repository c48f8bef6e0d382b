"""Reads JSON: an array of records, one record a line, or an object that holds records or columns."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from operator import methodcaller
from typing import Any

import polars as pl

from service.reading.column import DecimalMark
from service.reading.errors import MalformedTable, RepeatedColumn, quote
from service.reading.options import FileOptions
from service.reading.spool import Spool
from service.reading.table import Table, Wanted, check_shape
from service.settings import settings

BATCH = 2000
NOT_SPACE = re.compile(r"\S")
TEXTS = frozenset((str, type(None)))


def read_records(spool: Spool, options: FileOptions, wanted: Wanted) -> Table:
    try:
        records = _records(spool.read().decode("utf-8-sig"), _decoder(options.decimal))
        columns, rows, nested = _gather(records)
    except json.JSONDecodeError as error:
        raise MalformedTable(f"The file is not valid JSON: {error}.") from None
    except RecursionError:
        raise _too_deep() from None
    cells = list(columns.values())
    table = Table({name: cells[at] for name, at in wanted.locate(list(columns)).items()}, rows, options)
    table.leave_out([name for name, cells in table.columns.items() if cells.name in nested], wanted)
    return table


def _too_deep() -> MalformedTable:
    return MalformedTable(
        f"The JSON is nested more than {settings.max_json_depth} deep (PRUNERY_MAX_JSON_DEPTH). Flatten it."
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        keys = sorted(key for key, _ in pairs)
        repeated = next(key for key, following in pairwise(keys) if key == following)
        raise RepeatedColumn(f"The key {quote(repeated)} is repeated in a record. Give each its own name.")
    return record


def _decoder(decimal: DecimalMark | None) -> json.JSONDecoder:
    """Numbers stay text, to be typed as those of any file are, with the decimal mark of the texts."""
    number = methodcaller("replace", ".", ",") if decimal == "," else str
    return json.JSONDecoder(object_pairs_hook=_object, parse_float=number, parse_int=str, parse_constant=str)


def _after_space(text: str, position: int) -> int:
    return found.start() if (found := NOT_SPACE.search(text, position)) else len(text)


def _records(text: str, decoder: json.JSONDecoder) -> Iterator[Any]:
    """One at a time: all together they would take ten times the file's size."""
    position = _after_space(text, 0)
    if text[position] == "[":
        yield from _elements(text, _after_space(text, position + 1), decoder)
        return
    alone = True
    while position < len(text):
        value, position = decoder.raw_decode(text, position)
        position = _after_space(text, position)
        yield from _unwrap(value) if alone and position == len(text) else [value]
        alone = False


def _elements(text: str, position: int, decoder: json.JSONDecoder) -> Iterator[Any]:
    while not text.startswith("]", position):
        value, position = decoder.raw_decode(text, position)
        yield value
        position = _after_space(text, position)
        if text.startswith(",", position):
            position = _after_space(text, position + 1)
        elif not text.startswith("]", position):
            raise json.JSONDecodeError("Expecting ',' or ']'", text, position)
    if (position := _after_space(text, position + 1)) < len(text):
        raise json.JSONDecodeError("Extra data", text, position)


def _unwrap(document: dict[str, Any]) -> Iterable[Any]:
    """The records of `{"rows": [records]}`, of `{column: [values]}`, and of pandas' other layouts."""
    lists = [value for value in document.values() if isinstance(value, list)]
    if tables := [value for value in lists if value and isinstance(value[0], dict)]:
        return max(tables, key=len)
    match document:
        case {"columns": dict(columns)}:
            return _unwrap(columns)
        case {"columns": list(names), "data": list(data)}:
            if not all(isinstance(row, list) and len(row) == len(names) for row in data):
                raise MalformedTable(
                    "The JSON's rows are ragged: give each a list with a value for each column."
                )
            return (_object(list(zip(map(str, names), row, strict=True))) for row in data)
    if lists and len(lists) == len(document):
        if len(set(map(len, lists))) > 1:
            raise MalformedTable("The JSON's columns are ragged: give each as many values as the others.")
        return (dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True))
    if document and all(isinstance(value, dict) for value in document.values()):
        rows = dict.fromkeys(chain.from_iterable(document.values()))
        if all(map(str.isdigit, rows)):
            return ({name: values.get(row) for name, values in document.items()} for row in rows)
        return document.values()
    return [document]


def _flat(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    """`{"a": {"b": 1}}` has the column `a.b`."""
    if depth > settings.max_json_depth:
        raise _too_deep()
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key, value


def _checked(record: object, number: int) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise MalformedTable(f'Row {number} of the JSON is no object. Write each as {{"column": value}}.')
    return _object(list(_flat(record))) if dict in map(type, record.values()) else record


def _gather(records: Iterator[Any]) -> tuple[dict[str, pl.Series], int, set[str]]:
    """The columns as text, the number of rows, and the columns that hold lists."""
    columns: dict[str, pl.Series] = {}
    rows, nested = 0, set[str]()
    while batch := [
        _checked(record, number) for number, record in enumerate(islice(records, BATCH), rows + 1)
    ]:
        names = dict.fromkeys(chain(columns, *batch))
        check_shape(rows + len(batch), len(names))
        for name in names:
            cells = [record.get(name) for record in batch]
            if not TEXTS.issuperset(types := set(map(type, cells))):
                nested |= {name} if list in types else set()
                cells = [json.dumps(cell) if isinstance(cell, bool | list) else cell for cell in cells]
            if name not in columns:
                columns[name] = pl.Series(name, dtype=pl.String).extend_constant(None, rows)
            columns[name].append(pl.Series(cells, dtype=pl.String))
        rows += len(batch)
    return columns, rows, nested
