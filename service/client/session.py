"""From a file to a printed tree."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import httpx
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from service.client import report
from service.client.connection import Failed, Json, call, connect

__all__ = ["Failed", "train_and_print"]

POLL_SECONDS = 0.25
PRINTED_STEPS, PRINTED_TIPS = 20, 40


def train_and_print(
    url: str,
    file: Path,
    request: Mapping[str, object],
    *,
    key: str | None = None,
    reading: Sequence[tuple[str, str]] = (),
) -> None:
    """`request` holds the job's options, and `reading` the upload's."""
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    with connect(url, key) as client:
        call(client, "GET", "/v1/jobs", params={"limit": 1})  # a wrong key or address shows before the upload
        dataset = _upload(client, file, reading)
        report.print_dataset(console, dataset)
        job = call(client, "POST", "/v1/jobs", json={**request, "dataset_id": dataset["id"]}).json()
        model_id = _finish(client, job)["model_id"]
        _print_model(console, client, model_id, dataset["warnings"])
    console.print(f"\nExplore it at {url.rstrip('/')}/#/models/{model_id}")


def _progress() -> Progress:
    """On standard error, and only at a terminal, so that the result can be piped."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def _upload(client: httpx.Client, file: Path, reading: Sequence[tuple[str, str]]) -> Json:
    with _progress() as progress, progress.open(file, "rb", description="uploading") as content:
        params = [("name", file.name), *reading]
        dataset: Json = call(client, "POST", "/v1/datasets", params=params, content=content).json()
    return dataset


def _finish(client: httpx.Client, job: Json) -> Json:
    path = f"/v1/jobs/{job['id']}"
    try:
        with _progress() as progress:
            bar = progress.add_task(job["status"], total=1)
            while job["status"] in ("queued", "running"):
                job = call(client, "GET", path, params={"wait": POLL_SECONDS}).json()
                progress.update(
                    bar, description=job["progress"]["stage"], completed=job["progress"]["fraction"]
                )
    except KeyboardInterrupt:
        job = call(client, "POST", f"{path}/cancel").json()
    if job["status"] != "succeeded":
        raise Failed(job["error"]["detail"] if job["error"] else f"The job was {job['status']}.")
    return job


def _print_model(console: Console, client: httpx.Client, model_id: str, printed: list[Json]) -> None:
    path = f"/v1/models/{model_id}"
    model = call(client, "GET", path).json()
    report.print_warnings(console, [warning for warning in model["warnings"] if warning not in printed])
    report.print_path(
        console, call(client, "GET", f"{path}/path", params={"max_steps": PRINTED_STEPS}).json()
    )
    if model["variants"]:
        report.print_variants(console, model)
    tree = call(client, "GET", f"{path}/export", params={"format": "text", "max_tips": PRINTED_TIPS}).text
    report.print_choice(console, model["chosen"], tree)
