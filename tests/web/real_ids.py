"""Schemathesis hooks. Made-up ids would end most cases at a 404, so most get ids and names that exist."""

import json
import os
import zlib
from itertools import cycle

import schemathesis

REAL = json.loads(os.environ["REAL_IDS"])


def _real(path, name):
    return REAL[path.split("/")[2] if name == "id" else name]


def _by_feature(values):
    """The generated values of a row or a table, under the names of the model's features."""
    return dict(zip(REAL["features"], cycle(values.values()), strict=False))


@schemathesis.hook
def before_call(context, case, kwargs):
    made_up = ascii((case.path_parameters, case.query, case.body))
    if case.method.upper() == "DELETE" or zlib.crc32(made_up.encode()) % 5 == 0:
        return
    for name in case.path_parameters or ():
        if name == "id" or name in REAL:
            case.path_parameters[name] = _real(case.path, name)
    if not isinstance(case.body, dict):
        return
    for name, value in case.body.items():
        if isinstance(value, str):
            case.body[name] = REAL.get(name, value)
        elif name == "columns" and isinstance(value, dict):
            case.body[name] = _by_feature(value)
        elif name == "rows" and isinstance(value, list):
            case.body[name] = [_by_feature(row) if isinstance(row, dict) else row for row in value]
