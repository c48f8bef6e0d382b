"""The HTTP application: every resource's routes behind the shared middleware."""

import gc
import multiprocessing
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import metadata
from types import FrameType

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

import engine
from service import logs
from service.aliases.routes import router as aliases
from service.dashboard.routes import router as dashboard
from service.datasets.routes import router as datasets
from service.exports.routes import router as exports
from service.jobs.routes import router as jobs
from service.jobs.waiting import waiters
from service.models.routes import router as models
from service.monitoring.routes import router as monitoring
from service.predictions.routes import router as predictions
from service.processes import exit_with_parent
from service.rules.routes import router as rules
from service.settings import settings
from service.web.middleware import Middleware
from service.web.openapi import router as documentation

ROUTERS = (datasets, jobs, models, predictions, rules, exports, aliases, monitoring, documentation, dashboard)


def _end_long_polls_on(shutdown: signal.Signals) -> None:
    """The server waits for open requests before it tells the application of a shutdown."""
    stop_server = signal.getsignal(shutdown)

    def handle(number: int, frame: FrameType | None) -> None:
        waiters.close()
        if callable(stop_server):
            stop_server(number, frame)

    signal.signal(shutdown, handle)


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    if parent := multiprocessing.parent_process():
        exit_with_parent(signal.SIGTERM, parent.sentinel)
    waiters.start()
    _end_long_polls_on(signal.SIGINT)
    _end_long_polls_on(signal.SIGTERM)
    gc.freeze()  # A full collection of all that is imported would stall every request for tens of ms.
    sys.setswitchinterval(0.0005)  # A busy thread makes the event loop wait this long after each system call.
    threading.Thread(target=engine.warm_up, kwargs={"training": False}, daemon=True).start()
    yield


async def _pass_on(_: Request, error: Exception) -> Response:
    """The middleware makes every error's reply, so FastAPI must make none."""
    raise error


def create_app() -> ASGIApp:
    logs.configure()
    package = metadata("prunery")
    api = FastAPI(
        title="Prunery",
        summary=package["Summary"],
        version=package["Version"],
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys((Exception, HTTPException, RequestValidationError), _pass_on),
        lifespan=_lifespan,
    )
    for router in ROUTERS:
        api.include_router(router)
    app = Middleware(api)
    if not settings.cors_origins:
        return app
    exposed = ["ETag", "Location", "Retry-After", "X-Request-ID", "Content-Disposition"]
    return CORSMiddleware(app, settings.cors_origins, ["*"], ["*"], expose_headers=exposed)
