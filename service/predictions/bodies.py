"""Reads a JSON request for predictions, given as `rows` or as `columns`."""

import codecs
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import msgspec

from service.errors import Invalid
from service.models.served import Served
from service.predictions.limits import check_outline, check_rows
from service.predictions.usual_rows import read_usual_rows
from service.reading.cells import Matrix, read_json
from service.reading.errors import AbsentColumn, listed
from service.web.middleware import InvalidJson

Decoded = TypeVar("Decoded")


class _Request(msgspec.Struct):
    rows: list[dict[str, Any]] | None = None
    columns: dict[str, list[Any]] | None = None
    subtree: Any = None
    explain: Any = None


_REQUEST = msgspec.json.Decoder(_Request)


def decode(decoder: msgspec.json.Decoder[Decoded], body: bytes) -> Decoded:
    try:
        return decoder.decode(body)
    except msgspec.ValidationError as error:
        raise Invalid(f"{error}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InvalidJson(
            f"The body is not valid JSON ({error}). A missing value is null, not NaN."
        ) from None
    except RecursionError:
        raise InvalidJson("The body is nested too deeply.") from None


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


def read_request(served: Served, body: bytes) -> Matrix:
    check_outline(body := body.removeprefix(codecs.BOM_UTF8))
    if (matrix := read_usual_rows(served, body)) is not None:
        return matrix
    request = decode(_REQUEST, body)
    if request.subtree is not None or request.explain is not None:
        raise Invalid("`subtree` and `explain` belong in the URL, as in predict?subtree=full&explain=true.")
    if request.columns is not None and request.rows is None:
        require_tested(served, request.columns, "`columns`")
        tested = {name: request.columns[name] for name in served.tested}
        check_rows(rows := common_length(tested or request.columns))
        return read_json(served.features, list(tested.values()), rows)
    if request.rows is None or request.columns is not None:
        raise Invalid('Send either {"rows": [{column: value}]} or {"columns": {column: [values]}}.')
    check_rows(len(request.rows))
    for number, row in enumerate(request.rows, 1):
        require_tested(served, row, f"Row {number}")
    cells = [[row[name] for row in request.rows] for name in served.tested]
    return read_json(served.features, cells, len(request.rows))
