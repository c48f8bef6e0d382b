"""What `auto` serves, given only the target, beside rpart pruned at its cross-validated minimum.

    python -m benchmarks.accuracy [tuning|held-out]

Both get the same five folds of each table in tables.txt: row i is in fold i mod 5. It needs R with rpart.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import peers
from benchmarks.harness import print_table, service
from benchmarks.workloads import Workload, public
from tests.harness import Api, checked

HALVES = ("tuning", "held-out")


def scores(api: Api, work: Workload) -> np.ndarray:
    """The error rate, the Brier score or squared error, and the leaves."""
    total, fold = np.zeros(3), pl.int_range(pl.len()) % 5
    for held in range(5):
        training, test = (
            work._replace(table=work.table.filter(rows)).upload(api) for rows in (fold != held, fold == held)
        )
        model = api.train(training, work.target, task=work.task)
        reply = checked(api.post(f"/v1/models/{model['id']}/evaluate", json={"dataset_id": test["id"]}))
        result, share = reply["results"][0], test["rows"] / work.table.height
        losses = (result["error"], result["brier"]) if work.classify else (np.nan, result["mse"])
        total += [share * losses[0], share * losses[1], result["leaves"] / 5]
    return total


def run(half: str) -> None:
    listed = [
        line.split()
        for line in Path(__file__).with_name("tables.txt").read_text().splitlines()
        if line[0] != "#"
    ]
    ratios: dict[str, dict[str, np.ndarray]] = {}
    with service() as server:
        for line in listed[HALVES.index(half) :: 2]:
            work = public(*line)
            ratios.setdefault(work.task, {})[line[1]] = scores(server.api, work) / peers.rpart_scores(work)
    for task, by_table in ratios.items():
        by_table["Geometric mean"] = np.exp(np.log(list(by_table.values())).mean(axis=0))
        header = ["Error", "Brier", "Leaves"] if task == "classification" else ["MSE", "Leaves"]
        lines = ([name, *ratio[-len(header) :].tolist()] for name, ratio in by_table.items())
        print_table(f"{task.capitalize()}, {half} tables, as a share of rpart's", ["Table", *header], lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", nargs="?", choices=HALVES, default="held-out")
    run(parser.parse_args().half)
