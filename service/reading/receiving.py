"""Streams a request's file to disk, hashing it on the way."""

import asyncio
import hashlib
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread
from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from service.endpoints import check_size
from service.errors import Invalid
from service.reading.errors import quote
from service.reading.spool import Spool
from service.settings import MIB

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_BYTES = {"type": "string", "format": "binary"}
FILE_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "description": "CSV, TSV, Parquet, JSON records, JSON Lines or Excel, plain or gzipped.",
        "content": {
            "application/octet-stream": {"schema": _BYTES},
            "multipart/form-data": {
                "schema": {"type": "object", "properties": {"file": _BYTES}, "required": ["file"]}
            },
        },
    }
}

# Reading takes a few times a file's size in memory, and every core. Further files wait on disk.
_readers = CapacityLimiter(2)


async def in_turn(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Runs work that reads a file in a thread, while other requests go on."""
    try:
        return await to_thread.run_sync(work, *arguments, limiter=_readers)
    except Exception as error:
        _let_go(error)
        raise


def _let_go(error: BaseException | None) -> None:
    """An error's frames would hold a refused table and its file until the garbage is next collected."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


@dataclass
class Upload:
    spool: Spool
    sha256: str = ""  # empty unless a digest was asked for
    filename: str | None = None


class RawBody:
    def __init__(self, file: BinaryIO, digest: bool) -> None:
        self._file, self._digest = file, hashlib.sha256() if digest else None

    def write(self, parts: list[bytes]) -> None:
        for part in parts:
            if self._digest:
                self._digest.update(part)
            self._file.write(part)

    def finish(self, upload: Upload) -> None:
        upload.sha256 = self._digest.hexdigest() if self._digest else ""


class FormBody(RawBody):
    """Keeps the field `file` of a multipart form."""

    def __init__(self, file: BinaryIO, digest: bool, boundary: bytes) -> None:
        super().__init__(file, digest)
        self._header, self._fields, self._ended = b"", list[dict[bytes, bytes]](), False
        self._parser = MultipartParser(
            boundary,
            {
                "on_header_field": self._on_header,
                "on_header_value": self._on_header,
                "on_header_end": self._on_header_end,
                "on_part_data": self._on_data,
                "on_end": self._on_end,
            },
        )

    def _on_header(self, data: bytes, start: int, stop: int) -> None:
        self._header += data[start:stop]

    def _on_header_end(self) -> None:
        if self._header.lower().startswith(b"content-disposition"):
            self._fields.append(parse_options_header(self._header)[1])
            if (name := self._fields[-1].get(b"name", b"")) != b"file" or len(self._fields) > 1:
                raise Invalid(
                    f"The form has the field {quote(name.decode(errors='replace'))}. "
                    "Send one field, named file, and put options in the URL's query."
                )
        self._header = b""

    def _on_data(self, data: bytes, start: int, stop: int) -> None:
        super().write([data[start:stop]])

    def _on_end(self) -> None:
        self._ended = True

    def write(self, parts: list[bytes]) -> None:
        for part in parts:
            self._parser.write(part)

    def finish(self, upload: Upload) -> None:
        if not self._ended or not self._fields:
            raise Invalid("The form has no complete field named file. Send one, or the file as the raw body.")
        super().finish(upload)
        upload.filename = self._fields[0].get(b"filename", b"").decode(errors="replace") or None


@asynccontextmanager
async def receive(request: Request, *, digest: bool = True) -> AsyncIterator[Upload]:
    """The file is the raw body, whatever its type is said to be, or the field `file` of a form."""
    kind, parameters = parse_options_header(request.headers.get("content-type"))
    boundary = parameters.get(b"boundary") if kind == b"multipart/form-data" else None
    lifetime = ExitStack()
    try:
        upload = Upload(Spool(lifetime))
        with upload.spool.binary() as file:
            try:
                body = FormBody(file, digest, boundary) if boundary else RawBody(file, digest)
                await _copy(request, body)
            except FormParserError as error:
                raise Invalid(f"The multipart form is malformed: {error}.") from None
            body.finish(upload)
        yield upload
    finally:
        await asyncio.to_thread(lifetime.close)  # freeing a large file takes a while


async def _copy(request: Request, body: RawBody) -> None:
    """A thread hashes and writes one batch while the next arrives."""
    batch: list[bytes] = []
    size = written = 0
    writing = asyncio.create_task(asyncio.sleep(0))
    try:
        async for part in request.stream():
            batch.append(part)
            size += len(part)
            check_size(size, "max_upload_bytes")
            if size - written >= 2 * MIB:
                await writing
                writing = asyncio.create_task(asyncio.to_thread(body.write, batch))
                batch, written = [], size
    finally:
        await writing
    body.write(batch)
