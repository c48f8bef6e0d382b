"""The OpenAPI document and the page that shows it, which loads nothing from outside."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.routing import iter_route_contexts
from fastapi.staticfiles import StaticFiles

from service.access import Rights
from service.endpoints import allow, marks
from service.schemas import InferenceError, Problem
from service.web.problems import MEDIA_TYPE

router = APIRouter(include_in_schema=False)
router.mount("/docs/assets", StaticFiles(packages=[("fastapi_swagger", "resources")]))


def _add_shared_parts(operation: dict[str, Any], path: str, needs: Rights) -> None:
    """What the middleware adds to every route: errors and keys."""
    media_type, schema = (
        ("application/json", InferenceError) if path.startswith("/v2") else (MEDIA_TYPE, Problem)
    )
    content = {media_type: {"schema": {"$ref": f"#/components/schemas/{schema.__name__}"}}}
    operation["responses"].pop("422", None)
    operation["responses"]["4XX"] = {"description": "The request was refused", "content": content}
    operation["responses"]["5XX"] = {"description": "The service could not answer", "content": content}
    if needs:
        operation["security"] = [{"key": []}, {}]


def _document(app: FastAPI) -> dict[str, Any]:
    document = app.openapi()
    for route in iter_route_contexts(app.routes):
        for method, operation in document["paths"].get(route.path_format, {}).items():
            if method.upper() in (route.methods or ()):
                _add_shared_parts(operation, route.path or "", marks[route.endpoint].needs)
    components = document["components"]
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    for schema in (Problem, InferenceError):
        components["schemas"][schema.__name__] = schema.model_json_schema(mode="serialization")
    return document


@router.get("/openapi.json")
@allow(Rights.NONE)
def get_openapi(request: Request) -> JSONResponse:
    return JSONResponse(_document(request.app))


@router.get("/docs")
@allow(Rights.NONE)
async def get_docs() -> HTMLResponse:
    return get_swagger_ui_html(
        openapi_url="openapi.json",
        title="Prunery API",
        swagger_js_url="docs/assets/swagger-ui-bundle.js",
        swagger_css_url="docs/assets/swagger-ui.css",
        swagger_favicon_url="docs/assets/favicon-32x32.png",
        swagger_ui_parameters={"validatorUrl": None},
    )
