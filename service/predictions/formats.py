"""The files in which a batch is answered."""

import re
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import chain
from tempfile import TemporaryFile

import polars as pl
import polars.selectors as cs
from polars.io.plugins import register_io_source

from service.settings import MIB

CSV, PARQUET = "text/csv", "application/vnd.apache.parquet"
_FORMAT_WORDS = {b"csv": CSV, b"parquet": PARQUET, b"json": None}
_FORMAT_WORD = re.compile(b"|".join(_FORMAT_WORDS))

FORMULA = r"(?s)^\s*(?:[=@]|[+-].*[^0-9.,eE%\s+-]|[+-].*[0-9.][+-])|^[\t\r]"
"""What a spreadsheet would run. A signed number is no formula."""


def _inert(frame: pl.DataFrame) -> pl.DataFrame:
    text = (cs.string() | cs.categorical() | cs.enum()).cast(pl.String)
    return frame.with_columns(
        pl.when(text.str.contains(FORMULA)).then("'" + text).otherwise(text).name.keep()
    )


def _lines(frame: pl.DataFrame) -> bytes:
    _inert(frame).write_csv(written := BytesIO(), include_header=False)
    return written.getvalue()


def _csv(frames: Iterator[pl.DataFrame]) -> Iterator[bytes]:
    first = next(frames)
    yield _lines(pl.DataFrame([first.columns], orient="row")) + _lines(first)
    yield from map(_lines, frames)


def _parquet(frames: Iterator[pl.DataFrame]) -> Iterator[bytes]:
    first = next(frames)
    with TemporaryFile() as file:
        register_io_source(lambda *_: chain([first], frames), schema=first.schema).sink_parquet(file)
        file.seek(0)
        while part := file.read(MIB):
            yield part


WRITERS: dict[str, Callable[[Iterator[pl.DataFrame]], Iterator[bytes]]] = {CSV: _csv, PARQUET: _parquet}


def accepted(accept: bytes) -> str | None:
    """The format that an Accept header names first, unless that is JSON. Parquet has several media types."""
    first = _FORMAT_WORD.search(accept.lower())
    return _FORMAT_WORDS[first[0]] if first else None
