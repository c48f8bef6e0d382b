import json
import math
import re
from functools import lru_cache
from itertools import chain
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.datastructures import QueryParams
from fastapi.exceptions import RequestValidationError
from fastapi.responses import StreamingResponse
from pydantic import ValidationError
from starlette.types import Message

from service.access import Rights
from service.endpoints import allow, direct, read_body
from service.models.dependencies import ModelName
from service.models.served import Served, serve_recent
from service.predictions.batches import score_file
from service.predictions.formats import CSV, WRITERS, accepted
from service.predictions.replies import predict_json, without_delaying_others
from service.predictions.schemas import Predictions, PredictOptions, PredictRequest
from service.predictions.v2.routes import router as protocol
from service.reading.receiving import FILE_BODY, in_turn, receive
from service.reading.spool import Spool

router = APIRouter()
router.include_router(protocol)

JSON = "application/json"
_REQUEST = re.compile(rb"""(?s)(\xef\xbb\xbf)?\s*\{.*\b(rows["']?\s*:\s*\[|columns["']?\s*:\s*\{)""")
_OPENING_BYTES = 256
_FILES: dict[int | str, dict[str, Any]] = {
    200: {"content": {kind: {"schema": {"type": "string", "format": "binary"}} for kind in WRITERS}}
}


def _parameters(
    model: ModelName, options: Annotated[PredictOptions, Query()], request: PredictRequest
) -> None:
    """For OpenAPI alone."""


@lru_cache(maxsize=256)
def _options(query: bytes) -> PredictOptions:
    given = QueryParams(query)
    try:
        return PredictOptions.model_validate({**given, "keep": given.getlist("keep")})
    except ValidationError as error:
        faults = [fault | {"loc": ("query", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None


async def _peek(request: Request) -> tuple[bytes, Request]:
    """How the body opens, and a request that still has all of it to read."""
    opening, last = b"", {"more_body": True}
    while last.get("more_body") and len(opening) < _OPENING_BYTES:
        opening += (last := dict(await request.receive())).get("body", b"")
    unread: list[Message] = [last | {"body": opening}]

    async def replay() -> Message:
        return unread.pop() if unread else await request.receive()

    return opening, Request(request.scope, replay)


def _reply_with_file(served: Served, file: Spool, options: PredictOptions, kind: str) -> Response:
    batch = score_file(served, file, options)
    parts = WRITERS[kind](batch.frames)
    about = {"Model-Id": served.model_id, "Subtree": served.subtree}
    headers = {f"Prunery-{name}": json.dumps(value)[1:-1] for name, value in about.items()}
    if batch.warnings:  # Proxies refuse long headers.
        headers["Prunery-Warnings"] = json.dumps(list(map(dict, batch.warnings[:5])))
    return StreamingResponse(chain([next(parts)], parts), media_type=kind, headers=headers)


@router.post(
    "/v1/models/{model}/predict",
    tags=["predictions"],
    response_model=Predictions,
    responses=_FILES,
    dependencies=[Depends(_parameters)],
    openapi_extra=FILE_BODY,
)
@allow(Rights.READ)
@direct
async def predict(request: Request) -> Response:
    """JSON rows or columns get JSON. A file in any format gets CSV or, by `Accept`, Parquet."""
    scope, headers = request.scope, dict(request.scope["headers"])
    options, kind = _options(scope["query_string"]), accepted(headers.get(b"accept", b""))
    served = await serve_recent(scope["path_params"]["model"], options.subtree, scope["rights"])
    if kind or not headers.get(b"content-type", b"").startswith(JSON.encode()):
        opening, request = await _peek(request)  # curl calls JSON and files alike a form.
        if kind or not _REQUEST.match(opening, 0, _OPENING_BYTES):
            async with receive(request, digest=False) as upload:
                return await in_turn(_reply_with_file, served, upload.spool, options, kind or CSV)
    body = await read_body(request)
    size = math.inf if options.explain else len(body)
    reply = await without_delaying_others(lambda: predict_json(served, body, options.explain), served, size)
    return Response(reply, media_type=JSON)
