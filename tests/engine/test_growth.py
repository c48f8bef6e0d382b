import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

import engine
from engine import arranging
from engine.grow import grower
from tests.engine import slow
from tests.engine.tables import fit, grown, problem, public, random_problem


def rows_by_node(tree, x):
    found = [[] for _ in tree.ids]
    for index, row in enumerate(x.T):
        for node, _ in slow.way(tree, row):
            found[node].append(index)
    return [np.array(rows) for rows in found]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("classes", "criterion"),
    [(0, "squared_error"), (2, "gini"), (2, "entropy"), (4, "gini"), (10, "entropy")],
)
@pytest.mark.parametrize(("seed", "least"), [(0, 1), (1, 1), (2, 4)])
def test_every_split_is_the_best_of_all(seed, least, classes, criterion, weighted):
    table = random_problem(seed, classes, weighted=weighted)
    if least > 1:  # With a minimum, the best subset of levels need not be a head of their order.
        table = table._replace(levels=np.zeros_like(table.levels))
    tree = grown(table, criterion=criterion, min_samples_leaf=least).full
    x, y, weight = table.sample
    weight = np.ones(len(y)) if weight is None else weight
    by_node = rows_by_node(tree, x)
    for node, rows in enumerate(by_node):
        assert tree.rows[node] == len(rows)
        best = slow.best_split(table, rows, criterion, least)
        assert bool(slow.children(tree, node)) == (best is not None and len(set(y[rows])) > 1)
        if sides := [by_node[child] for child in slow.children(tree, node)]:
            own, *below = (slow.impurity(y[part], weight[part], criterion) for part in (rows, *sides))
            assert own - sum(below) == pytest.approx(best[0], abs=1e-9)
            assert tree.splits.feature[node] == best[1]
            assert table.levels[best[1]] or list(sides[0]) == list(rows[best[2]])


def test_many_levels_are_parted_exactly_for_a_numeric_target():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 5000, 2000)
    table = problem(x, rng.normal(size=2000), levels=[5000])
    tree = grown(table).full
    assert tree.leaves == len(set(x))
    means = np.bincount(x, table.sample.y)[x] / np.bincount(x)[x]
    ordered = grown(problem(means, table.sample.y))
    np.testing.assert_allclose(grown(table).path.train_risk, ordered.path.train_risk)


def test_a_column_of_many_levels_must_beat_what_it_gains_by_chance():
    rng = np.random.default_rng(0)
    key, x = rng.integers(0, 200, 1000), rng.normal(size=1000)
    table = problem([key, x], (x > 0) / 2 + rng.normal(size=1000), levels=[200, 0])
    assert [grown(table, level_penalty=on).full.splits.feature[0] for on in (False, None)] == [0, 1]


@pytest.mark.parametrize(("classes", "criterion"), [(2, "gini"), (2, "entropy"), (3, "gini")])
def test_a_heavy_rare_class_does_not_let_many_levels_win_by_chance(classes, criterion):
    rng = np.random.default_rng(0)
    key, x = rng.integers(0, 200, 20_000), rng.normal(size=20_000)
    y = (rng.random(20_000) < np.where(x > 0, 0.04, 0.02)) * rng.integers(1, classes, 20_000)
    table = problem([key, x], y, classes, [200, 0], np.where(y > 0, 30, 1))
    roots = (grown(table, level_penalty=on, criterion=criterion, max_depth=1).full for on in (False, None))
    assert [tree.splits.feature[0] for tree in roots] == [0, 1]


def test_sixty_levels_are_grouped_by_their_class():
    x = np.arange(1200) % 60
    assert grown(problem(x, x * 7 % 3, 3, [60])).full.leaves == 3


def test_pre_pruning_matches_scikit_learn():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(4, 500)).astype(np.float32)
    y = x[0] * x[1] + rng.normal(size=500)
    options = {"max_depth": 6, "min_samples_split": 25, "min_samples_leaf": 9}
    expected = DecisionTreeRegressor(**options).fit(x.T, y).predict(x.T)
    table = problem(x, y)
    np.testing.assert_allclose(
        engine.predict(grown(table, **options).full, table.sample.x).value[:, 0], expected
    )


def test_min_gain_is_the_fall_in_the_nodes_own_impurity():
    table = problem([0, 0, 1, 1], [0, 0, 1, 1], 2)
    assert [grown(table, min_gain=gain).full.leaves for gain in (0.5, 0.51)] == [2, 1]


def test_an_impure_node_splits_at_zero_gain():
    assert grown(problem([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 0], 2)).full.leaves == 4


@pytest.mark.parametrize("copies", [1, 10])  # One is counted, and ten times the values are sorted.
@pytest.mark.parametrize(
    ("start", "step"), [(1.7e9, 1), (1e-9, 1e-9), (1.6e308, 1e304), (1.0, 2**-52), (-1e-322, 5e-324)]
)
def test_values_are_parted_at_any_scale(start, step, copies):
    x = start + step * np.arange(10 * copies)
    y = np.arange(len(x)) >= len(x) // 2
    order = np.random.default_rng(0).permutation(len(x))
    tree = grown(problem(x[order], y[order], 2)).full
    assert tree.leaves == 2
    assert x[~y].max() <= tree.splits.threshold[0] < x[y].min()


def test_thresholds_are_short_and_dates_whole():
    assert grown(problem([0.1, 0.2], [0, 1], 2)).full.splits.threshold[0] == 0.15
    assert grown(problem([0, 30], [0, 1], 2, grain=np.array([10.0]))).full.splits.threshold[0] == 10


