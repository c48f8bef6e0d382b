"""Schemathesis hooks. Made-up ids would end most cases at a 404, so most get ids that exist."""

import json
import os
import zlib

import schemathesis

REAL = json.loads(os.environ["REAL_IDS"])


def _real(path, name):
    return REAL[path.split("/")[2] if name == "id" else name]


@schemathesis.hook
def before_call(context, case, kwargs):
    made_up = ascii((case.path_parameters, case.query, case.body))
    if case.method.upper() == "DELETE" or zlib.crc32(made_up.encode()) % 5 == 0:
        return
    for name in case.path_parameters or ():
        if name == "id" or name in REAL:
            case.path_parameters[name] = _real(case.path, name)
    if isinstance(case.body, dict):
        case.body |= {
            name: REAL[name] for name in case.body if name in REAL and isinstance(case.body[name], str)
        }
