from typing import Annotated

from fastapi import APIRouter, Query

from service.access import Rights
from service.endpoints import allow
from service.models.dependencies import ServedTree
from service.rules.operations import largest_rules
from service.rules.schemas import RuleList

router = APIRouter(tags=["models"])


@router.get("/v1/models/{model}/rules")
@allow(Rights.READ)
def list_rules(served: ServedTree, limit: Annotated[int, Query(ge=0, le=1000)] = 100) -> RuleList:
    """The rules that cover the most training rows. The `rules` export has them all."""
    return largest_rules(served, limit)
