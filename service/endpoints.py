"""What a route tells the shared middleware about itself, and the parameters that routes share.

The marks go under the route's decorator. An unmarked route needs an API key and takes a small JSON body.

    @router.get("/v1/jobs")
    @allow(Rights.READ)
    def list_jobs(...): ...
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Header, Request, Response
from starlette.requests import ClientDisconnect

from service.access import Rights
from service.errors import TooLarge
from service.settings import settings

Handler = Callable[[Request], Awaitable[Response]]
Endpoint = TypeVar("Endpoint", bound=Callable[..., object])
Direct = TypeVar("Direct", bound=Handler)


@dataclass
class Marks:
    needs: Rights = Rights.FULL
    takes_files: bool = False
    direct: bool = False


marks: defaultdict[object, Marks] = defaultdict(Marks)


def allow(rights: Rights) -> Callable[[Endpoint], Endpoint]:
    """Open the route to read keys or, with `Rights.NONE`, to callers without a key."""

    def mark(endpoint: Endpoint) -> Endpoint:
        marks[endpoint].needs = rights
        return endpoint

    return mark


def takes_files(endpoint: Endpoint) -> Endpoint:
    """The route reads its own body, of any type, and holds it to a limit as it streams in."""
    marks[endpoint].takes_files = True
    return endpoint


def direct(endpoint: Direct) -> Direct:
    """The middleware calls `endpoint(request)` itself, sparing it FastAPI's routing and dependencies.

    The route's decorator then serves only to describe it in OpenAPI. It reads its own body.
    """
    marks[endpoint].direct = True
    return takes_files(endpoint)


async def caller_rights(request: Request) -> Rights:
    """A direct route can read `request.scope["rights"]` itself."""
    rights: Rights = request.scope["rights"]
    return rights


Caller = Annotated[Rights, Depends(caller_rights)]
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="A repeat with the same key and body returns the same resource.",
    ),
]


def check_size(size: int, setting: str) -> None:
    """Refuse a body past the limit that `setting` names, such as "max_json_bytes"."""
    if size > (limit := getattr(settings, setting)):
        raise TooLarge(f"The body is over the limit of {limit:,} bytes (PRUNERY_{setting.upper()}).")


async def read_body(request: Request, setting: str = "max_json_bytes") -> bytes:
    """The whole body, refused as soon as it is known to pass the limit."""
    check_size(request.scope["content_length"], setting)
    parts, size, more = [], 0, True
    while more:  # `request.stream()` would cost a one-row prediction 5 microseconds.
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        parts.append(message.get("body", b""))
        size, more = size + len(parts[-1]), message.get("more_body", False)
        check_size(size, setting)
    return b"".join(parts)
