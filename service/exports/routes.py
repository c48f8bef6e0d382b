from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse

from service.access import Rights
from service.endpoints import allow
from service.exports.formats import FORMATS
from service.exports.options import ExportOptions
from service.models.dependencies import ServedTree

router = APIRouter(tags=["models"])

ExportFormat = StrEnum("ExportFormat", list(FORMATS))  # type: ignore[misc]
CHUNK_CHARACTERS = 2**16

_DEFAULT = ExportFormat("text")
_CONTENT = {entry.media_type: {"schema": {"type": "string"}} for entry in FORMATS.values()}


def _chunks(lines: Iterable[str]) -> Iterator[str]:
    """A large export is never whole in memory, and other requests run between its chunks."""
    chunk = ""
    for line in lines:
        chunk += line + "\n"
        if len(chunk) >= CHUNK_CHARACTERS:
            yield chunk
            chunk = ""
    yield chunk


@router.get("/v1/models/{model}/export", response_class=Response, responses={200: {"content": _CONTENT}})
@allow(Rights.READ)
def export_tree(
    served: ServedTree,
    options: Annotated[ExportOptions, Depends()],
    name: Annotated[ExportFormat, Query(alias="format")] = _DEFAULT,
) -> Response:
    """The tree as an outline, as one rule a leaf, as an SQL expression, or as a picture."""
    lines, media_type, suffix = FORMATS[name]
    headers = {
        "Content-Disposition": f'inline; filename="{served.model_id}.{suffix}"',
        "Content-Security-Policy": "default-src 'none'",
    }
    chunks = _chunks(lines(served, options))
    first = next(chunks)  # a format refuses bad options here, while the status can still say so
    return StreamingResponse(chain([first], chunks), headers=headers, media_type=media_type)
