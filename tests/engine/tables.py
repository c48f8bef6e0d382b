"""Problems for the engine's tests: seeded random ones, and the small public tables."""

from pathlib import Path

import numpy as np
import polars as pl

from engine import Options, Problem, Sample, train

DATA = Path(__file__).parents[1] / "data"


def problem(x, y, classes=0, levels=None, weight=None, **rest):
    x = np.array(x, np.float64, ndmin=2)
    levels = np.zeros(len(x), np.int32) if levels is None else np.array(levels, np.int32)
    weight = None if weight is None else np.array(weight, np.float64)
    return Problem(Sample(x, np.array(y, np.float64), weight), levels, classes=classes, **rest)


def fit(problem, threads=1, **options):
    return train(problem, Options(**options), threads=threads)


def grown(problem, **options):
    """With no minimum that the test does not ask for."""
    options.setdefault("min_samples_leaf", None if problem.classes else 1)
    return fit(problem, folds=0, pruning=[], **options)


def variant(problem, method, **options):
    return fit(problem, **{"folds": 0, "pruning": [method]} | options).variants[0]


def subset(problem, rows):
    x, y, weight = problem.sample
    sample = Sample(np.ascontiguousarray(x[:, rows]), y[rows], None if weight is None else weight[rows])
    return problem._replace(sample=sample, fold=None)


def random_problem(seed, classes, rows=90, missing=0.15, weighted=False):
    """Columns that are continuous, tied, few-valued, categorical, and a copy; all but one with gaps."""
    rng = np.random.default_rng(seed)
    x = np.array(
        [
            rng.normal(size=rows),
            rng.integers(0, 60, rows),
            rng.integers(0, 4, rows),
            rng.integers(0, 5, rows),
            rng.integers(0, 3, rows),
        ]
    )
    signal = x[0] + x[1] / 30 + np.sin(3 * x[3]) + rng.normal(size=rows)
    y = (
        np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
        if classes
        else signal.round(1)
    )
    x[1:][rng.random(x[1:].shape) < missing] = np.nan
    weight = rng.choice([0.3, 1.0, 2.5], rows) if weighted else None
    return problem([*x, x[1]], y, classes, [0, 0, 0, 5, 3, 0], weight)


def public(name, target):
    """The problem, and the names of its columns."""
    frame = pl.read_csv(DATA / f"{name}.csv", null_values=["?", "NA"], infer_schema_length=None)
    names = [column for column in frame.columns if column != target]

    def encode(series):
        if series.dtype.is_numeric():
            return series.cast(pl.Float64).to_numpy(), 0
        codes = series.cast(pl.String).rank("dense").cast(pl.Float64) - 1
        return codes.to_numpy(), int(codes.max()) + 1

    x, levels = zip(*(encode(frame[column]) for column in names), strict=True)
    y, classes = encode(frame[target])
    return problem(x, y, classes, levels), names
