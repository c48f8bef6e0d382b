"""Predictions a second beside FastAPI with onnxruntime and MLServer, and batch scoring beside polars.

    python -m benchmarks.serving [--seconds 5]

It needs wrk. The first run installs the peers in a virtual environment of their own.
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np
import polars as pl

from benchmarks import peers
from benchmarks.harness import MB, print_table, scratch, seconds, service
from tests.harness import Server, checked, free_port, until

COLUMNS, LEAVES, KEY = 20, 300, "benchmark"
PACKAGES = ("mlserver", "mlserver-sklearn", "onnxruntime", "skl2onnx", "scikit-learn", "uvloop", "httptools")
NAMES = [f"x{column}" for column in range(COLUMNS)]
HEADERS = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}


def table(rows: int, seed: int = 0) -> pl.DataFrame:
    """Every column matters, so that the tree tests them all."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, COLUMNS)).round(6)
    return pl.DataFrame(x, NAMES).with_columns(y=(x.sum(axis=1) + rng.normal(size=rows) > 0).astype(int))


@contextmanager
def peer(python: Path, name: str, folder: Path, ready: str, ports: int) -> Iterator[str]:
    numbers, log = [str(free_port()) for _ in range(ports)], folder / f"{name}.log"
    url, script = f"http://127.0.0.1:{numbers[0]}", peers.HERE / "servers.py"

    def answers() -> bool:
        assert process.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(url + ready, trust_env=False).is_success
        return False

    with (
        log.open("w") as output,
        subprocess.Popen(
            [python, script, name, folder, *numbers], cwd=folder, stdout=output, stderr=output
        ) as process,
    ):
        try:
            until(answers, every=0.3)
            yield url
        finally:
            process.kill()


def rate(url: str, request: object, folder: Path, duration: int) -> float:
    """Requests a second over 16 connections: the better of two runs, all of whose replies are successes."""
    body, script = folder / "body.json", folder / "post.lua"
    body.write_text(json.dumps(request))
    script.write_text(f'wrk.method = "POST"\nwrk.body = io.open([[{body}]]):read("*a")\n')
    checked(httpx.post(url, content=body.read_bytes(), headers=HEADERS, trust_env=False, timeout=60))
    command = ["wrk", "-t1", "-c16", f"-d{duration}s", "--timeout=30s", f"-s{script}", url]
    command += [f"-H{name}: {value}" for name, value in HEADERS.items()]
    reports = [subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in range(2)]
    assert not re.search("Non-2xx|Socket errors", "".join(reports)), reports
    return max(map(float, re.findall(r"Requests/sec:\s*([\d.]+)", "".join(reports))))


def online(server: Server, python: Path, folder: Path, duration: int) -> None:
    rows = table(1000, seed=1).drop("y")
    tensor = {"name": "x", "shape": rows.shape, "datatype": "FP64", "data": rows.to_numpy().ravel().tolist()}
    results = []

    def compare(work: str, request: object, route: str, name: str, url: str, target: int) -> None:
        ours, theirs = (rate(each, request, folder, duration) for each in (server.url + route, url))
        results.append((work, ours, name, theirs, ours / theirs, target))

    with peer(python, "onnx", folder, "/openapi.json", ports=1) as url:
        for work, count, target in (("1 row", 1, 2), ("1,000 rows", 1000, 5)):
            request = {"rows": rows.head(count).to_dicts()}
            compare(
                work, request, "/v1/models/live/predict", "FastAPI, onnxruntime", f"{url}/predict", target
            )
    with peer(python, "mlserver", folder, "/v2/models/tree/ready", ports=3) as url:
        theirs = f"{url}/v2/models/tree/infer"
        compare("1,000 rows, V2", {"inputs": [tensor]}, "/v2/models/live/infer", "MLServer", theirs, 2)
    print_table("Requests a second", ["Request", "Prunery", "Peer", "Peer's", "Ratio", "At least"], results)


def batch(server: Server, folder: Path, rows: int) -> None:
    """From the first byte sent to the last byte saved."""
    source, scored = folder / "rows.csv", folder / "scored"
    table(rows, seed=2).drop("y").write_csv(source)
    reading, results = seconds(lambda: pl.read_csv(source)), []
    for accept, read in (("text/csv", pl.read_csv), ("application/vnd.apache.parquet", pl.read_parquet)):
        command = ["curl", "-sSf", "--noproxy", "*", "-X", "POST", "-T", source, "-o", scored]
        command += ["-H", f"Accept: {accept}", "-H", f"Authorization: Bearer {KEY}"]
        command.append(f"{server.url}/v1/models/live/predict")
        ours = seconds(lambda command=command: subprocess.run(command, check=True))
        assert len(read(scored)) == rows
        results.append((accept, ours, reading, ours / reading, 3))
    title = f"Scoring a CSV file of {rows:,} rows, {source.stat().st_size / MB:.0f} MB"
    print_table(title, ["Reply", "Seconds", "polars.read_csv", "Ratio", "At most"], results)


def run(duration: int = 5, batch_rows: int = 1_000_000) -> None:
    python, training = peers.python_with("serving", PACKAGES), table(20_000)
    with scratch() as folder, service(api_keys=KEY) as server:
        np.savez(
            folder / "table.npz", x=training[NAMES].to_numpy(), y=training["y"].to_numpy(), leaves=LEAVES
        )
        model = server.api.train(training, "y", folds=0)
        pinned = {"model_id": model["id"], "subtree": f"leaves:{LEAVES}"}
        checked(server.api.put("/v1/aliases/live", json=pinned))
        assert all(
            feature["importance"] for feature in checked(server.api.get("/v1/models/live"))["features"]
        )
        online(server, python, folder, duration)
        batch(server, folder, batch_rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=int, default=5, help="of each run of wrk")
    run(parser.parse_args().seconds)
