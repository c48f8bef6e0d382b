"""Reads a JSON request for predictions, given as `rows` or as `columns`."""

import codecs
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import msgspec

from service.errors import Invalid
from service.models.served import Served
from service.predictions.limits import check_outline, check_rows
from service.predictions.usual_rows import read_flat, read_usual_rows
from service.reading.cells import Matrix, read_json
from service.reading.errors import AbsentColumn, listed, quote
from service.web.middleware import InvalidJson

Decoded = TypeVar("Decoded")


class _Object(msgspec.Struct, gc=False):
    """Any object, unread."""


class _Request(msgspec.Struct):
    """The outline. Rows and columns are then decoded one at a time, so as not to keep the GIL for long."""

    rows: list[_Object] | None = None
    columns: dict[str, msgspec.Raw] | None = None
    subtree: Any = None
    explain: Any = None


class _Rows(msgspec.Struct):
    rows: list[msgspec.Raw]


_REQUEST = msgspec.json.Decoder(_Request)
_ROWS = msgspec.json.Decoder(_Rows)
_ROW = msgspec.json.Decoder(dict[str, Any])
_COLUMN = msgspec.json.Decoder(list[Any])


def not_json(error: Exception) -> InvalidJson:
    return InvalidJson(f"The body is not valid JSON ({error}). A missing value is null, not NaN.")


def _decode(decoder: msgspec.json.Decoder[Decoded], text: bytes | msgspec.Raw, place: str) -> Decoded:
    try:
        return decoder.decode(text)
    except msgspec.ValidationError as error:
        raise Invalid(f"{place}: {error}.") from None
    except (ValueError, RecursionError) as error:
        raise not_json(error) from None


def require_tested(served: Served, given: Collection[str], place: str) -> None:
    if absent := [name for name in served.tested if name not in given]:
        raise AbsentColumn(
            f"{place} lacks {listed(absent)}, which the tree tests. Give null for a missing value."
        )


def common_length(columns: Mapping[str, Collection[object]]) -> int:
    lengths = {len(cells): name for name, cells in columns.items()}
    if len(lengths) > 1:
        (short, one), (long, other) = min(lengths.items()), max(lengths.items())
        raise Invalid(
            f"The columns {listed([one, other])} have {short} and {long} values. Give each row one."
        )
    return next(iter(lengths), 0)


def _read_rows(served: Served, rows: list[msgspec.Raw]) -> Matrix:
    check_rows(len(rows))
    cells: list[object] = []
    for number, text in enumerate(rows, 1):
        row = _decode(_ROW, text, place := f"Row {number}")
        require_tested(served, row, place)
        cells += map(row.__getitem__, served.tested)
    return read_flat(served, cells, len(rows))


def _read_columns(served: Served, columns: dict[str, msgspec.Raw]) -> Matrix:
    require_tested(served, columns, "`columns`")
    cells = {}
    for name in served.tested or list(columns)[:1]:
        cells[name] = _decode(_COLUMN, columns[name], f"Column {quote(name)}")
        check_rows(len(cells[name]))
    return read_json(served.features, [cells[name] for name in served.tested], common_length(cells))


def read_request(served: Served, body: bytes) -> Matrix:
    check_outline(body := body.removeprefix(codecs.BOM_UTF8))
    if (matrix := read_usual_rows(served, body)) is not None:
        return matrix
    request = _decode(_REQUEST, body, "The body")
    if request.subtree is not None or request.explain is not None:
        raise Invalid("`subtree` and `explain` belong in the URL, as in predict?subtree=full&explain=true.")
    if request.rows is not None and request.columns is None:
        return _read_rows(served, _ROWS.decode(body).rows)
    if request.columns is not None and request.rows is None:
        return _read_columns(served, request.columns)
    raise Invalid('Send either {"rows": [{column: value}]} or {"columns": {column: [values]}}.')
