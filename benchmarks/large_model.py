"""The API with a model of 100,000 leaves: how each call's time grows, and how long it holds others up.

python -m benchmarks.large_model
"""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from json import dumps

from benchmarks.harness import MB, print_table, scratch, service
from benchmarks.serving import NAMES, table
from tests.harness import PATIENCE, Server, checked

EXPORTS = ("text", "rules", "sql", "dot", "svg")


def calls(server: Server, leaves: int) -> Iterator[tuple[str, str, object]]:
    """The name, URL and body of each call, on a new model with a leaf for each row."""
    rows = table(leaves).with_columns(y=table(leaves)[NAMES].sum_horizontal())
    options = {"folds": 0, "min_samples_leaf": 1, "pruning": [{"method": "ccp_alpha", "alpha": 0}]}
    job = server.api.submit(rows, "y", wait=PATIENCE, **options)
    url, dataset = f"{server.url}/v1/models/{job['model_id']}", {"dataset_id": job["params"]["dataset_id"]}
    yield "first prediction", f"{url}/predict", {"rows": rows.head(1).to_dicts()}
    yield "summary", url, None
    yield "path", f"{url}/path", None
    yield "path, 500 steps", f"{url}/path?max_steps=500", None
    yield "tree", f"{url}/tree", None
    yield "step:100", f"{url}/tree?subtree=step:100&max_depth=0", None
    yield "leaves:8", f"{url}/tree?subtree=leaves:8", None
    yield "leaves:1000", f"{url}/tree?subtree=leaves:1000", None
    yield "leaves: half of them", f"{url}/tree?subtree=leaves:{leaves // 2}&max_depth=0", None
    yield "evaluate", f"{url}/evaluate", dataset
    yield "evaluate the path", f"{url}/evaluate", dataset | {"path": True}
    yield "explain 1,000 rows", f"{url}/predict?explain=true", {"rows": rows.head(1000).to_dicts()}
    yield "predict every row", f"{url}/predict", {"rows": rows.to_dicts()}
    yield "rules", f"{url}/rules", None
    for name in EXPORTS:
        yield f"export {name}", f"{url}/export?format={name}", None


def measure(server: Server, url: str, body: object) -> tuple[float, float, float]:
    """The call's seconds and megabytes, and the milliseconds of the slowest prediction made meanwhile."""
    predict, slowest = partial(server.api.predict, "small", table(1).to_dicts()), 0.0
    with scratch() as folder:
        (folder / "body").write_text(dumps(body))
        command = [
            "curl",
            "-sSf",
            "--noproxy",
            "*",
            "-o",
            "reply",
            "-w",
            "%{time_total} %{size_download}",
            url,
        ]
        command += ["--data-binary", "@body"] if body else []
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as curl:
            while curl.poll() is None:
                start = time.perf_counter()
                predict()
                slowest = max(slowest, time.perf_counter() - start)
                time.sleep(0.005)
            assert curl.returncode == 0, url
            taken, size = map(float, curl.communicate()[0].split())
    return taken, size / MB, slowest * 1000


def run(leaves: int = 100_000) -> None:
    with service() as server:
        checked(
            server.api.put("/v1/aliases/small", json={"model_id": server.api.train(table(1000), "y")["id"]})
        )
        tenth, whole = (
            {name: measure(server, url, body) for name, url, body in calls(server, size)}
            for size in (leaves // 10, leaves)
        )
    print_table(
        f"A model of {leaves:,} leaves",
        [
            "Call",
            "Seconds",
            "Reply, MB",
            "Slowest prediction meanwhile, ms",
            "Time over that at a tenth the size",
        ],
        [(name, *figures, figures[0] / tenth[name][0]) for name, figures in whole.items()],
    )


if __name__ == "__main__":
    run()
