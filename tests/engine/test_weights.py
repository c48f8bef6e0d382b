import os
import shutil
import subprocess

import numpy as np
import pytest

import engine
from tests.engine import slow
from tests.engine.tables import fit, grown, problem, random_problem, subset

COSTS = np.array([[0.0, 1], [10, 0]])


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_a_weight_is_so_many_copies(seed, classes):
    table = random_problem(seed, classes, rows=200)
    copies = np.random.default_rng(seed).choice([0, 1, 3], 200)
    weighted = grown(table._replace(sample=table.sample._replace(weight=copies.astype(float))))
    repeated = grown(subset(table, np.repeat(np.arange(200), copies)))
    np.testing.assert_equal(weighted.full.splits, repeated.full.splits)
    np.testing.assert_allclose(weighted.full.value, repeated.full.value, atol=1e-12)
    np.testing.assert_allclose(weighted.path[:3], repeated.path[:3], atol=1e-12)
    assert weighted.full.rows[0] == np.count_nonzero(copies)


@pytest.mark.parametrize("algorithm", ["cart", "c4.5"])
def test_the_scale_of_the_weights_changes_nothing(algorithm):
    table = random_problem(0, 3, rows=200, weighted=True)
    scaled = table._replace(sample=table.sample._replace(weight=table.sample.weight * 1000))
    for one, other in zip(
        *(fit(each, algorithm=algorithm).variants for each in (table, scaled)), strict=True
    ):
        assert (one.leaves, one.cv_loss, one.cv_se) == pytest.approx(
            (other.leaves, other.cv_loss, other.cv_se)
        )


def test_class_weights_change_probabilities_but_not_counts():
    tree = grown(problem([0] * 20, [0] * 16 + [1] * 4, 2, class_weight=np.array([1.0, 4]))).full
    assert (tree.counts.tolist(), tree.value[0]) == ([[16, 4]], pytest.approx([0.5, 0.5]))


@pytest.mark.parametrize("algorithm", ["cart", "c4.5"])
def test_costs_leave_the_probabilities_true(algorithm):
    table = random_problem(0, 2, rows=300)._replace(costs=COSTS)
    model = fit(table, algorithm=algorithm)
    assert not {"pep", "mep", "ebp", "cvp"} & {variant.name for variant in model.variants}
    for tree in (model.full, engine.at_size(model.full, 4)):
        assert engine.predict(tree, table.sample.x).value[:, 1].mean() == pytest.approx(table.sample.y.mean())


def test_costs_set_the_label_and_the_risk():
    model = fit(problem([0] * 20, [0] * 16 + [1] * 4, 2, costs=COSTS))
    assert engine.decide(model.full.value, COSTS).tolist() == [1]
    assert (model.metric, *model.path.train_risk, *model.path.cv_loss) == (
        "error",
        pytest.approx(0.8),
        pytest.approx(0.8),
    )


XPRED = """
library(rpart)
d <- read.csv(file("stdin"), header = FALSE, col.names = c("fold", "y", "a", "b"))
m <- rpart(factor(y) ~ a + b, d, parms = list(loss = matrix(c(0, 3, 1, 0), 2)), xval = 0, cp = 0,
           maxdepth = 2, minsplit = 2, minbucket = 1)
predicted <- xpred.rpart(m, xval = d$fold + 1) - 1
cat(m$cptable[, "nsplit"] + 1, colMeans((predicted != d$y) * ifelse(d$y == 1, 3, 1)))
"""


def test_held_out_costs_agree_with_rpart():
    if not shutil.which("Rscript"):
        assert not os.environ.get("CI"), "CI must have R"
        pytest.skip("R is not installed")
    rng = np.random.default_rng(0)
    x, fold = rng.random((2, 2000)), np.arange(2000, dtype=np.int32) % 5
    y = rng.random(2000) < np.where(
        x[0] > 0.5, np.where(x[1] > 0.25, 0.8, 0.05), np.where(x[1] > 0.85, 0.5, 0.02)
    )
    lines = "\n".join(",".join(map(repr, row)) for row in np.column_stack([fold, y, *x]).tolist())
    reply = subprocess.run(["Rscript", "-e", XPRED], input=lines, capture_output=True, text=True, check=True)
    leaves, losses = np.array(reply.stdout.split(), float).reshape(2, -1)[:, ::-1]
    costs = np.array([[0.0, 1], [3, 0]])
    model = fit(problem(x, y, 2, costs=costs, fold=fold), max_depth=2, folds=5, pruning=[])
    assert model.path.leaves.tolist() == leaves.tolist() == [4, 3, 2, 1]
    assert model.path.cv_loss == pytest.approx(losses)
    assert model.path.train_risk[0] == pytest.approx(
        slow.row_losses(model.full, engine.Sample(x, y), "error", costs=costs).mean()
    )
