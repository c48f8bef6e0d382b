"""The way in and out for every request. A one-row prediction takes it too, so each step is kept cheap."""

import codecs
import logging
import random
import re
import time

import pydantic_core
from fastapi import FastAPI, Request
from starlette.types import Message, Receive, Scope, Send

from service import logs
from service.endpoints import check_size, read_body
from service.errors import Invalid
from service.monitoring.metrics import count_request
from service.web.guard import Headers, admit
from service.web.problems import reply_to
from service.web.routing import Route, Routes

log = logging.getLogger(__name__)

_REQUEST_ID = re.compile(rb"[\w.:=-]{1,128}")
_PROBES = ("/healthz", "/readyz", "/metrics")


class InvalidJson(Invalid):
    code = "invalid_json"


async def _as_json(scope: Scope, receive: Receive) -> Receive:
    """Read a small body, and pass it on as JSON whatever its type: `curl -d` calls it a form."""
    body = (await read_body(Request(scope, receive), "max_options_bytes")).removeprefix(codecs.BOM_UTF8)
    try:  # Stricter than FastAPI's parser, which lets NaN, half a surrogate pair and deep nesting through.
        pydantic_core.from_json(body or b"null", allow_inf_nan=False)
    except ValueError as error:
        raise InvalidJson(f"The body is not valid JSON: {error}.") from None
    others = (header for header in scope["headers"] if header[0] != b"content-type")
    scope["headers"] = [*others, (b"content-type", b"application/json")]
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _record(scope: Scope, route: Route, status: int, seconds: float) -> None:
    method = scope["method"]
    count_request(method, route.template, status, seconds)
    routine = status < 400 and (route.marks.direct or route.template in _PROBES)
    if log.isEnabledFor(level := logging.DEBUG if routine else logging.INFO):
        fields = {"method": method, "path": scope["path"], "status": status, "ms": round(seconds * 1000, 1)}
        log.log(level, "Request", extra={"fields": fields})


class Middleware:
    def __init__(self, app: FastAPI) -> None:
        self._app, self._routes = app, Routes(app)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status, headers = time.perf_counter(), 0, dict(scope["headers"])
        if not _REQUEST_ID.fullmatch(request_id := headers.get(b"x-request-id", b"")):
            request_id = b"%016x" % random.getrandbits(64)
        logs.context.set({"request_id": request_id.decode()})
        scope["path"] = scope["path"].rstrip("/") or "/"
        route, scope["path_params"] = self._routes.find(scope["method"], scope["path"])

        async def reply(message: Message) -> None:
            nonlocal status
            if not status:
                status = message["status"]
                added = (b"x-request-id", request_id), (b"x-content-type-options", b"nosniff")
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        try:
            await self._serve(route, headers, scope, receive, reply)
        except Exception as error:
            if status:  # Too late for an error reply. The server breaks the connection.
                raise
            await reply_to(error, scope["path"])(scope, receive, reply)
        finally:
            _record(scope, route, status, time.perf_counter() - start)

    async def _serve(
        self, route: Route, headers: Headers, scope: Scope, receive: Receive, send: Send
    ) -> None:
        scope["rights"] = admit(headers, route.marks.needs)
        scope["content_length"] = length = int(headers.get(b"content-length", 0))
        if route.marks.takes_files:
            check_size(length, "max_upload_bytes")
        elif length or b"transfer-encoding" in headers:
            receive = await _as_json(scope, receive)
        app = await route.handler(Request(scope, receive)) if route.handler else self._app
        await app(scope, receive, send)
