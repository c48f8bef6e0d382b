"""Where a dataset's bytes are. Columns share blobs of a few MB, so that a wide table needs few of them, and
reading one column of a long table reads no other.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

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


def read_spans(blob_ids: list[str], spans: Mapping[Key, Span]) -> Iterator[tuple[Key, memoryview]]:
    """Reads each blob once, and holds one at a time."""
    current, data = -1, memoryview(b"")
    for key, (blob, start, stop) in sorted(spans.items(), key=lambda item: item[1]):
        if blob != current:
            current, data = blob, memoryview(blobs.read(blob_ids[blob]))
        yield key, data[start:stop]
