"""Alembic runs this file inside the transaction that `migrations.alembic_config` was given."""

from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import sqlalchemy as sa
from alembic import context

import service
from service.database import Base


def declared() -> sa.MetaData:
    import_module("service.blobs")
    import_module("service.signals")
    for tables in Path(service.__file__).parent.glob("*/tables.py"):
        import_module(f"service.{tables.parent.name}.tables")
    return Base.metadata


def is_ours(name: str | None, kind: str, _: object) -> bool:
    """On SQLite the queue's tables share our namespace."""
    return kind != "table" or name in Base.metadata.tables


def render(kind: str, item: Any, _: object) -> str | Literal[False]:
    """A migration names plain SQL types, so that it does not change when our code does."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, sa.TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    # Only a comparison needs the declared schema, and a worker is spared its imports.
    target_metadata=declared() if context.config.attributes["compare"] else None,
    include_name=is_ours,
    render_item=render,
)
context.run_migrations()
