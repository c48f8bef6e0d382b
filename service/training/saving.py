"""Storing a model in two steps, so that the transaction which ends its job stays short."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.orm import Session

import engine
from service import blobs
from service.database import new_id
from service.models.tables import ModelRow, VariantRow
from service.training.request import JobRequest

_FROM_VARIANT = [
    column.name for column in VariantRow.__table__.c if column.name not in ("model_id", "position", "span")
]


class Trained(NamedTuple):
    """The rows of a model whose trees are in a blob that nothing owns yet."""

    model: dict[str, Any]
    variants: list[dict[str, Any]]


def _write_together(parts: list[bytes]) -> tuple[str, list[list[int]]]:
    """One blob, and each part's span in it. Variants often arrive at the same tree, which is stored once."""
    spans: dict[bytes, list[int]] = {}
    size = 0
    for part in parts:
        if part not in spans:
            spans[part] = [size, size := size + len(part)]
    return blobs.write(b"".join(spans)), [spans[part] for part in parts]


def write_trees(request: JobRequest, model: engine.Model, data: Mapping[str, object]) -> Trained:
    trees = [*(variant.tree for variant in model.variants), model.full]
    blob_id, spans = _write_together([engine.pack(model.path), *map(engine.pack, trees)])
    path_span, *variant_spans, full_span = spans
    row = {
        "dataset_id": request.dataset_id,
        "task": request.task,
        "target": request.target,
        "params": request.model_dump(mode="json"),
        "engine_version": engine.VERSION,
        "metric": model.metric,
        "chosen": {field: getattr(model.chosen, field) for field in ("subtree", "leaves", "reason")},
        "blob_id": blob_id,
        "path_span": path_span,
        "full_span": full_span,
    }
    variants = [
        {field: getattr(variant, field) for field in _FROM_VARIANT} | {"position": position, "span": span}
        for position, (variant, span) in enumerate(zip(model.variants, variant_spans, strict=True))
    ]
    return Trained({**row, **data}, variants)


def save(session: Session, job_id: str, trained: Trained) -> str:
    """Add the model in the caller's transaction, and return its id."""
    model_id, execute = new_id("model"), session.connection().execute
    execute(sa.insert(ModelRow), trained.model | {"id": model_id, "job_id": job_id})
    if trained.variants:
        execute(sa.insert(VariantRow), [variant | {"model_id": model_id} for variant in trained.variants])
    blobs.attach(session, model_id, [trained.model["blob_id"]])
    return model_id
