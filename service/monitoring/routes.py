from typing import Literal

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from service.access import Rights
from service.database import reading
from service.endpoints import allow
from service.monitoring import metrics
from service.schemas import Reply
from service.worker.heartbeats import count_workers

router = APIRouter(tags=["monitoring"])


class Health(Reply):
    status: Literal["ok"] = "ok"


class Readiness(Health):
    workers: int
    """Workers that are ready to train. With none, jobs wait in the queue."""


@router.get("/healthz")
@allow(Rights.NONE)
async def get_health() -> Health:
    """The process is alive."""
    return Health()


@router.get("/readyz")
@allow(Rights.NONE)
def get_readiness() -> Readiness:
    """The database is usable. Otherwise 503."""
    with reading() as session:
        return Readiness(workers=count_workers(session))


@router.get("/metrics", response_class=PlainTextResponse)
@allow(Rights.READ)
def get_metrics() -> PlainTextResponse:
    """Metrics in the Prometheus text format."""
    return PlainTextResponse(metrics.render(), media_type=CONTENT_TYPE_LATEST)
