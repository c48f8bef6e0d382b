"""A model's name is its id or an alias, and its versions are its subtrees."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Path, Request, Response

from service.access import Rights
from service.endpoints import Caller, allow, direct, read_body
from service.errors import Invalid
from service.models.dependencies import ModelName
from service.models.pointers import locate
from service.models.served import serve, serve_recent
from service.monitoring.routes import get_readiness
from service.predictions.replies import without_delaying_others
from service.predictions.v2 import inference
from service.predictions.v2.schemas import (
    InferenceReply,
    InferenceRequest,
    Liveness,
    ModelMetadata,
    ModelReadiness,
    ServerMetadata,
    ServerReadiness,
)

JSON_BYTES = "Inference-Header-Content-Length"
MODEL, VERSION = "/models/{model}", "/models/{model}/versions/{version}"

Version = Annotated[str, Path(description="A subtree, such as `ccp_1se` or `leaves:8`.")]

router = APIRouter(prefix="/v2", tags=["open inference protocol"])


@router.get("")
@allow(Rights.READ)
async def v2_server_metadata(request: Request) -> ServerMetadata:
    return ServerMetadata(name="prunery", version=request.app.version, extensions=["binary_tensor_data"])


@router.get("/health/live")
@allow(Rights.NONE)
async def v2_live() -> Liveness:
    return Liveness()


@router.get("/health/ready", dependencies=[Depends(get_readiness)])
@allow(Rights.NONE)
async def v2_ready() -> ServerReadiness:
    return ServerReadiness()


@router.get(MODEL)
@allow(Rights.READ)
def v2_model_metadata(model: ModelName) -> ModelMetadata:
    return inference.describe(model, serve(locate(model)))


@router.get(VERSION)
@allow(Rights.READ)
def v2_version_metadata(model: ModelName, version: Version, rights: Caller) -> ModelMetadata:
    return inference.describe(model, serve(locate(model), version, rights))


@router.get(f"{MODEL}/ready")
@allow(Rights.READ)
async def v2_model_ready(model: ModelName, rights: Caller) -> ModelReadiness:
    await serve_recent(model, None, rights)
    return ModelReadiness(name=model)


@router.get(f"{VERSION}/ready")
@allow(Rights.READ)
async def v2_version_ready(model: ModelName, version: Version, rights: Caller) -> ModelReadiness:
    await serve_recent(model, version, rights)
    return ModelReadiness(name=model)


def _parameters(
    model: ModelName,
    request: InferenceRequest,
    json_bytes: Annotated[
        int | None, Header(alias=JSON_BYTES, ge=0, description="Where the binary tensors start, if any do.")
    ] = None,
) -> None:
    """For OpenAPI alone."""


def _version(version: Version) -> None:
    """For OpenAPI alone."""


_inference = partial(router.post, response_model=InferenceReply)


@_inference(
    f"{VERSION}/infer", name="v2_version_infer", dependencies=[Depends(_parameters), Depends(_version)]
)
@_inference(f"{MODEL}/infer", dependencies=[Depends(_parameters)])
@allow(Rights.READ)
@direct
async def v2_infer(request: Request) -> Response:
    """The first output is `prediction`; `leaf_id` and a classifier's `probabilities` follow."""
    name, version = request.path_params["model"], request.path_params.get("version")
    served, body = await serve_recent(name, version, request.scope["rights"]), await read_body(request)
    json_bytes = request.headers.get(JSON_BYTES, str(len(body)))
    if not json_bytes.isdecimal() or len(json_bytes) > 18:
        raise Invalid(f"{JSON_BYTES}: give the number of bytes of JSON that the body starts with.")
    work = partial(inference.infer, name, served, body, int(json_bytes))
    reply, tail = await without_delaying_others(work, served, len(body))
    if tail:
        return Response(reply + tail, 200, {JSON_BYTES: str(len(reply))}, "application/octet-stream")
    return Response(reply, media_type="application/json")
