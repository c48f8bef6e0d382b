"""Every change takes one lock, which deleting a model takes too, so no alias ever points at nothing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy.orm import Session

from service.aliases.schemas import Alias, AliasList, AliasRequest, AliasWithHistory
from service.aliases.tables import AliasRow, VersionRow
from service.database import lock, now, reading, writing
from service.errors import ApiError, Conflict, Invalid, NotFound
from service.models.errors import ModelNotFound
from service.models.pointers import invalidate, locate
from service.models.served import serve
from service.models.tables import ModelRow
from service.pagination import Paging, paginate
from service.reading.errors import quote

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}")
LIKE_AN_ID = re.compile(r"[a-z]+_[0-9a-f]{24}", re.IGNORECASE)


class AliasNotFound(NotFound):
    code = "alias_not_found"

    def __init__(self, name: str) -> None:
        super().__init__(f"No alias is called {quote(name)}. See GET /v1/aliases.")


class InvalidAliasName(Invalid):
    code = "invalid_alias_name"


class UnknownVersion(Invalid):
    code = "unknown_version"


class ModelDeleted(Conflict):
    code = "model_deleted"


class VersionMismatch(ApiError):
    status = 412
    code = "version_mismatch"


def _check_version(alias: AliasRow | None, if_match: str | None) -> None:
    if if_match is None:
        return
    tags = {tag.strip().removeprefix("W/").strip('"') for tag in if_match.split(",")}
    if alias is None:
        raise VersionMismatch("If-Match: the alias does not exist. Leave the header out to create it.")
    if not tags & {"*", str(alias.version)}:
        raise VersionMismatch(f"If-Match: the alias is now at version {alias.version}. Read it again first.")


@contextmanager
def _changing(name: str) -> Iterator[tuple[Session, AliasRow | None]]:
    with writing() as session:
        lock(session, AliasRow.__tablename__)
        yield session, session.get(AliasRow, name)
    invalidate(name)


def _move(session: Session, alias: AliasRow, model_id: str, subtree: str) -> Alias:
    """Pointing an alias where it already points is no change, which makes a retry harmless."""
    if (alias.model_id, alias.subtree) != (model_id, subtree):
        alias.previous_model_id, alias.model_id, alias.subtree = alias.model_id, model_id, subtree
        alias.version, alias.updated_at = alias.version + 1, now()
        session.add(alias)
        session.flush()
        entry = {"version": alias.version, "model_id": model_id, "subtree": subtree}
        session.add(VersionRow(alias=alias.id, created_at=alias.updated_at, **entry))
    return Alias.model_validate(alias)


def pin(name: str, request: AliasRequest, if_match: str | None) -> Alias:
    if not NAME.fullmatch(name) or LIKE_AN_ID.fullmatch(name):
        raise InvalidAliasName(
            "name: use up to 128 letters, digits, dots, hyphens and underscores that start with a letter "
            "or digit and do not look like an id."
        )
    served = serve(locate(request.model_id), request.subtree)
    with _changing(name) as (session, alias):
        _check_version(alias, if_match)
        if session.get(ModelRow, served.model_id) is None:
            raise ModelNotFound(served.model_id)
        alias = alias or AliasRow(id=name, version=0, created_at=now())
        return _move(session, alias, served.model_id, served.subtree)


def roll_back(name: str, version: int, if_match: str | None) -> Alias:
    with _changing(name) as (session, alias):
        if alias is None:
            raise AliasNotFound(name)
        _check_version(alias, if_match)
        if (old := session.get(VersionRow, (name, version))) is None:
            raise UnknownVersion(f"to: this alias has versions 1 to {alias.version}.")
        if session.get(ModelRow, old.model_id) is None:
            raise ModelDeleted(f"to: the model of version {version} has been deleted. Pick another version.")
        return _move(session, alias, old.model_id, old.subtree)


def delete_alias(name: str, if_match: str | None) -> None:
    with _changing(name) as (session, alias):
        if alias is None:
            raise AliasNotFound(name)
        _check_version(alias, if_match)
        session.delete(alias)


def get_alias(name: str) -> AliasWithHistory:
    with reading() as session:
        if (alias := session.get(AliasRow, name)) is None:
            raise AliasNotFound(name)
        versions = sa.select(VersionRow).where(VersionRow.alias == name, VersionRow.version <= alias.version)
        history = session.scalars(versions.order_by(VersionRow.version.desc())).all()
    return AliasWithHistory.model_validate({**dict(Alias.model_validate(alias)), "history": history})


def list_aliases(paging: Paging, model_id: str | None) -> AliasList:
    conditions = [] if model_id is None else [AliasRow.model_id == model_id]
    with reading() as session:
        rows, following = paginate(session, AliasRow, paging, *conditions)
    return AliasList.model_validate({"items": rows, "next": following})
