"""Requests are counted by the API's processes. Jobs and workers are read from the database when asked."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import sqlalchemy as sa
from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy.orm import Session

from service.database import OUTAGES, reading
from service.jobs.outcomes import DURATION_BUCKETS
from service.jobs.tables import DurationRow, JobRow, Status
from service.worker.heartbeats import count_workers

disable_created_metrics()  # type: ignore[no-untyped-call]
_registry = CollectorRegistry()
_own = _registry
if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # Each process counts in a file there, and any adds them up.
    MultiProcessCollector(_registry)  # type: ignore[no-untyped-call]
    _own = CollectorRegistry()

_requests = Counter("prunery_requests", "HTTP requests.", ["method", "route", "status"], registry=_own)
_latency = Histogram(
    "prunery_request_duration_seconds",
    "Time to answer an HTTP request.",
    ["method", "route"],
    buckets=(0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30),
    registry=_own,
)


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return _requests.labels(method, route, status), _latency.labels(method, route)


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    requests, latency = _series(method, route, status)
    requests.inc()
    latency.observe(seconds)


def _job_durations(session: Session) -> Metric:
    family = HistogramMetricFamily("prunery_job_duration_seconds", "Running time of jobs.", labels=["status"])
    rows = session.scalars(sa.select(DurationRow)).all()
    for status in (Status.SUCCEEDED, Status.FAILED, Status.CANCELLED):
        own = [row for row in rows if row.status == status]
        buckets = [
            (floatToGoString(bound), sum(row.jobs for row in own if row.bucket <= bound))  # type: ignore[no-untyped-call]
            for bound in DURATION_BUCKETS
        ]
        family.add_metric([status], buckets, sum(row.seconds for row in own))
    return family


class _Deployment(Collector):
    def collect(self) -> Iterator[Metric]:
        reachable = False
        with suppress(*OUTAGES), reading() as session:
            for name, status in (("queue_depth", Status.QUEUED), ("jobs_running", Status.RUNNING)):
                jobs = session.scalars(sa.select(sa.func.count()).where(JobRow.status == status)).one()
                yield GaugeMetricFamily(f"prunery_{name}", f"Jobs that are {status}.", jobs)
            yield GaugeMetricFamily(
                "prunery_workers_alive", "Workers lately heard from.", count_workers(session)
            )
            yield _job_durations(session)
            reachable = True
        yield GaugeMetricFamily("prunery_database_up", "Whether the database answered.", reachable)


_registry.register(_Deployment())


def render() -> bytes:
    return generate_latest(_registry)
