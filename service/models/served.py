"""One tree of one model, with all that is needed to show it or apply it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import msgspec
import numpy as np
from anyio import to_thread
from numpy.typing import NDArray

import engine
from service.access import Rights
from service.models.cache import footprint, peek, remembered
from service.models.pointers import Pointer, locate, locate_recent
from service.models.stored import column_bytes, load_model
from service.models.subtrees import load_subtree, settle
from service.models.tables import Label
from service.reading.column import Column
from service.training.classes import cost_matrix


@dataclass(frozen=True)
class Served:
    model_id: str
    subtree: str
    grown: str
    tree: engine.Tree  # `splits.feature` indexes `features`
    features: list[Column]  # only those that the tree tests
    feature_names: list[str]  # all of the model's
    target: Column
    classes: list[Label] | None  # None in regression
    costs: NDArray[np.float64] | None  # [actual, predicted]

    @cached_property
    def tested(self) -> tuple[str, ...]:
        """The names of `features`."""
        return tuple(column.name for column in self.features)

    @cached_property
    def literal(self) -> tuple[bool, ...]:
        """For each of `features`, whether a finite number in it is taken as it is."""
        return tuple(column.type == "numeric" and not column.marks.numbers for column in self.features)

    @cached_property
    def blends(self) -> bool:
        """Whether a row can be shared between leaves. If not, its answer is that of its one leaf."""
        splits = self.tree.splits
        sharing = (splits.missing == engine.SHARED) | (splits.unseen == engine.SHARED)
        return bool(sharing[splits.children > 0].any())

    @cached_property
    def probabilities_json(self) -> Callable[[int], bytes]:
        """A node's probabilities with commas between them, each node's written once."""
        value = self.tree.value
        return cache(lambda node: msgspec.json.encode(value[node].tolist())[1:-1])

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """For each node, the index of the class that it predicts. Empty in regression."""
        return engine.decide(self.tree.value, self.costs) if self.classes else np.empty(0, np.int32)

    @cached_property
    def predictions(self) -> list[Label]:
        """For each node, its class or its mean."""
        return self.answers(self.tree.value)

    def answers(self, value: NDArray[np.float64]) -> list[Label]:
        """The class that each row of probabilities leads to or, in regression, each mean."""
        if (classes := self.classes) is None:
            means: list[Label] = value[:, 0].tolist()
            return means
        return [classes[index] for index in engine.decide(value, self.costs).tolist()]

    @property
    def nbytes(self) -> int:
        """The arrays count three times, for what is derived from them on demand."""
        columns = column_bytes([*self.features, self.target]) + 8 * len(self.feature_names)
        return 3 * footprint(self.tree) + columns + footprint(self.costs)


@cache
def _await_kernels() -> None:
    """Trees load in a thread, which can wait for the compiler. The event loop, which applies them, cannot."""
    engine.warm_up(training=False)


@remembered
def load_served(model_id: str, subtree: str) -> Served:
    """`subtree` is settled."""
    _await_kernels()
    model = load_model(model_id)
    whole, grown = load_subtree(model_id, subtree)
    tree, tested = engine.narrow(whole)
    classes = model.row.classes
    return Served(
        model_id=model_id,
        subtree=subtree,
        grown=grown,
        tree=tree,
        features=[model.features[index] for index in tested],
        feature_names=[feature.name for feature in model.features],
        target=model.target,
        classes=classes,
        costs=cost_matrix(model.row.params["costs"], classes or []),
    )


def _check_rights(pointer: Pointer, subtree: str | None, rights: Rights) -> None:
    """A larger tree than the one that is served can show single training rows."""
    if subtree is not None and subtree != pointer.subtree:
        rights.require_full("use any subtree but the chosen or aliased one")


def serve(pointer: Pointer, subtree: str | None = None, rights: Rights = Rights.FULL) -> Served:
    """The tree that `subtree` names or, without one, the tree that the pointer does."""
    _check_rights(pointer, subtree, rights)
    return load_served(
        pointer.model_id, pointer.subtree if subtree is None else settle(pointer.model_id, subtree)
    )


async def serve_recent(name: str, subtree: str | None, rights: Rights) -> Served:
    """`serve` for predictions: a tree that is in memory needs neither a thread nor the database."""
    pointer = await locate_recent(name)
    _check_rights(pointer, subtree, rights)
    settled = pointer.subtree if subtree is None else peek(settle, pointer.model_id, subtree)
    if settled and (served := peek(load_served, pointer.model_id, settled)):
        return served
    # Located afresh: the model of a pointer that is a second old may be gone.
    return await to_thread.run_sync(lambda: serve(locate(name), subtree, rights))
