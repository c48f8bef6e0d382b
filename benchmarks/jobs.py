"""What the service adds to a job, how soon it starts, and lists and polls among 100,000 stored jobs.

python -m benchmarks.jobs [--postgresql]
"""

import time
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial
from statistics import median
from typing import Any

import sqlalchemy as sa
import typer

from benchmarks.harness import MB, print_table, resident, scratch, seconds
from tests.deployment.cluster import connect, noise
from tests.harness import Api, Postgres, Server, checked

STORED = 100_000
REPEATS = 30


def _store_copies(url: str) -> None:
    """Copies of a real job's row, a second apart, one in a thousand failed."""
    with connect(url).begin() as connection:
        jobs = sa.Table("jobs", sa.MetaData(), autoload_with=connection)
        real, start = connection.execute(jobs.select().limit(1)).one()._asdict(), datetime(2020, 1, 1)
        copies = [
            real
            | {"id": f"job_{n:024x}", "created_at": start + timedelta(seconds=n)}
            | {"status": "succeeded" if n % 1000 else "failed"}
            for n in range(STORED)
        ]
        connection.execute(jobs.insert(), copies)


def _time_calls(api: Api, job: dict[str, Any], ids: list[str]) -> dict[str, float]:
    """Median milliseconds."""

    def get(path: str, **params: Any) -> None:
        api.get(path, params=params).raise_for_status()

    def submit(**options: Any) -> None:
        assert checked(api.post("/v1/jobs?wait=60", json=job | options))["status"] == "succeeded"

    calls = {
        "Default job on 768 x 8, submit to succeeded": submit,
        "The same with nothing to grow": partial(submit, max_depth=1, folds=0, pruning=["ccp_validation"]),
        "Poll one job": partial(get, f"/v1/jobs/{ids[0]}"),
        "Poll 20 jobs by id": partial(get, "/v1/jobs", id=ids[:20]),
        "List 20": partial(get, "/v1/jobs", limit=20),
        "List 1,000": partial(get, "/v1/jobs", limit=1000),
        "List the oldest 20": partial(get, "/v1/jobs", limit=20, created_before="2020-01-01T00:00:20Z"),
        "List 20 unfinished": partial(get, "/v1/jobs", limit=20, status=["queued", "running"]),
        "List 20 failed": partial(get, "/v1/jobs", limit=20, status="failed"),
        "List 20 failed or succeeded": partial(get, "/v1/jobs", limit=20, status=["failed", "succeeded"]),
        "Metrics": partial(get, "/metrics"),
    }
    return {name: 1000 * median(seconds(call, 1) for _ in range(REPEATS)) for name, call in calls.items()}


def run(postgresql: bool = False) -> None:
    with ExitStack() as stack:
        folder = stack.enter_context(scratch())
        url = (
            stack.enter_context(Postgres()).new_database() if postgresql else f"sqlite:///{folder}/prunery.db"
        )
        with Server(folder, database_url=url) as first:  # It compiles the kernels, if need be.
            table = first.api.upload(noise(768, 8).with_columns(y=noise(768, 8)["y"] > 0))
            ids = [first.api.submit(table, "y", wait=60)["id"] for _ in range(20)]
            first.stop()
        start = time.perf_counter()
        server = stack.enter_context(Server(folder, database_url=url))
        ready = time.perf_counter() - start
        job = {"dataset_id": table["id"], "target": "y"}
        few = _time_calls(server.api, job, ids)
        _store_copies(url)
        many = _time_calls(server.api, job, ids)
        memory = [resident([process]) / MB for process in server.family()]
    rows = [(name, few[name], many[name], many[name] / few[name]) for name in few]
    print_table("Jobs, median ms", ["Call", "Few jobs stored", f"{STORED:,} stored", "Ratio"], rows)
    header = ["Seconds until the API and the worker are ready", "API, MB", "Worker, MB", "Training, MB"]
    print_table("A later start", header, [(ready, memory[0], memory[1], sum(memory[2:]))])


if __name__ == "__main__":
    typer.run(run)
