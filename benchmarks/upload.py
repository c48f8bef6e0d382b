"""Upload to stored, against `polars.read_csv` on the same file: `python -m benchmarks.upload [MEGABYTES]`.

The second size is ten times the first, and needs about 8 GB of memory at the default.
"""

import http.client
import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import psutil

from benchmarks.harness import MB, peak_memory, print_table, scratch, seconds, service
from tests.harness import DATA, Server

BATCH = 50_000
Maker = Callable[[np.random.Generator], pl.DataFrame]


def measurements(rng: np.random.Generator) -> pl.DataFrame:
    """Twenty columns with six decimals, and a class."""
    x = rng.normal(size=(20, BATCH)).round(6)
    return pl.DataFrame({f"x{at}": values for at, values in enumerate(x)} | {"y": (x[0] > x[1]).astype(int)})


def business(rng: np.random.Generator) -> pl.DataFrame:
    """Amounts with gaps, counts, levels and dates."""
    amounts = rng.lognormal(6, 1, (8, BATCH)).round(2)
    amounts[rng.random(amounts.shape) < 0.05] = np.nan
    columns = {f"amount{at}": pl.Series(values, nan_to_null=True) for at, values in enumerate(amounts)}
    columns |= {f"count{at}": pl.Series(rng.integers(0, 10 ** (at + 1), BATCH)) for at in range(6)}
    for size in (2, 5, 20, 100, 4000):
        columns[f"level{size}"] = "kind " + pl.Series(rng.integers(0, size, BATCH)).cast(pl.String)
    return pl.DataFrame(columns | {"day": pl.Series(rng.integers(18_000, 20_000, BATCH)).cast(pl.Date)})


def write(path: Path, make: Maker, size: float) -> None:
    rng = np.random.default_rng(0)
    with path.open("wb") as file:
        while (written := path.stat().st_size) < size:
            make(rng).write_csv(file, include_header=not written)


def upload(server: Server, path: Path) -> str:
    """The dataset's id. The kernel sends the file, so that the client takes no core from the server."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection, path.open("rb") as file:
        connection.request("POST", "/v1/datasets", headers={"Content-Length": str(path.stat().st_size)})
        connection.sock.sendfile(file)
        reply = json.load(connection.getresponse())
    assert "id" in reply, reply
    return str(reply["id"])


class Result(NamedTuple):
    seconds: float
    memory: int


def measure(path: Path) -> Result:
    """The best time, and the API process's greatest resident memory."""
    with service("--no-worker") as server, peak_memory([psutil.Process(server.process.pid)]) as peak:
        server.api.upload(DATA / "penguins.csv")
        best = seconds(lambda: upload(server, path))
    return Result(best, peak.bytes)


@contextmanager
def predicting(server: Server) -> Iterator[list[float]]:
    """The seconds that each of a stream of one-row predictions took."""
    model = server.api.train(DATA / "weather.csv", "play", folds=0)
    rows = [{"outlook": "sunny", "temperature": "hot", "humidity": "high", "windy": True}]
    times, done = list[float](), threading.Event()
    server.api.predict(model, rows)

    def predict() -> None:
        while not done.wait(0.005):
            times.append(seconds(lambda: server.api.predict(model, rows), 1))

    client = threading.Thread(target=predict)
    client.start()
    try:
        yield times
    finally:
        done.set()
        client.join()


def predictions_during(path: Path) -> list[object]:
    with service() as server, predicting(server) as times:
        start = time.perf_counter()
        upload(server, path)
        elapsed = time.perf_counter() - start
    return [elapsed, len(times), *np.percentile(times, [50, 99, 100]) * 1000]


def run(megabytes: float = 150) -> None:
    speeds, flows = [], []
    with scratch() as folder:
        path = folder / "table.csv"
        for make in (measurements, business):
            first = None
            for times in (1, 10):
                write(path, make, megabytes * MB * times)
                size, peer = path.stat().st_size, seconds(lambda: pl.read_csv(path))
                ours = measure(path)
                if first is None:
                    first = ours
                    flows.append([make.__name__, *predictions_during(path)])
                ratios = ours.seconds / peer, ours.memory / size, ours.seconds / first.seconds
                speeds.append([make.__name__, size / MB, peer, ours.seconds, *ratios])
    header = [
        "Table",
        "MB",
        "read_csv, s",
        "Upload, s",
        "Ratio (aim 3)",
        "Memory / file (aim 4)",
        "Growth (aim 12)",
    ]
    print_table("Upload to stored", header, speeds)
    header = ["Table", "Upload, s", "Predictions", "Median, ms", "99th percentile, ms", "Slowest, ms"]
    print_table("One-row predictions during an upload", header, flows)


if __name__ == "__main__":
    run(*map(float, sys.argv[1:]))
