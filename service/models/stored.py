"""The parts of a model that never change, each loaded when first needed."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import undefer_group

import engine
from service import blobs
from service.database import reading
from service.models.cache import remembered
from service.models.errors import ModelNotFound
from service.models.tables import ModelRow, VariantRow
from service.reading.column import Column


def column_bytes(columns: list[Column]) -> int:
    """About what they take in memory once their levels are indexed."""
    return sum(2000 + 400 * len(column.levels) + 3 * sum(map(len, column.levels)) for column in columns)


@dataclass(frozen=True)
class Stored:
    row: ModelRow  # its `chosen` may be out of date
    variants: list[VariantRow]
    features: list[Column]
    target: Column

    @property
    def nbytes(self) -> int:
        return column_bytes([*self.features, self.target])

    def read(self, span: list[int]) -> bytes:
        return blobs.read(self.row.blob_id, *span)


@remembered
def load_model(model_id: str) -> Stored:
    with reading() as session:
        # The variants come first, so that a delete between the two queries leaves no model.
        of_model = sa.select(VariantRow).where(VariantRow.model_id == model_id).order_by(VariantRow.position)
        variants = list(session.scalars(of_model))
        row = session.get(ModelRow, model_id, options=[undefer_group("details")])
    if row is None:
        raise ModelNotFound(model_id)
    *features, target = map(Column.model_validate, row.columns)
    return Stored(row, variants, features, target)


@remembered
def load_full(model_id: str) -> engine.Tree:
    model = load_model(model_id)
    return engine.unpack_tree(model.read(model.row.full_span))


@remembered
def load_path(model_id: str) -> engine.Path:
    model = load_model(model_id)
    return engine.unpack_path(model.read(model.row.path_span))
