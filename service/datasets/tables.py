from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from service.database import Json
from service.idempotency import Repeatable


class DatasetRow(Repeatable):
    """A dataset's description. Its cells and levels are in blobs that it owns."""

    __tablename__ = "datasets"

    name: Mapped[str | None]
    rows: Mapped[int]
    sha256: Mapped[str]
    columns: Mapped[list[dict[str, Any]]] = mapped_column(Json)  # each a Column, without its levels
    places: Mapped[dict[str, list[Any]]] = mapped_column(Json)  # each column's storage.Place, by name
    blob_ids: Mapped[list[str]] = mapped_column(Json)
    warnings: Mapped[list[dict[str, str]]] = mapped_column(Json)
