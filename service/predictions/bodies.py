"""Reads a JSON request for predictions, given as `rows` or as `columns`."""

import codecs
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from service.errors import Invalid
from service.models.served import Served
from service.predictions.limits import check_outline, check_rows
from service.reading.cells import Matrix, read_json
from service.reading.errors import AbsentColumn, listed
from service.web.middleware import InvalidJson

Decoded = TypeVar("Decoded")
Cells = Sequence[Sequence[object]]

MOST_FIELDS = 100
"""msgspec looks a key up among a struct's fields one by one, so that a dictionary is faster for many."""

_NO_FIELD_NAME = re.compile(r'[\\"\x00-\x1f]')


class _Request(msgspec.Struct):
    rows: list[dict[str, Any]] | None = None
    columns: dict[str, list[Any]] | None = None
    subtree: Any = None
    explain: Any = None


_ANY_REQUEST = msgspec.json.Decoder(_Request)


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


@lru_cache(maxsize=256)
def _usual_request(names: tuple[str, ...]) -> msgspec.json.Decoder[Any] | None:
    """A decoder of complete rows into structs, which is twice as fast as into dictionaries."""
    if len(names) > MOST_FIELDS or any(map(_NO_FIELD_NAME.search, names)):
        return None
    fields = {f"f{position}": name for position, name in enumerate(names)}
    row = msgspec.defstruct("Row", list(fields), rename=fields, gc=False)
    return msgspec.json.Decoder(msgspec.defstruct("Rows", [("rows", list[row])], forbid_unknown_fields=True))  # type: ignore[valid-type]


def _any_request(served: Served, body: bytes) -> tuple[Cells, int]:
    request = decode(_ANY_REQUEST, body)
    if request.subtree is not None or request.explain is not None:
        raise Invalid("`subtree` and `explain` belong in the URL, as in predict?subtree=full&explain=true.")
    if request.columns is not None and request.rows is None:
        require_tested(served, request.columns, "`columns`")
        tested = {name: request.columns[name] for name in served.tested}
        return list(tested.values()), common_length(tested or request.columns)
    if request.rows is None or request.columns is not None:
        raise Invalid('Send either {"rows": [{column: value}]} or {"columns": {column: [values]}}.')
    for number, row in enumerate(request.rows, 1):
        require_tested(served, row, f"Row {number}")
    return [[row[name] for row in request.rows] for name in served.tested], len(request.rows)


def _cells(served: Served, body: bytes) -> tuple[Cells, int]:
    """The values of each tested column, and the number of rows."""
    if decoder := _usual_request(served.tested):
        with suppress(ValueError, RecursionError):  # The general way then reads it, or finds the fault.
            if rows := decoder.decode(body).rows:
                return list(zip(*map(msgspec.structs.astuple, rows), strict=True)), len(rows)
    return _any_request(served, body)


def read_request(served: Served, body: bytes) -> Matrix:
    check_outline(body)
    cells, rows = _cells(served, body.removeprefix(codecs.BOM_UTF8))
    check_rows(rows)
    return read_json(served.features, cells, rows)
