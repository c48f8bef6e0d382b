"""Times one Python peer, in the peers' own environment: trees.py PEER FOLDER classification|regression"""

import sys
import time
from pathlib import Path

import numpy as np

CORES = 2


def scikit_learn(x, y, classify):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    kind = DecisionTreeClassifier if classify else DecisionTreeRegressor
    return lambda: kind(min_samples_split=20, min_samples_leaf=7).fit(x, y)


def xgboost(x, y, classify):
    """One round of squared error without shrinkage is a CART tree; for two classes, a Gini tree."""
    import xgboost

    options = {"tree_method": "exact", "max_depth": 30, "min_child_weight": 7, "lambda": 0, "nthread": CORES}
    return lambda: xgboost.train(options, xgboost.DMatrix(x, y), 1)


def ydf(x, y, classify):
    import ydf

    task = ydf.Task.CLASSIFICATION if classify else ydf.Task.REGRESSION
    table = {f"x{at}": np.ascontiguousarray(column) for at, column in enumerate(x.T)}
    table["y"] = y.astype(int) if classify else y
    options = {"min_examples": 7, "max_depth": -1, "validation_ratio": 0.0, "num_threads": CORES}
    return lambda: ydf.CartLearner(label="y", task=task, **options).train(table, verbose=0)


def onedal(x, y, classify):
    from sklearnex.ensemble import RandomForestClassifier, RandomForestRegressor

    kind = RandomForestClassifier if classify else RandomForestRegressor
    options = {"max_features": None, "min_samples_split": 20, "min_samples_leaf": 7, "n_jobs": CORES}
    return lambda: kind(n_estimators=1, bootstrap=False, **options).fit(x, y)


def grid_search(x, y, classify):
    from sklearn.model_selection import GridSearchCV
    from sklearn.tree import DecisionTreeClassifier

    def search():
        alphas = DecisionTreeClassifier().cost_complexity_pruning_path(x, y).ccp_alphas
        GridSearchCV(DecisionTreeClassifier(), {"ccp_alpha": alphas.clip(0)}, cv=10, n_jobs=CORES).fit(x, y)

    return search


if __name__ == "__main__":
    peer, folder, task = sys.argv[1:]
    columns = len(Path(folder, "kinds").read_text().split())
    cells = np.fromfile(Path(folder, "cells")).reshape(columns, -1)
    train, times = (
        globals()[peer](np.ascontiguousarray(cells[:-1].T), cells[-1], task == "classification"),
        [],
    )
    while len(times) < 3 and sum(times) < 6:
        start = time.perf_counter()
        train()
        times.append(time.perf_counter() - start)
    print(min(times))
