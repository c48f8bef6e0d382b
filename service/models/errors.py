from service.errors import Conflict, Invalid, NotFound
from service.reading.errors import quote


class ModelNotFound(NotFound):
    code = "model_not_found"

    def __init__(self, name: str) -> None:
        super().__init__(f"No model or alias is called {quote(name)}. See GET /v1/models and /v1/aliases.")


class UnknownSubtree(Invalid):
    code = "unknown_subtree"


class ModelInUse(Conflict):
    code = "model_in_use"


class NeedsModelId(Conflict):
    code = "needs_model_id"
