"""One HTTP connection: uvicorn's, with fewer writes, a limit on headers, and our form of error."""

import asyncio
from collections.abc import Iterable
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from service.errors import ApiError
from service.web.problems import reply_to

_HELD_BYTES = 2**16
_MAX_HEAD_BYTES = 2**20


class InvalidHttp(ApiError):
    status = 400
    code = "invalid_http"


class _Joining:
    """A transport that holds small writes back until the event loop's next turn.

    uvicorn writes a reply's head and its body apart. That is two packets and two wake-ups of the client,
    which cost more than a one-row prediction does.
    """

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport, self._loop, self._held = transport, loop, b""
        self.is_closing = transport.is_closing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._held:
            self._loop.call_soon(self._flush)
        self._held += data
        if len(self._held) > _HELD_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._held and not self.is_closing():
            self._transport.write(self._held)
        self._held = b""

    def close(self) -> None:
        self._flush()
        self._transport.close()


def _lines(headers: Iterable[tuple[bytes, bytes]]) -> bytes:
    return b"".join(b"%s: %s\r\n" % header for header in headers)


class Connection(HttpToolsProtocol):
    _head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(cast("asyncio.Transport", _Joining(transport, self.loop)))

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self._refuse()
        except httptools.HttpParserUpgrade as offer:
            self._decline_upgrade(data[offer.args[0] :])
        # The parser would keep headers of any length, before any key is checked.
        within_head = self.scope and "method" not in self.scope
        self._head_bytes = self._head_bytes + len(data) if within_head else 0
        if self._head_bytes > _MAX_HEAD_BYTES:
            self._refuse()

    def _should_upgrade(self) -> bool:
        """While this is true uvicorn leaves the request to `_decline_upgrade`."""
        return True

    def _decline_upgrade(self, rest: bytes) -> None:
        """The parser skips the body of a request that offers HTTP/2, as Java's do. Read it again."""
        headers = _lines(header for header in self.headers if header[0] != b"upgrade")
        if (method := self.parser.get_method()) == b"CONNECT":
            self._refuse()
            return
        self.parser = httptools.HttpRequestParser(self)
        self.data_received(b"%s %s HTTP/1.1\r\n%s\r\n%s" % (method, self.url, headers, rest))

    def _refuse(self) -> None:
        refusal = InvalidHttp("This is not valid HTTP, or its URL is over 64 KiB, or its headers over 1 MiB.")
        reply = reply_to(refusal, self.url.decode("latin-1") if self.scope else "")
        headers = _lines(reply.raw_headers)
        self.transport.write(
            b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\n%s\r\n%s" % (headers, reply.body)
        )
        self.transport.close()
