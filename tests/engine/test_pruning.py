import math
from statistics import NormalDist
from unittest.mock import patch

import numpy as np
import pytest

from engine import Splits
from engine.graft.judge import Judge, estimate
from engine.tally import tally
from tests.engine import slow
from tests.engine.tables import fit, grown, problem, random_problem, subset, variant

ALGORITHMS = ["cart", "id3", "c4.5"]


def errors(tree, node):
    return tree.rows[node] - tree.counts[node].max()


def pessimistic(tree, node=0):
    below = slow.leaves(tree, slow.inner(tree), node)
    if below == [node]:
        return set()
    total, rows = sum(errors(tree, leaf) for leaf in below) + len(below) / 2, tree.rows[node]
    if errors(tree, node) + 0.5 <= total + math.sqrt(max(total * (rows - total) / rows, 0)) + 1e-9:
        return set()
    return {node}.union(*(pessimistic(tree, child) for child in slow.children(tree, node)))


def minimum_error(tree, m, node=0):
    rows, counts = tree.rows[node], tree.counts[node]
    static = (rows - counts.max() + len(counts) - 1) / (rows + len(counts))
    if m is not None:
        static = 1 - max((counts + m * tree.counts[0] / tree.rows[0]) / (rows + m))
    below = {child: minimum_error(tree, m, child) for child in slow.children(tree, node)}
    backed_up = sum(tree.rows[child] / rows * error for child, (error, _) in below.items())
    if not below or static <= backed_up + 1e-12:
        return static, set()
    return backed_up, {node}.union(*(split for _, split in below.values()))


def critical(tree, value, node=0):
    if not (below := slow.children(tree, node)):
        return set()
    seen = tree.counts[below]
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    g = 2 * (seen[seen > 0] * np.log(seen[seen > 0] / expected[seen > 0])).sum()
    kept = set().union(*(critical(tree, value, child) for child in below))
    return kept | {node} if kept or g > value else set()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(5))
def test_the_counting_methods_equal_their_definitions(seed, algorithm):
    pruning = ["pep", "mep", {"method": "mep", "name": "m", "m": 8}, {"method": "cvp", "critical_value": 7}]
    model = fit(random_problem(seed, 2 + seed % 2, rows=200), algorithm=algorithm, folds=0, pruning=pruning)
    tree = model.full
    expected = [pessimistic(tree), minimum_error(tree, None)[1], minimum_error(tree, 8)[1], critical(tree, 7)]
    assert [slow.inner_ids(found.tree) for found in model.variants] == expected


def test_bratkos_tree():
    """a(b(e, f), c(d(g, h), i)). The columns allow only those splits: b and d are cut, a and c kept."""
    cells = {
        (0, 0, 0, 0): (3, 2),
        (0, 1, 0, 0): (1, 0),
        (1, 0, 0, 0): (1, 1),
        (1, 0, 0, 1): (0, 1),
        (1, 0, 1, 0): (1, 0),
    }
    rows = [(x, label) for x, counts in cells.items() for label in (0, 1) for _ in range(counts[label])]
    table = problem(np.transpose([x for x, _ in rows]), [label for _, label in rows], 2)
    tree = prune_given(table, [(0, 1), (1, 3), (2, 5), None, None, (3, 7), None, None, None], "mep")
    assert tree.counts[tree.splits.children == 0].tolist() == [[4, 2], [1, 2], [1, 0]]


def prune_given(table, nodes, method):
    """Prunes a tree given as (column, first child) for each node, in place of a grown one."""
    feature, first = np.array([node or (0, 0) for node in nodes], np.int32).T.copy()
    none, half = np.zeros(len(nodes), np.int32), np.full(len(nodes), 0.5)
    splits = Splits(first, (2 * (first > 0)).astype(np.int32), feature, half, none, none, half, *[none] * 4)
    with patch("engine.nursery.grow", lambda ground, rules, rows: tally(splits, rows, rules.classes)):
        return variant(table, method).tree


