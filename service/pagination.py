"""Lists, newest first, a page at a time."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Generic, TypeVar

import sqlalchemy as sa
from fastapi import Depends, Query
from sqlalchemy.orm import Session

from service.database import Resource
from service.errors import Invalid
from service.schemas import Reply

Item = TypeVar("Item")
Row = TypeVar("Row", bound=Resource)


class InvalidCursor(Invalid):
    code = "invalid_cursor"


class Page(Reply, Generic[Item]):
    """Subclass it to name the schema: `class JobList(Page[Job])`."""

    items: list[Item]
    next: str | None
    """The `cursor` of the next page, or null on the last."""


@dataclass
class Paging:
    limit: Annotated[int, Query(ge=1, le=1000, description="The most items in a page.")] = 100
    cursor: Annotated[str | None, Query(description="The `next` of the page before.")] = None
    created_before: Annotated[datetime | None, Query(description="Only items older than this.")] = None


PagingQuery = Annotated[Paging, Depends()]


def _cursor(row: Resource) -> str:
    return urlsafe_b64encode(f"{row.created_at:%Y%m%dT%H%M%S.%f} {row.id}".encode()).decode().rstrip("=")


def _position(cursor: str) -> tuple[datetime, str]:
    try:
        moment, row_id = urlsafe_b64decode(cursor + "==").decode().split(" ", 1)
        return datetime.strptime(moment, "%Y%m%dT%H%M%S.%f"), row_id
    except ValueError:
        raise InvalidCursor("cursor: pass the `next` of the page before, unchanged.") from None


def paginate(
    session: Session,
    table: type[Row],
    paging: Paging,
    *conditions: sa.ColumnElement[bool],
    any_of: Sequence[sa.ColumnElement[bool]] = (),
) -> tuple[list[Row], str | None]:
    """One page of the rows that meet all the conditions and one of `any_of`, and the cursor of the next."""
    newest = sa.select(table).order_by(table.created_at.desc(), table.id.desc()).limit(paging.limit + 1)
    query = newest.where(*conditions)
    if before := paging.created_before:
        aware = before.replace(tzinfo=before.tzinfo or UTC)
        in_range = min(max(aware, datetime(1970, 1, 1, tzinfo=UTC)), datetime(9999, 1, 1, tzinfo=UTC))
        query = query.where(table.created_at < in_range)
    if paging.cursor:
        moment, row_id = _position(paging.cursor)
        query = query.where(table.created_at <= moment, (table.created_at < moment) | (table.id < row_id))
    if any_of:  # A page of each comes straight from an index, where OR would sort all that match.
        pages = (query.where(option).with_only_columns(table.id).subquery().select() for option in any_of)
        query = newest.where(table.id.in_(sa.union_all(*pages)))
    rows = list(session.scalars(query))
    return rows[: paging.limit], _cursor(rows[paging.limit - 1]) if len(rows) > paging.limit else None
