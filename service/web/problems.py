"""The one place where an exception becomes a reply."""

import json
import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from engine import Refusal
from service.database import OUTAGES, cause
from service.errors import ApiError, Invalid

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"


class DatabaseUnavailable(ApiError):
    status = 503
    code = "database_unavailable"
    headers = (("Retry-After", "2"),)


class Interrupted(ApiError):
    status = 400
    code = "interrupted"


def _fault(error: Mapping[str, Any]) -> str:
    place = ".".join(map(str, error["loc"][1:])) or error["loc"][0]
    unknown = error["type"] == "extra_forbidden"
    message = "there is no such field; /docs lists them" if unknown else error["msg"]
    return f"{place}: {message.removeprefix('Value error, ').rstrip('.')}."


def _describe(error: Exception) -> tuple[int, str, str, Mapping[str, str]]:
    """The status, code, detail and headers."""
    match error:
        case ApiError():
            return error.status, error.code, error.detail, dict(error.headers)
        case Refusal():
            return Invalid.status, error.code, str(error), {}
        case HTTPException():
            return (
                error.status_code,
                HTTPStatus(error.status_code).name.lower(),
                error.detail,
                error.headers or {},
            )
        case RequestValidationError():
            error = Invalid(" ".join(map(_fault, error.errors()[:10])))
        case ClientDisconnect():
            error = Interrupted("The connection closed before the whole body had arrived.")
        case _ if isinstance(error, OUTAGES):
            log.warning("The database is unavailable: %s", cause(error))
            error = DatabaseUnavailable("The database is unavailable. Try again shortly.")
        case _:
            log.error("Unexpected error", exc_info=error)
            error = ApiError("Something went wrong on our side. The log has it under this X-Request-ID.")
    return _describe(error)


def reply_to(error: Exception, path: str) -> Response:
    status, code, detail, headers = _describe(error)
    if path.startswith("/v2"):
        return Response(json.dumps({"error": detail}), status, headers, "application/json")
    title = HTTPStatus(status).phrase
    problem = {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}
    return Response(json.dumps(problem), status, headers, MEDIA_TYPE)
