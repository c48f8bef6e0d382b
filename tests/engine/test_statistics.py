"""Tables whose truth is known."""

import numpy as np
import pytest

import engine
from tests.engine.tables import fit, grown, problem, public, variant


def test_a_rare_event_keeps_its_two_leaves():
    table = problem([0] * 160 + [1] * 40, [1] * 4 + [0] * 156 + [1] * 12 + [0] * 28, 2)
    assert [fit(table, seed=seed).chosen.leaves for seed in range(5)] == [2] * 5
    assert fit(table, risk="misclassification").chosen.leaves == 1


def test_a_weak_but_real_signal_is_kept():
    rng = np.random.default_rng(0)
    x = rng.random((3, 40_000))
    model = fit(
        problem(x, rng.random(40_000) < np.where(x[0] > 0.7, 0.02, 0.005), 2), pruning=["ccp_1se", "shrunk"]
    )
    assert (model.variants[0].leaves, model.chosen.leaves) == (1, 2)


def test_a_table_without_noise_is_served_exactly():
    g, h = np.arange(16) // 8, np.arange(16) % 2
    model = fit(problem([g, h], 10 * g + 2 * h))
    tree = next(found.tree for found in model.variants if found.name == model.chosen.subtree)
    assert sorted(tree.value[tree.splits.children == 0, 0]) == [0, 2, 10, 12]


def test_flipped_labels_are_pruned_away():
    x = np.arange(1, 101)
    table = problem(x, (x > 50) ^ np.isin(x, [10, 30, 70, 90]), 2)
    assert [fit(table, seed=seed).chosen.leaves for seed in range(5)] == [2] * 5


@pytest.mark.parametrize(("classes", "algorithm"), [(0, "cart"), (2, "cart"), (3, "c4.5")])
@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_learnt_from_noise(seed, classes, algorithm):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, classes, 600) if classes else rng.normal(size=600)
    model = fit(problem(rng.normal(size=(8, 600)), y, classes), algorithm=algorithm)
    assert model.chosen.leaves <= 2
    assert all(found.cv_loss > model.path.cv_loss[-1] - 2 * found.cv_se - 1e-9 for found in model.variants)


@pytest.mark.parametrize(
    ("y", "classes"), [([0] * 5, 1), ([2.5] * 5, 0), ([0, 1], 2), ([1.0], 0), ([0, 0, 0, 1], 2)]
)
def test_tiny_and_constant_targets_train(y, classes):
    model = fit(problem(np.arange(len(y)), y, classes))
    assert model.chosen.leaves == 1
    assert all(np.isfinite(found.train_loss) and np.isfinite(found.cv_loss or 0) for found in model.variants)


def digits(rng, rows):
    lights = [
        "1110111",
        "0010010",
        "1011101",
        "1011011",
        "0111010",
        "1101011",
        "1101111",
        "1010010",
        "1111111",
        "1111011",
    ]
    y = rng.integers(0, 10, rows)
    return problem(
        (np.array([list(digit) for digit in lights])[y] == "1").T ^ (rng.random((7, rows)) < 0.1), y, 10
    )


def waveform(rng, rows):
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[11], [15], [7]])), 0)
    y, mix = rng.integers(0, 3, rows), rng.random((rows, 1))
    x = mix * waves[np.take([0, 0, 1], y)] + (1 - mix) * waves[np.take([1, 2, 2], y)]
    return problem((x + rng.normal(size=x.shape)).T, y, 3)


@pytest.mark.parametrize(
    ("make", "rows", "low", "high"), [(digits, 200, 0.28, 0.35), (waveform, 300, 0.27, 0.34)]
)
def test_breimans_problems(make, rows, low, high):
    errors = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        tree, held = variant(make(rng, rows), "ccp_min", folds=10).tree, make(rng, 2000).sample
        errors.append((engine.decide(engine.predict(tree, held.x).value, None) != held.y).mean())
    assert low < np.mean(errors) < high


def test_lookahead_sees_exclusive_or():
    table, _ = public("xor", "y")
    assert (grown(table).full.leaves > 20, grown(table, lookahead=True).full.leaves) == (True, 4)
    assert grown(table, lookahead=True, max_depth=1).full.leaves == 2
    assert grown(table, lookahead=True, min_gain=0.2).full.leaves == 1


@pytest.mark.parametrize("rows", [200, 3000])
@pytest.mark.parametrize(("levels", "centre", "classes"), [(0, 0, 2), (0, 0.3, 2), (6, 0, 2), (0, 0.1, 0)])
def test_lookahead_sees_it_among_noise(rows, levels, centre, classes):
    rng = np.random.default_rng(rows)
    x = rng.uniform(-1, 1, (22, rows))
    y = (x[7] > centre) ^ (x[15] > -centre)
    if levels:
        x[[7, 15]] = rng.integers(0, levels, (2, rows))
        y = (x[7] + x[15]) % 2 == 1
    y = y ^ (rng.random(rows) < 0.05) if classes else y + rng.normal(0, 0.3, rows)
    table = problem(x, y, classes, np.isin(np.arange(22), [7, 15]) * levels)
    model = fit(table, lookahead=True, folds=5)
    four = engine.at_size(model.full, 4)
    assert sorted(four.splits.feature[four.splits.children > 0]) in ([7, 7, 15], [7, 15, 15])
    assert four.risk[four.splits.children == 0].sum() < 0.12  # The noise alone is about 0.09.
    assert not classes or model.chosen.leaves == 4
