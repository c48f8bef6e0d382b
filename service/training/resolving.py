"""At submit: fill in every default, or refuse a request that cannot work."""

from sqlalchemy.orm import Session

from service.datasets.loading import describe, get_dataset, load_columns, load_values
from service.reading.errors import quote
from service.training.errors import InvalidWeights
from service.training.features import Columns, check_roles, choose_features, require_columns
from service.training.outcomes import read_outcomes
from service.training.request import JobRequest
from service.training.task import choose_task


def _check_weight_column(columns: Columns, name: str | None) -> None:
    if name is not None and name in columns and columns[name].type != "numeric":
        raise InvalidWeights(f"weight_column: {quote(name)} is {columns[name].type}. Name a numeric column.")


def resolve(session: Session, request: JobRequest) -> JobRequest:
    """The job's `params`. It reads the target, weight and fold columns, but no feature."""
    dataset = get_dataset(session, request.dataset_id)
    columns = describe(dataset)
    check_roles(columns, request)
    _check_weight_column(columns, request.weight_column)
    task, features = choose_task(columns[request.target], request), choose_features(columns, request)
    if request.validation_dataset_id is not None:
        validation = describe(get_dataset(session, request.validation_dataset_id))
        require_columns(validation, "validation_dataset_id", [request.target, *features])
        _check_weight_column(validation, request.weight_column)
    request = request.model_copy(update={"task": task, "features": features})
    [target] = load_columns(dataset, [request.target])
    outcomes = read_outcomes(request, target, load_values(dataset, list(request.roles.values())))
    if outcomes.fold is not None:
        request = request.model_copy(update={"folds": int(outcomes.fold.max()) + 1})
    return request.resolve(
        classes=len(outcomes.classes), rows=len(outcomes.y), costs=outcomes.costs is not None
    )
