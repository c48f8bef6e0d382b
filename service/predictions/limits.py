"""Holds a JSON body to the limits on nesting and rows before any of it is turned into objects."""

import re

import numpy as np

from service.errors import TooLarge
from service.settings import MIB, settings
from service.web.middleware import InvalidJson

ROW_DEPTH = 3  # {"rows": [{

_STRING = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)


class TooManyRows(TooLarge):
    code = "too_many_rows"


def check_rows(rows: int) -> None:
    if rows > settings.max_predict_rows:
        raise TooManyRows(
            f"One request takes at most {settings.max_predict_rows:,} rows (PRUNERY_MAX_PREDICT_ROWS). "
            "Send fewer, or send a file."
        )


def _check_brackets(text: bytes) -> None:
    depth = rows = 0
    for start in range(0, len(text), MIB):
        braces = np.frombuffer(text, np.uint8)[start : start + MIB] | 0x20  # `[` becomes `{`, and `]` `}`
        opens = braces[(braces == ord("{")) | (braces == ord("}"))] == ord("{")
        depths = depth + np.where(opens, 1, -1).cumsum()
        if depths.max(initial=0) > settings.max_json_depth:
            raise InvalidJson(
                f"The body is over {settings.max_json_depth} levels deep (PRUNERY_MAX_JSON_DEPTH)."
            )
        check_rows(rows := rows + int(np.count_nonzero(opens & (depths == ROW_DEPTH))))
        depth = depths[-1] if len(depths) else depth


def _count_up_to(limit: int, text: bytes, mark: bytes) -> int:
    """`find` passes over a long run of numbers twenty times as fast as `count`."""
    found = start = 0
    while found < limit and (start := text.find(mark, start) + 1):
        found += 1
    return found


def check_outline(body: bytes) -> None:
    limit = settings.max_json_depth
    if _count_up_to(limit, body, b"{") + _count_up_to(limit, body, b"[") < limit:
        return
    try:
        _check_brackets(body)
    except (InvalidJson, TooManyRows):  # Rarely is it worth leaving out the brackets inside strings.
        _check_brackets(_STRING.sub(b"", body))
