"""Where a dataset's bytes are. Columns share blobs of a few MB, so that a wide table needs few of them, and
reading one column of a long table reads no other.
"""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from service import blobs

Key = TypeVar("Key")


class Span(NamedTuple):
    blob: int  # the index among the dataset's blobs
    start: int
    stop: int


class Place(NamedTuple):
    """One column: its packed values and, as Arrow, its levels."""

    dtype: str
    scale: float
    values: Span
    levels: Span | None

    def of_rows(self, rows: range) -> Span:
        blob, start, _ = self.values
        size = np.dtype(self.dtype).itemsize
        return Span(blob, start + rows.start * size, start + rows.stop * size)


class Writer:
    """Use it in a `with` block: blobs that have no owner by its end are deleted."""

    def __init__(self) -> None:
        self.blob_ids: list[str] = []
        self._parts: list[memoryview] = []
        self._size = 0

    def __enter__(self) -> "Writer":
        return self

    def __exit__(self, *_: object) -> None:
        blobs.discard(self.blob_ids)

    def add(self, data: memoryview) -> Span:
        if self._size + data.nbytes > blobs.CHUNK_BYTES:
            self.flush()
        span = Span(len(self.blob_ids), self._size, self._size + data.nbytes)
        self._parts.append(data)
        self._size = span.stop
        return span

    def flush(self) -> None:
        if self._parts:
            self.blob_ids.append(blobs.write(b"".join(self._parts) if self._parts[1:] else self._parts[0]))
        self._parts, self._size = [], 0


def read_spans(blob_ids: list[str], spans: Mapping[Key, Span]) -> Iterator[tuple[Key, int, memoryview]]:
    """Each span's bytes in pieces, with where in the span each starts. Holds one chunk at a time.

    A span that shares its blob is one piece. Any other starts its blob, so no piece ends inside a value.
    """
    ordered = sorted(spans.items(), key=lambda item: item[1])
    for blob, group in groupby(ordered, key=lambda item: item[1].blob):
        members = list(group)
        at = members[0][1].start
        for chunk in blobs.chunks(blob_ids[blob], at, members[-1][1].stop):
            for key, (_, start, stop) in members:
                yield key, max(at - start, 0), memoryview(chunk)[max(start - at, 0) : stop - at]
            at += len(chunk)
