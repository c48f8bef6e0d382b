"""The parameters by which routes name a tree."""

from typing import Annotated

from fastapi import Depends, Path, Query

from service.endpoints import Caller
from service.models.pointers import locate
from service.models.served import Served, serve

ModelName = Annotated[str, Path(description="A model's id, or an alias.")]
Subtree = Annotated[
    str | None,
    Query(
        description="`full`, a variant's name, `step:3`, `alpha:0.01` or `leaves:8`. "
        "Without it, the chosen tree or the alias's."
    ),
]


def _served(model: ModelName, rights: Caller, subtree: Subtree = None) -> Served:
    return serve(locate(model), subtree, rights)


ServedTree = Annotated[Served, Depends(_served)]