@pytest.mark.parametrize(
    ("weight", "wrong", "expected"),
    [(1, 0, 0.75), (6, 0, 1.237797), (16, 1, 2.475715), (9, 3, 4.511731), (2.5, 0.5, 1.503868), (0, 0, 0)],
)
def test_estimated_errors(weight, wrong, expected):
    judge = Judge(0.25, NormalDist().inv_cdf(0.75))
    assert estimate(float(weight), float(wrong), judge) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("classes", "algorithm"), [(0, "cart"), (2, "cart"), (3, "id3")])
@pytest.mark.parametrize("seed", range(3))
def test_rep_is_the_smallest_most_accurate_pruning(seed, classes, algorithm):
    held = random_problem(seed + 50, classes, rows=30, missing=0).sample
    table = random_problem(seed, classes, missing=0)._replace(validation=held)
    model = fit(
        table,
        algorithm=algorithm,
        folds=0,
        max_depth=3 + (algorithm == "cart"),
        pruning=["rep", "ccp_validation"],
    )
    tree, wrong = model.full, np.zeros(len(model.full.ids))
    for row, y in zip(held.x.T, held.y, strict=True):
        for node, _ in slow.way(tree, row):
            wrong[node] += slow.loss(tree.value[node], y, "error" if classes else "mse")
    best = min(
        slow.prunings(tree), key=lambda split: (wrong[slow.leaves(tree, split)].sum().round(9), len(split))
    )
    assert slow.inner_ids(model.variants[0].tree) == best
    steps = [split for _, split in reversed(slow.weakest_links(tree))]
    best = min(steps, key=lambda split: slow.row_losses(tree, held, model.metric, split).sum().round(9))
    assert slow.inner_ids(model.variants[1].tree) == best


def shrunk_values(tree, strength):
    values = tree.value.copy()
    for node in sorted(slow.inner(tree)):
        for child in slow.children(tree, node):
            values[child] = values[node] + (tree.value[child] - tree.value[node]) / (
                1 + strength / tree.rows[node]
            )
    return values


@pytest.mark.parametrize(("classes", "algorithm"), [(0, "cart"), (3, "cart"), (2, "c4.5")])
def test_shrunk_is_a_step_with_damped_changes(classes, algorithm):
    table = random_problem(1, classes, rows=300)
    model = fit(table, algorithm=algorithm, pruning=[{"method": "shrunk", "strength": 20}])
    found = model.variants[0]
    assert 1 < found.leaves == model.path.leaves[found.step]
    np.testing.assert_allclose(found.tree.value, shrunk_values(model.full, 20)[found.tree.ids], atol=1e-12)
    assert found.train_loss == pytest.approx(slow.row_losses(found.tree, table.sample, model.metric).mean())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_untuned_variants_are_scored_by_repeating_them_in_each_fold(algorithm):
    table = random_problem(2, 3, rows=120)
    table = table._replace(fold=np.arange(120, dtype=np.int32) % 3, validation=random_problem(9, 3).sample)
    pruning = [
        "ccp_validation",
        {"method": "ccp_alpha", "alpha": 0.02},
        "rep",
        "rep_graft",
        "pep",
        "mep",
        "ebp",
    ]
    model = fit(table, algorithm=algorithm, folds=3, pruning=pruning)
    sums = np.zeros((len(pruning), 2))
    for fold in range(3):
        held = subset(table, table.fold == fold).sample
        for at, found in enumerate(
            fit(subset(table, table.fold != fold), algorithm=algorithm, folds=0, pruning=pruning).variants
        ):
            sums[at] += [slow.row_losses(found.tree, held, metric).sum() for metric in ("brier", "error")]
    np.testing.assert_allclose([(found.cv_loss, found.cv_error) for found in model.variants], sums / 120)


def test_validation_rows_are_set_aside_by_class():
    table = random_problem(0, 3, rows=300)
    found = variant(table, "rep")
    assert found.tree.counts[0] == pytest.approx(grown(table).full.counts[0] * 2 / 3, abs=1)
    assert (found.grown, found.step) == ("validation_split", None)
