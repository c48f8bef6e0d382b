"""The pruning path as JSON. Polars writes it, and other requests run meanwhile."""

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

import engine
from service.models.stored import load_model, load_path


def thin(leaves: NDArray[np.integer], picked: list[int], limit: int) -> NDArray[np.int64]:
    """Both ends and the picked steps, then up to `limit` in all, evenly spaced in log(leaves)."""
    kept = np.unique([0, len(leaves) - 1, *picked])
    others = np.setdiff1d(np.arange(len(leaves)), kept)[::-1]  # by rising size
    if (room := min(limit - len(kept), len(others))) <= 0:
        return kept
    sizes, order = leaves[others], np.arange(room)
    nearest = np.searchsorted(sizes, np.geomspace(sizes[0], sizes[-1], room))
    distinct = np.maximum.accumulate(nearest - order).clip(max=len(others) - room) + order
    return np.union1d(kept, others[distinct])


def _steps(path: engine.Path) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "alpha": path.alpha,
            "cp": path.alpha / (path.train_risk[-1] or 1),
            "leaves": path.leaves,
            "train_risk": path.train_risk,
            "cv_loss": path.cv_loss,
            "cv_se": path.cv_se,
        }
    ).with_row_index("step")


def path_json(model_id: str, chosen: str, max_steps: int | None) -> bytes:
    """A `PruningPath` reply."""
    model, path = load_model(model_id), load_path(model_id)
    steps = _steps(path)
    if max_steps is not None:
        picked = [variant.step for variant in model.variants if variant.step is not None]
        if chosen.startswith("step:"):
            picked.append(int(chosen.removeprefix("step:")))
        steps = steps[thin(path.leaves, picked, max_steps)]
    reply = {"model_id": model_id, "risk": model.row.params["risk"], "steps": msgspec.Raw(steps.write_json())}
    return msgspec.json.encode(reply)
