"""The `subtree` parameter: every way to name one tree of a model."""

import re

import engine
from service.models.cache import remembered
from service.models.errors import UnknownSubtree
from service.models.stored import load_full, load_model, load_path
from service.reading.errors import listed, quote

FULL = "full"
# An unescaped `+` in a query arrives as a space.
NUMBERED = re.compile(r"(step|leaves):([0-9]{1,18})|alpha:(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+ ]?[0-9]+)?)")


@remembered
def settle(model_id: str, subtree: str) -> str:
    """The name by which replies give this tree: `full`, a variant's, `step:N` or `leaves:N`."""
    variants = [variant.name for variant in load_model(model_id).variants]
    if subtree == FULL or subtree in variants:
        return subtree
    if not (match := NUMBERED.fullmatch(subtree[:100])) or len(subtree) > 100:
        raise UnknownSubtree(
            f"subtree: this model has no tree {quote(subtree)}. Use full, step:N, leaves:N, "
            f"alpha:X with X at least 0, or the name of a variant: {listed(variants)}."
        )
    form, number, alpha = match.group(1, 2, 3)
    if alpha:
        return f"step:{engine.step_at(load_path(model_id), float(alpha.replace(' ', '+')))}"
    if form == "leaves" and int(number) == 0:
        raise UnknownSubtree("subtree: a tree has at least one leaf. Use leaves:1 for the root alone.")
    if form == "step" and int(number) >= (steps := len(load_path(model_id).alpha)):
        raise UnknownSubtree(f"subtree: this model's path runs from step:0 to step:{steps - 1}.")
    return f"{form}:{int(number)}"


def load_subtree(model_id: str, subtree: str) -> tuple[engine.Tree, str]:
    """The tree that a settled name stands for, and the name of the grown tree that it comes from."""
    model = load_model(model_id)
    for variant in model.variants:
        if variant.name == subtree:
            return engine.unpack_tree(model.read(variant.span)), variant.grown
    form, _, number = subtree.partition(":")
    full = load_full(model_id)
    if form == "step":
        return engine.at_alpha(full, load_path(model_id).alpha[int(number)]), FULL
    if form == "leaves":
        return engine.at_size(full, min(int(number), full.leaves)), FULL
    return full, FULL
