from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column

import engine
from service.database import Base, Json, Resource, Text

Label = str | int | float | bool
"""A class, in the target's own type."""


class VariantRow(Base):
    __tablename__ = "variants"

    model_id: Mapped[str] = mapped_column(sa.ForeignKey("models.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(Json)
    method: Mapped[str]
    params: Mapped[dict[str, Any]] = mapped_column(Json)
    grown: Mapped[str]
    leaves: Mapped[int]
    depth: Mapped[int]
    step: Mapped[int | None]
    train_loss: Mapped[float | None]
    cv_loss: Mapped[float | None]
    cv_se: Mapped[float | None]
    cv_error: Mapped[float | None]
    span: Mapped[list[int]] = mapped_column(Json)  # its tree's bytes in the model's blob


class ModelRow(Resource):
    """Only `chosen` ever changes. The deferred columns can be large, and a list does without them."""

    __tablename__ = "models"

    job_id: Mapped[str] = mapped_column(unique=True)
    dataset_id: Mapped[str] = mapped_column(index=True)
    dataset_sha256: Mapped[str]
    validation_sha256: Mapped[str | None]
    engine_version: Mapped[str]
    task: Mapped[str]
    target: Mapped[str] = mapped_column(Json)
    metric: Mapped[engine.Metric] = mapped_column(Text)
    chosen: Mapped[dict[str, Any]] = mapped_column(Json)  # subtree, leaves, reason
    blob_id: Mapped[str]  # the path and every tree, packed one after another
    full_span: Mapped[list[int]] = mapped_column(Json)
    path_span: Mapped[list[int]] = mapped_column(Json)
    classes: Mapped[list[Label] | None] = mapped_column(Json, deferred_group="details")
    params: Mapped[dict[str, Any]] = mapped_column(Json, deferred_group="details")
    warnings: Mapped[list[dict[str, str]]] = mapped_column(Json, deferred_group="details")
    columns: Mapped[list[dict[str, Any]]] = mapped_column(Json, deferred_group="details")  # the target last
