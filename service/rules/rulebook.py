"""The rule of each node: one condition for every column that is tested on the way to it."""

from collections.abc import Container, Iterator
from typing import NamedTuple

import engine
from service.models.served import Served
from service.rules.conditions import Condition, Levels, both, branches

Rule = tuple[Condition, ...]
"""In the order in which the columns are first tested."""


class Visit(NamedTuple):
    node: int
    depth: int
    test: Condition | None  # the parent's test alone, less what cannot arrive; None at the root
    rule: Rule


ROOT = Visit(0, 0, None, ())


def children(tree: engine.Tree, node: int) -> range:
    first = tree.splits.first.item(node)
    return range(first, first + tree.splits.children.item(node))


def below(served: Served, visit: Visit) -> list[Visit]:
    """The children of a node that has some."""
    node, depth, _, rule = visit
    feature = served.tree.splits.feature.item(node)
    at = next((i for i, earlier in enumerate(rule) if earlier.feature == feature), len(rule))
    tests = branches(served.tree.splits, node, served.features[feature].type == "categorical")
    visits = []
    for child, test in zip(children(served.tree, node), tests, strict=True):
        merged = both(rule[at], test) if at < len(rule) else test
        alone = merged if isinstance(test, Levels) else test._replace(missing=merged.missing)
        visits.append(Visit(child, depth + 1, alone, (*rule[:at], merged, *rule[at + 1 :])))
    return visits


def walk(served: Served, unfolded: Container[int] | None = None) -> Iterator[Visit]:
    """A node, then each of its branches. With `unfolded`, only the branches of those nodes."""
    stack, branching = [ROOT], served.tree.splits.children
    while stack:
        yield (visit := stack.pop())
        if branching.item(visit.node) and (unfolded is None or visit.node in unfolded):
            stack += reversed(below(served, visit))


def leaves(served: Served) -> Iterator[Visit]:
    return (visit for visit in walk(served) if not served.tree.splits.children.item(visit.node))


class Rulebook:
    """The rules of a few nodes, each worked out from its parent's, so that no node is visited twice."""

    def __init__(self, served: Served) -> None:
        self._served, self._parents = served, engine.parents(served.tree.splits)
        self._visits = {0: ROOT}

    def __getitem__(self, node: int) -> Rule:
        ancestors = [node]
        while ancestors[-1] not in self._visits:
            ancestors.append(self._parents.item(ancestors[-1]))
        for ancestor in reversed(ancestors[1:]):
            self._visits |= {visit.node: visit for visit in below(self._served, self._visits[ancestor])}
        return self._visits[node].rule
