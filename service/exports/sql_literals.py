"""Names and values that SQLite and PostgreSQL both read back exactly."""

import math
from decimal import Decimal

SAFE_DISTANCE = Decimal("0.495")
"""SQLite misreads decimals that lie almost halfway between two doubles (measured: from 0.4987 of the gap)."""

SMALLEST_SAFE = 1e-280
"""It also misreads about one in five of those near the least normal double."""


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def comment(text: str) -> str:
    """Without a star, the text can neither end the comment nor open another."""
    return f"/* {text.replace('*', '_')} */"


def literal(value: object) -> str:
    if isinstance(value, bool | int):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value) if _reads_back(value) else _in_binary(value)
    return "'" + str(value).replace("'", "''") + "'"


def _reads_back(number: float) -> bool:
    distance = abs(Decimal(repr(number)) - Decimal(number)) / Decimal(math.ulp(number))
    return number == 0 or (abs(number) > SMALLEST_SAFE and distance < SAFE_DISTANCE)


def _in_binary(number: float) -> str:
    """An integer times powers of two, each of which fits 64 bits: no step rounds."""
    fraction, exponent = math.frexp(number)
    whole, rest = divmod(abs(exponent - 53), 62)
    scaling = "".join(f" {'*' if exponent > 53 else '/'} {2**bits}" for bits in [62] * whole + [rest])
    return f"(CAST({int(fraction * 2**53)} AS DOUBLE PRECISION){scaling} /* {number!r} */)"
