"""Answers a JSON request for predictions."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from anyio import CapacityLimiter, to_thread
from numpy.typing import NDArray

import engine
from service.models.served import Served
from service.models.tables import Label
from service.predictions.bodies import read_request
from service.rules.explanations import explain

Result = TypeVar("Result")

NUMBERS_AT_ONCE = 2**15
QUICK_BYTES = 2**20
"""A body of this size takes a few milliseconds, which is as long as a thread would keep the GIL."""

_slow = CapacityLimiter(4)


async def without_delaying_others(work: Callable[[], Result], served: Served, size: float) -> Result:
    """Does quick work in the event loop, and the rest in a thread. `size` is that of the request's body."""
    if size * (1 + len(served.classes or ()) // 10) <= QUICK_BYTES:
        return work()
    return await to_thread.run_sync(work, limiter=_slow)


def _json_array(array: NDArray[Any]) -> object:
    """What msgspec writes as the array. A long one is written in parts, so that other threads get turns."""
    if array.size <= NUMBERS_AT_ONCE:
        return array.tolist()
    step = NUMBERS_AT_ONCE // array[0].size + 1
    parts = (msgspec.json.encode(array[at : at + step].tolist())[1:-1] for at in range(0, len(array), step))
    return msgspec.Raw(b"[%b]" % b",".join(parts))


def json_probabilities(served: Served, prediction: engine.Prediction, *, flat: bool) -> object:
    """What msgspec writes as a list for each row or, if `flat`, as one list of them all."""
    if served.blends or not len(prediction.leaf):
        return _json_array(prediction.value.reshape(-1) if flat else prediction.value)
    rows = map(served.probabilities_json, prediction.leaf.tolist())
    return msgspec.Raw(b"[%b]" % b",".join(rows) if flat else b"[[%b]]" % b"],[".join(rows))


def _answers(served: Served, prediction: engine.Prediction) -> list[Label]:
    if served.blends:
        return served.answers(prediction.value)
    return list(map(served.predictions.__getitem__, prediction.leaf.tolist()))


def predict_json(served: Served, body: bytes, explained: bool) -> bytes:
    """A `Predictions` reply."""
    matrix = read_request(served, body)
    prediction = engine.predict(served.tree, matrix.x)
    reply = {
        "model_id": served.model_id,
        "subtree": served.subtree,
        "predictions": _answers(served, prediction),
        "leaf_ids": served.tree.ids[prediction.leaf].tolist(),
        "classes": served.classes,
        "probabilities": json_probabilities(served, prediction, flat=False) if served.classes else None,
        "explanations": explain(served, matrix.x, prediction) if explained else None,
        "warnings": list(map(dict, matrix.warnings)) if matrix.unseen else (),
    }
    return msgspec.json.encode(reply)
