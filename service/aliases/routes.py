from typing import Annotated, TypeVar

from fastapi import APIRouter, Header, Response

from service.access import Rights
from service.aliases import operations
from service.aliases.schemas import Alias, AliasList, AliasRequest, AliasWithHistory, RollbackRequest
from service.endpoints import allow
from service.pagination import PagingQuery

Tagged = TypeVar("Tagged", bound=Alias)
IfMatch = Annotated[
    str | None, Header(alias="If-Match", description="Go ahead only if the alias is at this version.")
]

router = APIRouter(prefix="/v1/aliases", tags=["aliases"])


def _tagged(alias: Tagged, response: Response) -> Tagged:
    response.headers["ETag"] = f'"{alias.version}"'
    return alias


@router.get("")
@allow(Rights.READ)
def list_aliases(paging: PagingQuery, model_id: str | None = None) -> AliasList:
    return operations.list_aliases(paging, model_id)


@router.get("/{name}")
@allow(Rights.READ)
def get_alias(name: str, response: Response) -> AliasWithHistory:
    return _tagged(operations.get_alias(name), response)


@router.put("/{name}")
def set_alias(name: str, request: AliasRequest, response: Response, if_match: IfMatch = None) -> Alias:
    """Create or move an alias. It pins one tree, whatever is chosen for the model later."""
    return _tagged(operations.pin(name, request, if_match), response)


@router.post("/{name}/rollback")
def roll_back_alias(
    name: str, request: RollbackRequest, response: Response, if_match: IfMatch = None
) -> Alias:
    """Serve an earlier version's tree again, as a new version. Safe to retry."""
    return _tagged(operations.roll_back(name, request.to, if_match), response)


@router.delete("/{name}", status_code=204)
def delete_alias(name: str, if_match: IfMatch = None) -> None:
    """Delete the alias and its history. The models stay."""
    operations.delete_alias(name, if_match)
