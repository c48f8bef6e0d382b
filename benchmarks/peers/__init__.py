"""Runs the tools that Prunery is compared with. They get the table typed, and reading it is not timed."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from benchmarks.harness import scratch
from benchmarks.workloads import Workload

HERE = Path(__file__).parent
ENVIRONMENTS = Path.home() / ".cache/prunery-benchmarks"
WEKA = "/usr/share/java/weka.jar"


def python_with(name: str, packages: Sequence[str]) -> Path:
    """The interpreter of a virtual environment that holds the packages. The first call installs them."""
    python, done = ENVIRONMENTS / name / "bin/python", ENVIRONMENTS / name / "installed"
    if not done.exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENTS / name], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
        done.touch()
    return python


def _output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


@contextmanager
def _cells(work: Workload) -> Iterator[Path]:
    """The weights come first, and the target last."""
    names = sorted(work.table.columns, key=lambda name: (name == work.target) - (name == work.weight))
    with scratch() as folder, (folder / "cells").open("wb") as cells, (folder / "kinds").open("w") as kinds:
        for column in work.table.select(names):
            levels = column.dtype in (pl.String, pl.Boolean)
            numbers = column.rank("dense") - 1 if levels else column.to_physical()
            cells.write(numbers.cast(pl.Float64).to_numpy().tobytes())
            print(int(levels or (column.name == work.target and work.classify)), file=kinds, flush=True)
        cells.flush()
        yield folder


def rpart_seconds(work: Workload) -> float:
    with _cells(work) as folder:
        return float(
            _output(
                "Rscript", HERE / "rpart.R", "time", folder, work.task, *["weighted"][: bool(work.weight)]
            )
        )


def rpart_scores(work: Workload) -> list[float]:
    with _cells(work) as folder:
        return list(map(float, _output("Rscript", HERE / "rpart.R", "score", folder, work.task).split()))


def python_seconds(peer: str, work: Workload) -> float:
    python = python_with("training", ["scikit-learn", "scikit-learn-intelex", "xgboost-cpu", "ydf"])
    with _cells(work) as folder:
        return float(_output(python, HERE / "trees.py", peer, folder, work.task).split()[-1])


def j48_seconds(work: Workload) -> float:
    """The build time that J48 itself reports, for numeric columns."""
    classes = ",".join(work.table[work.target].unique().sort())
    kinds = (f"{{{classes}}}" if name == work.target else "numeric" for name in work.table.columns)
    header = "".join(
        f"@attribute {name} {kind}\n" for name, kind in zip(work.table.columns, kinds, strict=True)
    )
    with scratch() as folder:
        (folder / "t.arff").write_text(
            f"@relation t\n{header}@data\n{work.table.write_csv(include_header=False)}"
        )
        report = _output(
            "java", "-Xmx8g", "-cp", WEKA, "weka.classifiers.trees.J48", "-no-cv", "-t", folder / "t.arff"
        )
    return float(re.findall(r"build model: ([\d.]+)", report)[0])
