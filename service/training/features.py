"""Which columns a job may test."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from service.reading.column import Column
from service.reading.errors import listed, quote
from service.settings import settings
from service.training.errors import ConflictingColumns, NoFeatures, TooManyLevels, UnknownColumn
from service.training.request import JobRequest

Columns = Mapping[str, Column]


def require_columns(columns: Columns, field: str, names: Iterable[str]) -> None:
    if absent := [name for name in names if name not in columns]:
        short = {name[:60].lower(): name for name in columns}
        near = get_close_matches(absent[0][:60].lower(), short, 1, cutoff=0.7)
        hint = f"Did you mean {quote(short[near[0]])}?" if near else f"It has {listed(list(columns))}."
        raise UnknownColumn(f"{field}: the dataset has no column {listed(absent)}. {hint}")


def check_roles(columns: Columns, request: JobRequest) -> None:
    """Every named column exists, and has one job only."""
    named = {field: [name] for field, name in request.roles.items()} | {"features": request.features or []}
    fields: dict[str, str] = {}
    for field, names in named.items():
        require_columns(columns, field, names)
        for name in names:
            if (other := fields.setdefault(name, field)) != field:
                raise ConflictingColumns(f"{field}: {quote(name)} is already the {other}. Name it only once.")
    require_columns(columns, "exclude", request.exclude or ())


def candidates(columns: Columns, request: JobRequest) -> list[Column]:
    """The columns that have no other job and are not excluded."""
    taken = {*request.roles.values(), *(request.exclude or ())}
    return [column for column in columns.values() if column.name not in taken]


def choose_features(columns: Columns, request: JobRequest) -> list[str]:
    """In the request's order, or else the file's. A tie between splits goes to the earlier one."""
    free = {column.name: column for column in candidates(columns, request)}
    if request.features is None:
        names = [name for name, column in free.items() if not column.identifier]
    else:
        names = [name for name in dict.fromkeys(request.features) if name in free]
    if not names:
        raise NoFeatures(
            "features: no column is left to predict from. Row identifiers count only if named here."
        )
    for column in map(free.__getitem__, names):
        if column.type == "categorical" and column.distinct > settings.max_levels:
            raise TooManyLevels(
                f"features: {quote(column.name)} has {column.distinct:,} levels; the limit is "
                f"{settings.max_levels:,} (PRUNERY_MAX_LEVELS). Name it in `exclude`."
            )
    return names
