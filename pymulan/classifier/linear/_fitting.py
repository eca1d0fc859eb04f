"""Fitting one panel: trial fits that calibrate it, and then the real one.

It is one compiled call, in memory that serves many panels. Threads that often allocate, or often
ask for Python's lock, slow each other down.
"""

from typing import NamedTuple

import numpy as np

from ..._util import SINGLE_LANES, Array, Floats, Ints, hot_subroutine, subroutine, uncounted
from ._calibration import tally
from ._examples import Extract
from ._panels import zero_table
from ._solver import Panel, descend, prune
from ._targets import Siblings, fill_targets

_TRIAL_TOLERANCE = 0.1


class Problem(NamedTuple):
    """What all the panels share.

    Attributes
    ----------
    weights : ndarray
        The rows' weights, with a mean of 1: a heavy row is no more evidence for calibration.
    folds : ndarray
        Each row's fold. The first `n_trials` folds are held out in turn.
    """

    weights: Floats
    folds: Ints
    n_trials: int
    C: float
    tolerance: float
    most_passes: int
    least_weight: float


class Workspace(NamedTuple):
    """Tables with room for the largest panel. `pruned` starts with the last one's result."""

    targets: Array
    duals: Array
    weights: Array
    pruned: Array
    line: Array
    order: Ints


def make_workspace(n_rows: int, width: int) -> Workspace:
    tables = map(zero_table, (n_rows, n_rows, width, width, 1))
    return Workspace._make([*tables, np.empty(n_rows, np.int64)])


@uncounted
def fit_panel(
    problem: Problem,
    siblings: Siblings,
    data: Extract,
    state: Ints,
    room: Workspace,
    counts: Array,
    priors: Floats,
) -> int:
    """Fill in `room.pruned`, the `counts` of `tally` and the `priors`; count the last passes."""
    order = room.order[: len(siblings.rows)]
    of_rows, of_columns = len(order) * SINGLE_LANES, data.examples.width * SINGLE_LANES
    panel = Panel(
        room.targets[:of_rows], room.duals[:of_rows], room.weights[:of_columns], problem.C
    )
    pruned = room.pruned[:of_columns]
    fill_targets(siblings, problem.weights, panel.targets, priors)
    for fold in range(problem.n_trials):
        n_used = _with_fold_last(order, siblings.rows, problem.folds, fold)
        _clear(panel.duals)
        _clear(panel.weights)
        descend(data, panel, order[:n_used], state, _TRIAL_TOLERANCE, problem.most_passes)
        prune(panel.weights, problem.least_weight, pruned)
        tally(data.examples, order[n_used:], pruned, panel.targets, room.line, counts)
    # The last trial has done most of the work.
    n_passes = descend(data, panel, order, state, problem.tolerance, problem.most_passes)
    prune(panel.weights, problem.least_weight, pruned)
    return n_passes


@subroutine
def _with_fold_last(order: Ints, rows: Ints, folds: Ints, fold: int) -> int:
    """List the places of all the rows, and count those that are not in the fold."""
    n_used = 0
    for place, row in enumerate(rows):
        if folds[row] == fold:
            order[len(order) - 1 - (place - n_used)] = place
        else:
            order[n_used] = place
            n_used += 1
    return n_used


@hot_subroutine
def _clear(table: Array) -> None:
    for place in range(len(table)):
        table[place] = 0
