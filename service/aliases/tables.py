from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column

from service.database import Base, Json, Resource


class AliasRow(Resource):
    """Its id is its name."""

    __tablename__ = "aliases"

    model_id: Mapped[str] = mapped_column(sa.ForeignKey("models.id"), index=True)
    previous_model_id: Mapped[str | None] = mapped_column(sa.ForeignKey("models.id"), index=True)
    subtree: Mapped[str] = mapped_column(Json)
    version: Mapped[int]
    updated_at: Mapped[datetime]

    @property
    def name(self) -> str:
        return self.id


class VersionRow(Base):
    """Where an alias pointed. The model of an old version may have been deleted since."""

    __tablename__ = "alias_versions"

    alias: Mapped[str] = mapped_column(sa.ForeignKey(AliasRow.id, ondelete="CASCADE"), primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    model_id: Mapped[str]
    subtree: Mapped[str] = mapped_column(Json)
    created_at: Mapped[datetime]
