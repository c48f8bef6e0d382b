from datetime import datetime

from pydantic import Field

from service.pagination import Page
from service.schemas import Body, Reply


class AliasRequest(Body):
    model_id: str
    """A model's id, or another alias whose tree this one should take."""
    subtree: str | None = None
    """By default, the tree that is chosen at this moment."""


class RollbackRequest(Body):
    to: int = Field(ge=1, lt=2**63)
    """The version whose tree the alias should serve again."""


class AliasVersion(Reply):
    version: int
    model_id: str
    subtree: str
    created_at: datetime


class Alias(Reply):
    name: str
    model_id: str
    subtree: str
    version: int
    """Rises with each change. It is also the ETag."""
    created_at: datetime
    updated_at: datetime


class AliasWithHistory(Alias):
    history: list[AliasVersion]
    """Newest first, starting with the current version."""


class AliasList(Page[Alias]):
    pass
