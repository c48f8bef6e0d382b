"""What a model's user should know about how it was trained."""

from collections.abc import Iterator, Sequence

import numpy as np

import engine
from service.reading.column import Column
from service.reading.errors import listed, quote
from service.schemas import Notice
from service.training.classes import class_text
from service.training.features import Columns, candidates
from service.training.leaks import find_leaks
from service.training.outcomes import Outcomes
from service.training.request import JobRequest

ROOT_ONLY = "root_only"


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def about_labelled(field: str, target: Column, unlabelled: int, unknown: int = 0) -> Iterator[Notice]:
    name = quote(target.name)
    if unlabelled:
        yield Notice(code="missing_target", message=f"{field}: left out {_rows(unlabelled)} with no {name}.")
    if unknown:
        message = f"{field}: found {_rows(unknown)} whose {name} is a class that training never saw."
        yield Notice(code="unseen_class", message=message)


def about_columns(columns: Columns, request: JobRequest) -> Iterator[Notice]:
    free = candidates(columns, request)
    identifiers = [column.name for column in free if column.identifier]
    if identifiers and request.features == [column.name for column in free if not column.identifier]:
        message = f"Left out as row identifiers: {listed(identifiers)}. To use one, name it in `features`."
        yield Notice(code="identifier", message=message)


def about_outcomes(outcomes: Outcomes) -> Iterator[Notice]:
    yield from about_labelled("target", outcomes.target, outcomes.target.missing)
    if weightless := len(outcomes.kept) - len(outcomes.y) - outcomes.target.missing:
        yield Notice(code="zero_weight", message=f"weight_column: left out {_rows(weightless)} of weight 0.")
    counts = np.bincount(outcomes.y.astype(np.intp)) if outcomes.classes else ()
    if lone := [class_text(label) for label, rows in zip(outcomes.classes, counts, strict=True) if rows == 1]:
        yield Notice(
            code="rare_class",
            message=f"Classes with only one row: {listed(lone)}. "
            "A class cannot be both learnt and tested from one row. Check its spelling, or merge it.",
        )
    if outcomes.class_weight is not None:
        yield Notice(
            code="weighted_probabilities",
            message="`class_weight` changes the probabilities: they are no longer the rates in the data, "
            "which `counts` still shows. To change the decisions alone, use `costs`.",
        )


def about_validation(same_file: bool) -> Iterator[Notice]:
    if same_file:
        yield Notice(
            code="validation_is_training",
            message="validation_dataset_id: these are the training rows, so the variants that prune on them "
            "stay too large and their `cv_loss` is too low. Use other rows, or `validation_fraction`.",
        )


def _why_only_the_root(request: JobRequest, problem: engine.Problem, model: engine.Model) -> str:
    y = problem.sample.y
    if y.min() == y.max():
        return f"{quote(request.target)} has the same value in every row. Add rows with other values."
    if model.full.leaves == 1:
        return (
            "no split was made. Either the features do not tell the rows apart, or `max_depth`, `min_gain`, "
            "`min_samples_split`, `min_samples_leaf` or `min_leaf_fraction` forbids it. "
            "Relax those, or add data."
        )
    if request.max_leaves == 1:
        return "`max_leaves` is 1. Raise it."
    if request.costs is not None and request.risk == "misclassification":
        return (
            "under these `costs` no split reliably changes the cheapest decision. Check them or, to keep "
            "splits that change only the probabilities, set `risk` to `gini`."
        )
    if request.risk == "misclassification":
        return (
            "the `misclassification` risk keeps a split only if it changes a predicted class for the better, "
            "and none reliably does. To keep splits that change the probabilities, set `risk` to `gini`; "
            "if some errors matter more than others, say so with `costs`."
        )
    if request.choose != "auto" or not request.folds:
        return f"the variant {quote(model.chosen.subtree)} prunes every split. Choose another subtree."
    return (
        "no split was shown to predict better than none. Add rows or more telling features, "
        "or look at a larger tree, such as `subtree=leaves:4`."
    )


def about_model(
    request: JobRequest, features: Sequence[Column], problem: engine.Problem, model: engine.Model
) -> Iterator[Notice]:
    for column in find_leaks(problem, model.full):
        yield Notice(
            code="likely_leak",
            message=f"{quote(features[column].name)} alone predicts {quote(request.target)} almost "
            "perfectly, which is often a leak. If it is not known in time for a prediction, `exclude` it.",
        )
    if model.chosen.leaves == 1:
        why = _why_only_the_root(request, problem, model)
        yield Notice(code=ROOT_ONLY, message=f"The chosen tree is only the root, because {why}")
