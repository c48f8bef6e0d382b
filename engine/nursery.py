"""Grows a job's trees, on whichever of its rows."""

import math

import numpy as np

from engine.arrays import Floats
from engine.grow.columns import prepare
from engine.grow.grower import Ground, grow
from engine.grow.rules import C45, CART, ID3, SLACK, Rules
from engine.growth_options import GrowthOptions
from engine.lookahead import grow_looking_ahead
from engine.problem import Problem, Rows
from engine.sampling import altered_priors, mean_one
from engine.shape import leaf_sums
from engine.subtrees import cut_fitted
from engine.tally import SUMS, WEIGHT, Fitted
from engine.tree import UNSEEN

_ALGORITHMS = {"cart": CART, "id3": ID3, "c4.5": C45}


class Nursery:
    def __init__(self, problem: Problem, rows: Rows, options: GrowthOptions, threads: int) -> None:
        self.options, self.classes = options, problem.classes
        self.weight: Floats = rows.weight
        self.priors = None  # The factor by which growth weighs each class, if costs call for any.
        if problem.costs is not None:
            stakes = altered_priors(problem.costs)
            self.weight = mean_one(rows.weight * stakes[rows.y.astype(np.intp)])
            row = rows.picked[0]
            self.priors = stakes * self.weight[row] / (rows.weight[row] * stakes[int(rows.y[row])])
        columns = prepare(rows.x, problem.levels, len(problem.sample.y), threads)
        grain = np.zeros(len(rows.x)) if problem.grain is None else problem.grain
        self.ground = Ground(columns, grain, bool((self.weight[rows.picked] != 1).any()))
        extra = rows.x[:, len(problem.sample.y) :]
        unknown = columns.gaps.any() or np.isnan(extra).any() or (extra[problem.levels > 0] == UNSEEN).any()
        self.shares_rows = options.algorithm != "cart" and bool(unknown)

    def grow(self, rows: Rows) -> Fitted:
        grower = grow_looking_ahead if self.options.lookahead else grow
        fitted = grower(self.ground, self._rules(len(rows.picked)), rows._replace(weight=self.weight))
        if self.options.algorithm == "c4.5":  # It drops the branches that correct no training error.
            fitted = cut_fitted(fitted, leaf_sums(fitted.splits, fitted.errors) < fitted.errors - 1e-3)
        if self.priors is not None:
            fitted.lines[:, SUMS:] /= self.priors
            fitted.lines[:, WEIGHT] = fitted.class_weights.sum(axis=1)
        return fitted

    def _rules(self, rows: int) -> Rules:
        options, algorithm = self.options, _ALGORITHMS[self.options.algorithm]
        split, leaf = float(options.min_samples_split), float(options.min_samples_leaf or 1)
        fraction = options.min_leaf_fraction * rows
        rules = Rules(
            algorithm, self.classes, options.criterion == "entropy", min_gain=float(options.min_gain)
        )
        rules = rules._replace(level_penalty=bool(options.level_penalty and self.ground.columns.levels.any()))
        if options.max_depth is not None:
            rules = rules._replace(max_depth=options.max_depth)
        if algorithm == C45:
            split = max(split, 2 * leaf)
            return rules._replace(split_rows=0.0, leaf_rows=fraction, split_weight=split, leaf_weight=leaf)
        least = max(leaf, fraction)
        return rules._replace(
            split_rows=split, leaf_rows=float(math.ceil(least - SLACK)) if algorithm == CART else least
        )
