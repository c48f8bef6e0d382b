"""Whether a target is to be classified or estimated."""

from service.reading.column import Column
from service.reading.errors import quote
from service.settings import settings
from service.training.errors import AmbiguousTask, InvalidTarget, NeedsClasses, TooManyClasses
from service.training.request import JobRequest, Task

MIGHT_BE_CODES = range(3, 21)
"""This many distinct whole numbers are as likely to be classes as amounts."""


def _default_task(target: Column, request: JobRequest) -> Task:
    if target.type == "categorical" or target.distinct == 2 or request.algorithm != "cart":
        return "classification"
    if target.whole and target.distinct in MIGHT_BE_CODES:
        raise AmbiguousTask(
            f"task: {quote(target.name)} has {target.distinct} distinct whole numbers, which may be classes "
            'or amounts. Set `task` to "classification" or "regression".'
        )
    return "regression"


def _check_regression(target: Column, request: JobRequest) -> None:
    if target.type != "numeric":
        raise InvalidTarget(
            f"task: regression needs numbers, and {quote(target.name)} is categorical. "
            "Use classification, or upload the file again with numeric= for that column."
        )
    for field in ("class_weight", "costs"):
        if getattr(request, field) is not None:
            raise NeedsClasses(f"{field}: a regression has no classes. Leave it out, or set `task`.")


def choose_task(target: Column, request: JobRequest) -> Task:
    if target.type == "datetime":
        raise InvalidTarget(
            f"target: {quote(target.name)} holds dates. Predict a number of days instead, "
            "or upload the file again with categorical= for that column."
        )
    task = request.task or _default_task(target, request)
    if task == "regression":
        _check_regression(target, request)
    elif target.distinct > settings.max_classes:
        raise TooManyClasses(
            f"target: {quote(target.name)} has {target.distinct:,} classes; the limit is "
            f"{settings.max_classes:,} (PRUNERY_MAX_CLASSES). Amounts need regression, with `cart`."
        )
    return task
