"""Grows, prunes and applies decision trees. It knows arrays and trees, and nothing of the service."""

from engine.errors import Refusal
from engine.ladder import path_losses
from engine.model import Choice, Model, Variant
from engine.objective import Metric
from engine.options import Options
from engine.path import Path, step_at
from engine.prediction import Prediction, decide, predict
from engine.problem import Problem, Sample
from engine.shape import depths, parents
from engine.sizes import at_size
from engine.storage import pack, unpack_path, unpack_tree
from engine.subtrees import at_alpha, importance, narrow
from engine.threads import cores
from engine.training import train
from engine.tree import SHARED, UNSEEN, Splits, Tree
from engine.warming import warm_up

VERSION = "1"
"""It rises whenever the same data and options can give another model."""

__all__ = [
    "SHARED",
    "UNSEEN",
    "VERSION",
    "Choice",
    "Metric",
    "Model",
    "Options",
    "Path",
    "Prediction",
    "Problem",
    "Refusal",
    "Sample",
    "Splits",
    "Tree",
    "Variant",
    "at_alpha",
    "at_size",
    "cores",
    "decide",
    "depths",
    "importance",
    "narrow",
    "pack",
    "parents",
    "path_losses",
    "predict",
    "step_at",
    "train",
    "unpack_path",
    "unpack_tree",
    "warm_up",
]
