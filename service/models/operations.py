"""Summarising, listing, choosing among and deleting models."""

import sqlalchemy as sa

import engine
from service import blobs
from service.access import Rights
from service.aliases.tables import AliasRow
from service.database import lock, reading, writing
from service.models.cache import forget_model
from service.models.errors import ModelInUse, ModelNotFound, NeedsModelId
from service.models.pointers import Pointer, invalidate, locate
from service.models.schemas import Choice, Feature, Model, ModelList
from service.models.served import serve
from service.models.stored import load_model
from service.models.tables import ModelRow
from service.pagination import Paging, paginate
from service.training.notices import ROOT_ONLY


def summarise(name: str, subtree: str | None, rights: Rights) -> Model:
    pointer = locate(name)
    model, chosen, served = load_model(pointer.model_id), serve(pointer), serve(pointer, subtree, rights)
    shares = engine.importance(served.tree, len(served.features)).tolist()
    importance = {column.name: share for column, share in zip(served.features, shares, strict=True)}
    leaves = chosen.tree.leaves
    current = {
        "variants": model.variants,
        "chosen": Choice(subtree=pointer.subtree, leaves=leaves, reason=pointer.reason),
        "warnings": [notice for notice in model.row.warnings if notice["code"] != ROOT_ONLY or leaves == 1],
        "features": [
            Feature(name=column.name, type=column.type, importance=importance.get(column.name, 0))
            for column in model.features
        ],
    }
    stored = {field: getattr(model.row, field) for field in Model.model_fields.keys() - current.keys()}
    return Model.model_validate(stored | current)


def list_models(paging: Paging, dataset_id: str | None) -> ModelList:
    conditions = [] if dataset_id is None else [ModelRow.dataset_id == dataset_id]
    with reading() as session:
        rows, following = paginate(session, ModelRow, paging, *conditions)
    return ModelList.model_validate({"items": rows, "next": following})


def _locate_by_id(name: str, remedy: str) -> Pointer:
    pointer = locate(name)
    if pointer.alias:
        raise NeedsModelId(f"{name} is an alias. {remedy}, or use the model's id, {pointer.model_id}.")
    return pointer


def choose(model_id: str, subtree: str) -> Choice:
    served = serve(_locate_by_id(model_id, f"Pin another tree with PUT /v1/aliases/{model_id}"), subtree)
    choice = Choice(subtree=served.subtree, leaves=served.tree.leaves, reason="It was chosen by request.")
    with writing() as session:
        change = sa.update(ModelRow).where(ModelRow.id == model_id).values(chosen=choice.model_dump())
        if not session.connection().execute(change).rowcount:
            raise ModelNotFound(model_id)
    invalidate(model_id)
    return choice


def delete_model(model_id: str) -> None:
    _locate_by_id(model_id, f"Remove it with DELETE /v1/aliases/{model_id}")
    with writing() as session:
        lock(session, AliasRow.__tablename__)
        targets = (AliasRow.model_id == model_id) | (AliasRow.previous_model_id == model_id)
        if alias := session.scalar(sa.select(AliasRow.id).where(targets).limit(1)):
            raise ModelInUse(
                f"The alias {alias} points at this model, or did until its last change. "
                "Move the alias on, or delete it."
            )
        session.execute(sa.delete(ModelRow).where(ModelRow.id == model_id))
        blobs.release(session, model_id)
    forget_model(model_id)
