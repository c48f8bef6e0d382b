from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from service.access import Rights
from service.endpoints import allow
from service.errors import NotFound

router = APIRouter(include_in_schema=False)

STATIC = Path(__file__).with_name("static")
FILES = {file.relative_to(STATIC).as_posix(): file for file in STATIC.rglob("*.*")}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",  # or an upgrade could pair new modules with old ones
}


@router.get("/")
@allow(Rights.NONE)
async def dashboard() -> FileResponse:
    """The one page. What follows `#` in its address says what it shows."""
    return await dashboard_file("index.html")


@router.get("/static/{name:path}")
@allow(Rights.NONE)
async def dashboard_file(name: str) -> FileResponse:
    if name not in FILES:
        raise NotFound("The dashboard has no such file.")
    return FileResponse(FILES[name], headers=HEADERS)
