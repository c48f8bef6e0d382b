"""A job's options: their defaults, and the combinations that are refused."""

import functools
import operator
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field

from engine.errors import Refusal
from engine.fit import FULL, SET_ASIDE
from engine.growth_options import Count, GrowthOptions
from engine.objective import Risk
from engine.pruning import METHODS
from engine.pruning.method import Method

AUTO = "auto"
MOST_VARIANTS = 100


def _by_name(variant: Any) -> Any:
    return {"method": variant} if isinstance(variant, str) else variant


if TYPE_CHECKING:
    AnyMethod = Method
else:
    _Method = Annotated[functools.reduce(operator.or_, METHODS), Field(discriminator="method")]
    _Name = Literal[tuple(method.model_fields["method"].default for method in METHODS)]
    AnyMethod = Annotated[_Method, BeforeValidator(_by_name, json_schema_input_type=_Name | _Method)]


class Options(GrowthOptions):
    max_leaves: Count | None = None
    """The most leaves that the chosen tree may have. By default there is no limit."""
    risk: Risk | None = None
    """R(t) of the path. By default `gini`, `misclassification` with costs, or `squared_error`."""
    folds: Annotated[int, Field(ge=0, le=2**31 - 1)] = 10
    """The folds of cross-validation: by default 10, and at most the rows. 0 skips it."""
    validation_fraction: Annotated[float, Field(gt=0, lt=1)] = 1 / 3
    """The share of the rows set aside by the methods that prune on validation rows. By default a third."""
    pruning: Annotated[list[AnyMethod], Field(max_length=MOST_VARIANTS)] | None = None
    """The variants to compare. By default every method that suits the job and has no required parameter."""
    choose: str = AUTO
    """The name of the variant to serve, or `full`. By default `auto`, which balances loss and size."""

    def resolve(self, *, classes: int, rows: int, costs: bool) -> Self:
        """A copy with every default filled in. `classes` is 0 for regression."""
        if self.folds == 1:
            raise Refusal("folds: one fold leaves nothing to train on. Use 2 or more, or 0 for none.")
        if costs and not classes:
            raise Refusal("costs: they are for classification, and this job is a regression.")
        folds = min(self.folds, rows) if rows > 1 else 0
        filled = {
            "criterion": self._criterion(classes),
            "risk": self._risk(classes, costs),
            "min_samples_leaf": self.min_samples_leaf or self._leaf_rows(classes, rows),
            "level_penalty": self.algorithm == "cart" and self.level_penalty is not False,
            "folds": folds,
            "pruning": self._variants(classes, costs, folds),
        }
        return self.model_copy(update=filled)

    def _leaf_rows(self, classes: int, rows: int) -> int:
        """The mean of one row is as wild as that row, whereas a class share cannot leave 0 to 1."""
        if classes:
            return 2 if self.algorithm == "c4.5" else 1
        return 1 if rows < 100 else 2 if rows < 20_000 else 5

    def _criterion(self, classes: int) -> str:
        if self.algorithm != "cart" and not classes:
            raise Refusal(f"algorithm: {self.algorithm} only classifies. Use cart for regression.")
        for option in ("lookahead", "level_penalty"):
            if self.algorithm != "cart" and getattr(self, option):
                raise Refusal(f"{option}: it is for cart, not {self.algorithm}.")
        usable = (
            ["squared_error"]
            if not classes
            else ["gini", "entropy"]
            if self.algorithm == "cart"
            else ["entropy"]
        )
        return _one_of("criterion", self.criterion, usable)

    def _risk(self, classes: int, costs: bool) -> str:
        usable = (
            ["misclassification", "gini", "entropy"] if costs else ["gini", "entropy", "misclassification"]
        )
        return _one_of("risk", self.risk, usable if classes else ["squared_error"])

    def _variants(self, classes: int, costs: bool, folds: int) -> list[Method]:
        methods = self.pruning
        if methods is None:
            plain = (method.model_validate({}) for method in METHODS if not _has_required(method))
            methods = [method for method in plain if not _objection(method, classes, costs, folds)]
        methods = [method.model_copy(update={"name": method.name or method.method}) for method in methods]
        names = [method.name for method in methods]
        for method in methods:
            if objection := _objection(method, classes, costs, folds):
                raise Refusal(f"pruning: {method.method} {objection}")
            if method.name in (FULL, AUTO, SET_ASIDE):
                raise Refusal(f"pruning: the name {method.name} is reserved. Give the variant another.")
            if names.count(method.name) > 1:
                raise Refusal(f"pruning: two variants are named {method.name}. Give each its own name.")
        if self.choose not in (AUTO, FULL, *names):
            usable = ", ".join(map(str, (AUTO, FULL, *names)))
            raise Refusal(f"choose: the job has no variant of that name. Use one of: {usable}.")
        return methods


def _one_of(field: str, given: str | None, usable: list[str]) -> str:
    if given is not None and given not in usable:
        raise Refusal(f"{field}: {given} does not suit this task and algorithm. Use {' or '.join(usable)}.")
    return given or usable[0]


def _has_required(method: type[Method]) -> bool:
    return any(field.is_required() for field in method.model_fields.values())


def _objection(method: Method, classes: int, costs: bool, folds: int) -> str | None:
    if method.counts_errors and not classes:
        return "is defined on error counts, so it cannot prune a regression tree."
    if method.counts_errors and costs:
        return "is defined on error counts, so it cannot be used with costs."
    if method.tuned and not folds:
        return "is tuned by cross-validation. Set folds to 2 or more."
    return None
