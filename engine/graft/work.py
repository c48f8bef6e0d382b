"""The memory that grafting works in. As in growth, a node owns a run of slots, and each slot holds a row."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints, Longs
from engine.fit import Grown, Job
from engine.problem import Rows
from engine.tally import MEAN, line_width
from engine.tree import Splits

TRAINING, VALIDATION = range(2)


class Work(NamedTuple):
    splits: Splits  # a copy, which grafts overwrite
    rows: Rows  # training and validation rows together; a numeric target is taken about its mean
    role: Ints  # by row: TRAINING or VALIDATION
    classes: int
    costs: Floats
    leaf_rows: float  # the least that a graft may leave in a leaf that is not empty
    shares_rows: bool
    row: Ints  # by slot
    part: Floats
    side: Ints
    value: Floats  # room for one run
    # By node. In regression a line holds plain sums of values and of squares, so that lines add up.
    lines: Floats  # (nodes, 2 roles, width)
    trial: Floats  # the same, as a graft under trial would make them
    trial_share: Floats
    runs: Longs  # (nodes, 2): start and stop
    trial_runs: Longs
    errors: Floats  # of the node's pruned branch
    leaves: Longs
    settled: Flags  # whether the branch is fully pruned for the rows in `lines`
    visits: Longs  # stacks
    pours: Longs


def new_work(job: Job, grown: Grown, validation: Ints, room: int) -> Work:
    fitted, training = grown.fitted, grown.rows
    nodes, picked = len(fitted.lines), np.sort(np.append(training.picked, validation))
    role = np.zeros(len(training.y), np.int32)
    role[validation] = VALIDATION
    row, part = np.empty(room, np.int32), np.empty(room)
    row[: len(picked)], part[: len(picked)] = picked, 1
    y = training.y if fitted.classes else training.y - fitted.lines[0, MEAN]
    lines, trial = np.zeros((2, nodes, 2, line_width(fitted.classes)))
    runs, trial_runs = np.empty((2, nodes, 2), np.int64)
    return Work(
        splits=Splits._make(array.copy() for array in fitted.splits),
        rows=Rows(training.x, y, training.weight, picked),
        role=role,
        classes=fitted.classes,
        costs=job.objective.cost_matrix,
        leaf_rows=float(job.nursery.options.min_leaf_fraction * len(training.picked)),
        shares_rows=job.nursery.shares_rows,
        row=row,
        part=part,
        side=np.empty(room, np.int32),
        value=np.empty(len(picked)),
        lines=lines,
        trial=trial,
        trial_share=np.empty(nodes),
        runs=runs,
        trial_runs=trial_runs,
        errors=np.zeros(nodes),
        leaves=np.zeros(nodes, np.int64),
        settled=np.zeros(nodes, np.bool_),
        visits=np.empty((nodes + 1, 4), np.int64),
        pours=np.empty((nodes + 1, 3), np.int64),
    )