def test_what_a_node_never_saw_follows_its_heavier_child():
    tree = grown(problem([0, 1, 1, 1], [0, 1, 1, 1], 2, [3])).full
    assert engine.predict(tree, np.array([[np.nan, 2, engine.UNSEEN, 0]])).value[:, 1].tolist() == [
        1,
        1,
        1,
        0,
    ]


def test_a_tree_thousands_deep():
    table = problem(np.arange(3000), np.arange(3000) % 2, 2)
    model = fit(table, folds=2)
    assert engine.depths(model.full.splits).max() == 2999
    assert (engine.predict(model.full, table.sample.x).value[:, 1] == table.sample.y).all()


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c4.5"])
def test_min_leaf_fraction_holds_in_every_variant(algorithm):
    model = fit(
        random_problem(3, 3, rows=400, weighted=True), algorithm=algorithm, min_leaf_fraction=0.03, folds=3
    )
    assert model.full.leaves > 5
    for tree in (model.full, *(variant.tree for variant in model.variants)):
        assert tree.rows[tree.rows > 0].min() >= 0.03 * tree.rows[0] - 1e-6


@pytest.mark.parametrize("algorithm", ["cart", "c4.5"])
def test_threads_change_nothing(algorithm):
    table = random_problem(4, 3, rows=4000)
    one, three = (fit(table, threads, algorithm=algorithm, folds=3) for threads in (1, 3))
    assert engine.pack(one.path) == engine.pack(three.path)
    for left, right in zip(one.variants, three.variants, strict=True):
        assert left._replace(tree=engine.pack(left.tree)) == right._replace(tree=engine.pack(right.tree))


@pytest.mark.parametrize(
    ("classes", "algorithm", "given"),
    [(0, "cart", "fold"), (2, "cart", "validation"), (3, "cart", None), (3, "c4.5", None)],
)
def test_arranging_the_rows_changes_nothing(monkeypatch, classes, algorithm, given):
    table = random_problem(6, classes, rows=1500, weighted=True)
    table.sample.weight[::7] = 0
    extras = {"fold": np.arange(1500, dtype=np.int32) // 500, "validation": random_problem(7, classes).sample}
    table = table._replace(**{given: extras[given]}) if given else table
    x = table.sample.x.copy()
    assert (arranging.leaf_order(table, 1) != np.arange(1500)).mean() > 0.9
    plain = fit(table, algorithm=algorithm, folds=3)
    monkeypatch.setattr(arranging, "FEWEST_ROWS", 0)
    arranged = fit(table, algorithm=algorithm, folds=3)
    np.testing.assert_equal(table.sample.x, x)
    np.testing.assert_equal(arranged.full.splits.feature, plain.full.splits.feature)
    np.testing.assert_equal(arranged.full.splits.threshold, plain.full.splits.threshold)
    np.testing.assert_allclose(arranged.path.cv_loss, plain.path.cv_loss)
    for left, right in zip(arranged.variants, plain.variants, strict=True):
        assert (left.leaves, left.cv_loss) == (right.leaves, pytest.approx(right.cv_loss))


def test_a_tree_that_outgrows_its_room_is_grown_again(monkeypatch):
    table = random_problem(5, 3)
    expected = engine.pack(grown(table).full)
    monkeypatch.setattr(grower, "_FIRST_LINES", 20)
    assert engine.pack(grown(table).full) == expected
    monkeypatch.setattr(grower, "MOST_NODES", 20)
    with pytest.raises(engine.Refusal, match="more than 20 nodes"):
        grown(table)


def test_id3_on_the_textbook_tables():
    weather, names = public("weather", "play")
    tree = grown(weather, algorithm="id3").full
    assert (tree.leaves, names[tree.splits.feature[0]]) == (5, "outlook")
    assert grown(public("contact-lenses", "contact-lenses")[0], algorithm="id3").full.leaves == 9


@pytest.mark.parametrize(
    ("name", "target", "full", "pruned"),
    [  # Leaves, nodes and training errors of Weka 3.6.14's J48, with -U and at its defaults.
        ("contact-lenses", "contact-lenses", (4, 7, 2), (4, 7, 2)),
        ("labor", "class", (13, 22, 2), (3, 5, 7)),
        ("soybean", "class", (120, 174, 15), (60, 92, 25)),
        ("credit-g", "class", (334, 441, 60), (98, 135, 145)),
        ("credit-data", "Status", (692, 1112, 340), (305, 509, 505)),
    ],
)
def test_c45_gives_the_trees_of_j48(name, target, full, pruned):
    table, _ = public(name, target)
    model = fit(table, algorithm="c4.5", folds=0, pruning=["ebp"])
    for tree, expected in ((model.full, full), (model.variants[0].tree, pruned)):
        errors = engine.decide(engine.predict(tree, table.sample.x).value, None) != table.sample.y
        assert (tree.leaves, len(tree.ids), errors.sum()) == expected


def test_a_missing_value_mixes_the_branches():
    y = [1] * 24 + [0] * 36 + [1] * 36 + [0] * 4
    tree = grown(problem([0] * 60 + [1] * 40, y, 2, [2]), algorithm="c4.5").full
    prediction = engine.predict(tree, np.array([[np.nan, engine.UNSEEN, 1]]))
    assert prediction.value[:, 1] == pytest.approx([0.6, 0.6, 0.9])
    assert (prediction.leaf.tolist(), prediction.shared.tolist()) == ([1, 1, 2], [True, True, False])
