from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from service.access import Rights
from service.endpoints import Caller, allow
from service.models import evaluation, operations
from service.models.dependencies import ModelName, ServedTree, Subtree
from service.models.nodes import tree_json
from service.models.path import path_json
from service.models.pointers import locate
from service.models.schemas import Choice, ChoiceRequest, Model, ModelList, PruningPath, Tree
from service.pagination import PagingQuery

JSON = "application/json"

router = APIRouter(prefix="/v1/models", tags=["models"])


@router.get("")
@allow(Rights.READ)
def list_models(paging: PagingQuery, dataset_id: str | None = None) -> ModelList:
    return operations.list_models(paging, dataset_id)


@router.get("/{model}")
@allow(Rights.READ)
def get_model(model: ModelName, rights: Caller, subtree: Subtree = None) -> Model:
    """The variants side by side, and the choice among them. The importances are those of `subtree`."""
    return operations.summarise(model, subtree, rights)


@router.get("/{model}/path", response_model=PruningPath)
@allow(Rights.READ)
def get_path(
    model: ModelName,
    max_steps: Annotated[
        int | None,
        Query(ge=2, description="Thin the list for a plot. Both ends and the variants' steps always stay."),
    ] = None,
) -> Response:
    """Every step of cost-complexity pruning, with its cross-validated loss."""
    pointer = locate(model)
    return Response(path_json(pointer.model_id, pointer.subtree, max_steps), media_type=JSON)


@router.get("/{model}/tree", response_model=Tree)
@allow(Rights.READ)
def get_tree(
    served: ServedTree,
    max_depth: Annotated[
        int | None,
        Query(ge=0, le=2**31 - 1, description="Leave out deeper nodes. Their ids stay in `children`."),
    ] = None,
) -> Response:
    return StreamingResponse(tree_json(served, max_depth), media_type=JSON)


@router.put("/{model}/chosen")
def choose_subtree(model: ModelName, choice: ChoiceRequest) -> Choice:
    """Serve another tree of this model by default. Nothing is retrained, and no alias moves."""
    return operations.choose(model, choice.subtree)


@router.post("/{model}/evaluate", response_model=evaluation.Evaluation)
def evaluate_model(model: ModelName, request: evaluation.EvaluationRequest) -> Response:
    """Test trees side by side on a stored dataset."""
    return Response(evaluation.evaluate(locate(model), request), media_type=JSON)


@router.delete("/{model}", status_code=204)
def delete_model(model: ModelName) -> None:
    """Refused while the model is an alias's current or previous target."""
    operations.delete_model(model)
