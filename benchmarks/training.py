"""Jobs, from submit to succeeded over HTTP, beside rpart, J48 and the Python trees.

    python -m benchmarks.training [PART ...] [--data FOLDER]

It needs R with rpart, and Weka. FOLDER holds letter.csv and diabetes.csv from the UCI repository.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import engine
from benchmarks import peers
from benchmarks.harness import MB, peak_memory, print_table, seconds, service
from benchmarks.workloads import Workload, continuous, in_folder, shapes
from engine.path import cut_alphas, path_of
from tests.harness import Server

MINIMUMS = {"min_samples_split": 20, "min_samples_leaf": 7}
PATH = {**MINIMUMS, "pruning": ["ccp_1se"]}
ONE_TREE = {**MINIMUMS, "folds": 0, "pruning": [{"method": "ccp_alpha", "alpha": 0}]}
TASKS = {"two classes": 2, "regression": 0}

Line = tuple[str, str, float, float]


def job_seconds(
    server: Server, work: Workload, repeats: int = 3, dataset: dict | None = None, **options: object
) -> float:
    dataset = dataset or work.upload(server.api)
    options |= {"task": work.task, "weight_column": work.weight, "max_depth": work.max_depth}

    def train() -> None:
        job = server.api.submit(dataset, work.target, wait=60, **options)
        while job["status"] in ("queued", "running"):
            job = server.api.job(job, wait=60)
        assert job["status"] == "succeeded", job

    return seconds(train, repeats)


def headline(server: Server, folder: Path | None) -> Iterator[Line]:
    for name, classes in TASKS.items():
        work = continuous(100_000, classes)
        rpart = peers.rpart_seconds(work)
        yield (
            f"Tree, path and 10 folds, 100,000 x 20, {name}",
            "rpart",
            rpart,
            job_seconds(server, work, **PATH),
        )
        yield f"The default job, 100,000 x 20, {name}", "rpart's one path", rpart, job_seconds(server, work)


def million(server: Server, folder: Path | None) -> Iterator[Line]:
    for name, classes in TASKS.items():
        work = continuous(1_000_000, classes)
        ours = job_seconds(server, work, 2, **PATH)
        yield f"Tree, path and 10 folds, 1,000,000 x 20, {name}", "rpart", peers.rpart_seconds(work), ours


def other_shapes(server: Server, folder: Path | None) -> Iterator[Line]:
    for name, make in shapes(folder):
        work = make()
        yield name, "rpart", peers.rpart_seconds(work), job_seconds(server, work, **PATH)


def one_tree(server: Server, folder: Path | None) -> Iterator[Line]:
    for rows in (100_000, 1_000_000):
        for name, classes in TASKS.items():
            work, title = continuous(rows, classes), f"One tree, {rows:,} x 20, {name}"
            ours = job_seconds(server, work, **ONE_TREE)
            for peer in ("xgboost", "onedal", "ydf", "scikit_learn"):
                yield title, peer, peers.python_seconds(peer, work), ours


def _growth_and_path() -> tuple[float, float]:
    """In the engine, since a job always does both."""
    *x, y = continuous(100_000, 0).table.to_numpy().T
    problem = engine.Problem(engine.Sample(np.array(x), y.copy()), np.zeros(len(x), np.int32))
    grow = partial(engine.train, problem, engine.Options(min_samples_leaf=1, folds=0, pruning=[]))
    tree = grow().full
    assert tree.leaves == len(y)
    path = seconds(lambda: path_of(tree.splits, tree.risk, cut_alphas(tree.splits, tree.risk)))
    return seconds(grow) - path, path


def others(server: Server, folder: Path | None) -> Iterator[Line]:
    work = continuous(100_000)
    ours = job_seconds(server, work, algorithm="c4.5", folds=0, pruning=["ebp"])
    yield "One c4.5 tree with ebp, 100,000 x 20", "J48", peers.j48_seconds(work), ours
    greedy, ahead = (job_seconds(server, work, lookahead=on, **ONE_TREE) for on in (False, True))
    yield "One tree with lookahead, 100,000 x 20", "ours, greedy", greedy, ahead
    yield "The path of a tree of 100,000 leaves", "ours, growing it", *_growth_and_path()
    if folder:
        work = in_folder(folder, "diabetes", "classification", "class")
        search = peers.python_seconds("grid_search", work)
        yield "The default job on diabetes, 768 rows", "grid search", search, job_seconds(server, work, 5)


def scale() -> None:
    """Each size gets a fresh worker, so that its peak is its own."""
    lines = []
    for rows, classes in ((1_000_000, 0), (1_000_000, 2), (10_000_000, 2)):
        with service() as server:
            work = continuous(rows, classes)
            dataset, work = work.upload(server.api), work._replace(table=None)
            job_seconds(server, continuous(100), 1)
            with peak_memory(server.worker_family()) as peak:
                time = job_seconds(server, work, 1, dataset)
            lines.append((rows, work.task, time, peak.bytes / MB, peak.bytes / (rows * 20 * 8)))
    print_table(
        "The default job on 20 columns", ["Rows", "Task", "Seconds", "Worker's MB", "Times the table"], lines
    )


PARTS = {part.__name__: part for part in (headline, million, other_shapes, one_tree, others)}


def run(parts: list[str], folder: Path | None) -> None:
    with service() as server:
        job_seconds(server, continuous(100), 1)
        for part in filter(PARTS.__contains__, parts):
            lines = [(*line, line[2] / line[3]) for line in PARTS[part](server, folder)]
            if part == "other_shapes":
                mean = geometric_mean(line[4] for line in lines if line[2] > 0.5)
                lines.append(("Geometric mean, where rpart needs over 0.5 s", "rpart", None, None, mean))
            print_table(
                part.replace("_", " ").capitalize(), ["Work", "Peer", "Peer, s", "Ours, s", "Ratio"], lines
            )
    if "scale" in parts:
        scale()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}, scale; by default all")
    parser.add_argument("--data", type=Path)
    arguments = parser.parse_args()
    run(arguments.parts or [*PARTS, "scale"], arguments.data)
