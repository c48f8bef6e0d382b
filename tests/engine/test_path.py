import msgspec
import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import engine
from tests.engine import slow
from tests.engine.tables import fit, grown, problem, public, random_problem, subset

KINDS = [
    (0, "cart", "squared_error"),
    (2, "cart", "misclassification"),
    (3, "cart", "gini"),
    (3, "id3", "entropy"),
    (2, "c4.5", "gini"),
    (3, "c4.5", "misclassification"),
]


@pytest.mark.parametrize(("classes", "algorithm", "risk"), KINDS)
@pytest.mark.parametrize("seed", range(4))
def test_the_path_is_weakest_link_pruning(seed, classes, algorithm, risk):
    model = grown(random_problem(seed, classes, weighted=seed % 2), algorithm=algorithm, risk=risk)
    tree, path, steps = model.full, model.path, slow.weakest_links(model.full)
    assert path.alpha == pytest.approx([alpha for alpha, _ in steps])
    for step, (_, split) in enumerate(steps):
        assert engine.step_at(path, path.alpha[step]) == step
        assert slow.inner_ids(engine.at_alpha(tree, path.alpha[step])) == split
        below = slow.leaves(tree, split)
        assert (path.leaves[step], path.train_risk[step]) == pytest.approx(
            (len(below), tree.risk[below].sum())
        )


@pytest.mark.parametrize(("classes", "algorithm", "risk"), KINDS)
@pytest.mark.parametrize("seed", range(4))
def test_the_best_tree_of_each_size_equals_exhaustive_search(seed, classes, algorithm, risk):
    tree = grown(
        random_problem(seed, classes), algorithm=algorithm, risk=risk, max_depth=4 - (algorithm == "id3")
    ).full
    every = [slow.leaves(tree, split) for split in slow.prunings(tree)]
    scored = [(round(tree.risk[leaves].sum(), 11), len(leaves)) for leaves in every]
    for size in range(1, tree.leaves + 2):
        found = engine.at_size(tree, size)
        expected = min(score for score in scored if score[1] <= size)
        assert (found.risk[found.splits.children == 0].sum(), found.leaves) == pytest.approx(expected)


@pytest.mark.parametrize(("classes", "algorithm", "risk"), KINDS)
@pytest.mark.parametrize("weighted", [False, True])
def test_cross_validation_equals_pruning_each_fold_at_each_alpha(weighted, classes, algorithm, risk):
    table = random_problem(7, classes, rows=60)._replace(fold=np.arange(60, dtype=np.int32) % 3)
    weight = np.repeat([0.5, 1.5], 30) if weighted else np.ones(60)  # Each fold has mean 1.
    table = table._replace(sample=table.sample._replace(weight=weight))
    model = fit(table, algorithm=algorithm, risk=risk, folds=3, pruning=["ccp_min", "ccp_1se"])
    alphas = [*np.sqrt(model.path.alpha[:-1] * model.path.alpha[1:]), np.inf]
    losses = np.empty((len(alphas), 60))
    for fold in range(3):
        tree = grown(subset(table, table.fold != fold), algorithm=algorithm, risk=risk).full
        steps, held = slow.weakest_links(tree), subset(table, table.fold == fold).sample
        losses[:, table.fold == fold] = [
            slow.row_losses(tree, held, model.metric, slow.at_alpha(steps, a)) for a in alphas
        ]
    mean = losses @ weight / 60
    se = np.sqrt((losses - mean[:, None]) ** 2 @ weight / 60 / (60**2 / (weight @ weight)))
    np.testing.assert_allclose([model.path.cv_loss, model.path.cv_se], [mean, se], atol=1e-10)

    def least(means, margin=0.0):
        return max(step for step, value in enumerate(means) if value <= means.min() + margin + 1e-12)

    assert [variant.step for variant in model.variants] == [least(mean), least(mean, se[least(mean)])]
    picks = [least(losses @ (weight * (table.fold != fold))) for fold in range(3)]
    assert model.variants[0].cv_loss == pytest.approx(
        losses[np.take(picks, table.fold), range(60)] @ weight / 60
    )


def test_the_losses_of_the_path_on_other_rows():
    model, held = grown(random_problem(0, 3), algorithm="c4.5"), random_problem(1, 3).sample
    expected = [
        slow.row_losses(model.full, held, "brier", split).mean()
        for _, split in slow.weakest_links(model.full)
    ]
    assert engine.path_losses(model.full, model.path, held, "brier", None) == pytest.approx(expected)


@pytest.mark.parametrize("criterion", ["squared_error", "gini", "entropy"])
def test_the_path_agrees_with_scikit_learn(criterion):
    rng = np.random.default_rng(2)
    x, weight = rng.normal(size=(3, 600)).astype(np.float32), rng.uniform(0.5, 2, 600)  # Weights break ties.
    y, kind, classes = x[0] + x[1] ** 2 + rng.normal(size=600), DecisionTreeRegressor, 0
    if criterion != "squared_error":
        y, kind, classes = np.digitize(y, [0, 1.5]), DecisionTreeClassifier, 3
    peer = kind(criterion=criterion, min_samples_leaf=12).cost_complexity_pruning_path(
        x.T, y, sample_weight=weight
    )
    distinct = np.append(np.diff(peer.ccp_alphas) > 1e-12, True)
    path = grown(
        problem(x, y, classes, weight=weight), criterion=criterion, risk=criterion, min_samples_leaf=12
    ).path
    np.testing.assert_allclose(path.alpha, peer.ccp_alphas[distinct], atol=1e-12)
    np.testing.assert_allclose(path.train_risk, peer.impurities[distinct])


def test_sixty():
    model = fit(public("sixty", "y")[0], risk="misclassification", folds=0, pruning=["pep", "mep"])
    assert model.path.alpha == pytest.approx([0, 1 / 60, 2 / 60])
    assert model.path.leaves.tolist() == [4, 2, 1]
    assert [variant.leaves for variant in model.variants] == [2, 4]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), (1, 1e9)])
def test_the_path_follows_the_scale_of_the_target(scale, shift):
    g, h = np.arange(16) // 8, np.arange(16) % 2
    model = grown(problem([g, h], (10 * g + 2 * h) * scale + shift))
    assert model.path.leaves.tolist() == [4, 2, 1]
    assert model.path.alpha / scale**2 == pytest.approx([0, 0.5, 25], rel=1e-12)
    three = engine.at_size(model.full, 3)
    assert three.risk[three.splits.children == 0].sum() / scale**2 == pytest.approx(0.5)


def test_trees_and_paths_come_back_from_bytes():
    for model in (fit(random_problem(0, 3), pruning=[]), grown(random_problem(0, 0))):
        np.testing.assert_equal(engine.unpack_tree(engine.pack(model.full)), model.full)
        np.testing.assert_equal(engine.unpack_path(engine.pack(model.path)), model.path)
    with pytest.raises(engine.Refusal, match="format 200"):
        engine.unpack_path(msgspec.msgpack.encode([200, "anything"]))
