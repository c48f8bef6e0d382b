"""A shortcut for the usual request: complete `rows` whose numbers are JSON numbers or null.

msgspec checks the types as it decodes into structs, which takes half the time of dictionaries and a check of
our own. Whatever this declines is read, or refused, in the general way.
"""

import re
from functools import lru_cache
from itertools import chain
from typing import Any

import msgspec
import numpy as np

from service.models.served import Served
from service.predictions.limits import check_rows
from service.reading.cells import Matrix, read_json

MOST_FIELDS = 100
"""msgspec looks for a key among a struct's fields one by one, so a dictionary is faster for many."""

MOST_BYTES = 2**22
"""It keeps the GIL for the whole body: about 20 ms for this many bytes."""

_NO_FIELD_NAME = re.compile(r'[\\"\x00-\x1f]')


@lru_cache(maxsize=256)
def _decoder(names: tuple[str, ...], literal: tuple[bool, ...]) -> msgspec.json.Decoder[Any] | None:
    if len(names) > MOST_FIELDS or any(map(_NO_FIELD_NAME.search, names)):
        return None
    keys = {f"f{position}": name for position, name in enumerate(names)}
    types: list[Any] = [float | None if number else Any for number in literal]
    row = msgspec.defstruct("Row", zip(keys, types, strict=True), rename=keys, gc=False)
    rows = msgspec.defstruct("Rows", [("rows", list[row])], forbid_unknown_fields=True)  # type: ignore[valid-type]
    return msgspec.json.Decoder(rows)


def read_flat(served: Served, cells: list[object], rows: int) -> Matrix:
    """`cells` has the tested values of one row after another."""
    width = len(served.features)
    return read_json(served.features, [cells[position::width] for position in range(width)], rows)


def read_usual_rows(served: Served, body: bytes) -> Matrix | None:
    if len(body) > MOST_BYTES or (decoder := _decoder(served.tested, served.literal)) is None:
        return None
    try:
        rows = decoder.decode(body).rows
    except (ValueError, RecursionError):
        return None
    check_rows(len(rows))
    cells = list(map(msgspec.structs.astuple, rows))
    if cells and all(served.literal):
        return Matrix(np.array(cells, np.float64, order="F").T, {})
    return read_flat(served, list(chain.from_iterable(cells)), len(rows))
