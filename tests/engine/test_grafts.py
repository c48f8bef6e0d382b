"""Raising and grafting, against a recursive twin that routes all rows afresh for every question."""

from statistics import NormalDist

import numpy as np
import pytest

from engine import SHARED
from engine.graft.judge import Judge, estimate
from tests.engine import slow
from tests.engine.tables import fit, random_problem


class Twin:
    """A branch is (node, branches). Rows are a weight for each training row, then for each validation row."""

    def __init__(self, tree, table, judge=None):
        self.tree, self.classes, self.judge = tree, table.classes, judge
        samples = [table.sample] if judge else [table.sample, table.validation]
        self.x, self.y = np.hstack([s.x for s in samples]), np.concatenate([s.y for s in samples])
        self.training = np.arange(len(self.y)) < len(table.sample.y)
        splits = tree.splits
        self.taken = {
            node: np.array([slow.position(splits, node, value) for value in self.x[splits.feature[node]]])
            for node in slow.inner(tree)
        }

    def branch(self, node=0):
        return node, [self.branch(child) for child in slow.children(self.tree, node)]

    def deal(self, branch, rows):
        taken = self.taken[branch[0]]
        own = [rows * (taken == at) for at in range(len(branch[1]))]
        known = np.array([part @ self.training for part in own])
        return [
            part + rows * (taken == SHARED) * share
            for part, share in zip(own, known / known.sum(), strict=True)
        ]

    def as_leaf(self, rows, above):
        grew = rows * self.training if rows @ self.training else above * self.training
        if not self.classes:
            return (rows * ~self.training) @ (self.y - np.average(self.y, weights=grew)) ** 2
        wrong = self.y != np.bincount(self.y.astype(int), grew).round(9).argmax()
        return (
            estimate(rows.sum(), rows @ wrong, self.judge) if self.judge else (rows * ~self.training) @ wrong
        )

    def cost(self, branch, rows, above=None):
        """Errors and leaves."""
        if not branch[1]:
            return np.array([self.as_leaf(rows, above), 1])
        return sum(
            self.cost(below, part, rows)
            for below, part in zip(branch[1], self.deal(branch, rows), strict=True)
        )

    def choose(self, branch, rows):
        leaf = (branch[0], [])
        if not self.judge:
            return min([leaf, branch, *branch[1]], key=lambda option: tuple(self.cost(option, rows).round(8)))
        weights = [part.sum().round(6) for part in self.deal(branch, rows)]
        raised = branch[1][max(range(len(weights)), key=lambda at: (weights[at], at))]
        cut, kept, moved = (self.cost(option, rows)[0] for option in (leaf, branch, raised))
        moved = moved if self.judge.grafts else np.inf
        return leaf if cut <= min(kept, moved) + 0.1 else raised if moved <= kept + 0.1 else branch

    def prune(self, branch, rows, top_down=False):
        if not branch[1]:
            return branch
        if top_down and (choice := self.choose(branch, rows)) is not branch:
            return self.prune(choice, rows, top_down)
        parts = self.deal(branch, rows)
        branch = (
            branch[0],
            [self.prune(below, part, top_down) for below, part in zip(branch[1], parts, strict=True)],
        )
        if not top_down and (choice := self.choose(branch, rows)) is not branch:
            return self.prune(choice, rows)
        return branch

    def outline(self, branch, rows):
        parts = self.deal(branch, rows) if branch[1] else []
        below = [self.outline(*pair) for pair in zip(branch[1], parts, strict=True)]
        return round(rows @ self.training, 6), below and (self.tree.splits.feature[branch[0]], below)

    def result(self, top_down=False):
        rows = np.ones(len(self.y))
        return self.outline(self.prune(self.branch(), rows, top_down), rows)


def outline(tree, node=0):
    below = [outline(tree, child) for child in slow.children(tree, node)]
    return round(tree.rows[node], 6), below and (tree.splits.feature[node], below)


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c4.5"])
@pytest.mark.parametrize(("missing", "raising"), [(0, True), (0.15, True), (0.15, False)])
def test_ebp_equals_its_definition(missing, raising, algorithm):
    raised = 0
    for seed in range(5):
        table = random_problem(seed, 2 + seed % 2, rows=250, missing=missing)
        model = fit(
            table,
            algorithm=algorithm,
            folds=0,
            pruning=[{"method": "ebp", "confidence": 0.1, "raising": raising}],
        )
        twin = Twin(model.full, table, Judge(0.1, NormalDist().inv_cdf(0.9), raising))
        assert outline(model.variants[0].tree) == twin.result()
        raised += model.variants[0].grown == "ebp"
    assert bool(raised) == raising


@pytest.mark.parametrize(("classes", "algorithm"), [(0, "cart"), (2, "cart"), (3, "id3"), (2, "c4.5")])
@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("seed", range(3))
def test_rep_graft_equals_its_definition(seed, missing, classes, algorithm):
    held = random_problem(seed + 50, classes, missing=missing).sample
    table = random_problem(seed, classes, rows=150, missing=missing)._replace(validation=held)
    orders = [
        {"method": "rep_graft", "name": name, "order": name} for name in ("bottom_up", "top_down", "random")
    ]
    model = fit(table, algorithm=algorithm, folds=0, pruning=orders)
    twin = Twin(model.full, table)
    assert [outline(found.tree) for found in model.variants[:2]] == [
        twin.result(),
        twin.result(top_down=True),
    ]
    if algorithm == "cart" or not missing:
        trees = [model.full, *(found.tree for found in model.variants)]
        before, *after = (slow.row_losses(tree, held, "error" if classes else "mse").sum() for tree in trees)
        assert max(after) <= before + 1e-9
