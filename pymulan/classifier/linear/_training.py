"""Fitting every classifier of a label tree."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._util import (
    SINGLE_LANES,
    Array,
    Bools,
    Floats,
    Ints,
    JavaRandom,
    count_workers,
    parallel_map,
    seeded_state,
)
from ._calibration import ALWAYS, N_BINS, NEVER, fit_curves, tally
from ._examples import Examples, Extract, extract
from ._panels import zero_table
from ._solver import Panel, descend, prune, stored_weights
from ._tree import LabelTree, panel_offsets

# One fold after another is held out for calibration, until they make up enough rows.
_FOLDS = 8
_ENOUGH_HELD_OUT = 500
_HELD_OUT_TOLERANCE = 0.1
# Singles must hold products of two costs.
_COST_RANGE = 1e-12, 1e12
_FEWEST_TASKS = 16
_TASKS_PER_WORKER = 4
_TRUE = 2


@dataclass(frozen=True)
class Problem:
    """What all the panels share."""

    examples: Examples
    weights: Floats  # with a mean of 1, since a heavy row is no more evidence for calibration
    C: float
    tolerance: float
    most_passes: int
    least_weight: float
    seed: int


class _Job(NamedTuple):
    """A panel to fit, on the `rows` of its parent. The rest are its lanes' columns of `_marks`."""

    number: int
    parent: int
    rows: Ints
    starts: Ints
    marked_rows: Ints
    marks: Array


class _Fitted(NamedTuple):
    places: Array
    weights: Array
    counts: Array
    priors: Floats
    n_passes: int


def fit_tree(
    problem: Problem, Y: sparse.csr_array, labels: Ints, bounds: Sequence[Ints], n_jobs: int | None
) -> tuple[LabelTree, int]:
    """The tree, and the most passes that any of its panels took.

    `bounds` cuts `labels` into the nodes of each level, from the root down to the leaves.
    """
    bounds = [*bounds, np.arange(len(labels) + 1)]
    n_children = np.concatenate(
        [np.diff(np.searchsorted(lower, upper)) for upper, lower in pairwise(bounds)]
    )
    children = np.append(1, n_children).cumsum()
    marks = sparse.hstack([_marks(Y, labels, cuts) for cuts in bounds], format="csc")
    folds = JavaRandom(problem.seed).permutation(Y.shape[0]) % _FOLDS

    def fit_some(jobs: list[_Job]) -> list[_Fitted]:
        return list(_fit_panels(problem, folds, jobs))

    shares = _shares(list(_jobs(marks, children)), n_jobs)
    # These grow in place, so that the model is never held twice.
    places, weights, starts = array("I"), array("f"), [0]
    counts, priors, n_passes = [], [np.ones(1)], 0
    for panel in chain.from_iterable(parallel_map(fit_some, shares, n_jobs)):
        places.frombytes(panel.places.tobytes())
        weights.frombytes(panel.weights.tobytes())
        starts.append(len(places))
        counts.append(panel.counts)
        priors.append(panel.priors)
        n_passes = max(n_passes, panel.n_passes)
    level_sizes = [len(cuts) - 1 for cuts in bounds[1:]]
    tree = LabelTree(
        children,
        labels,
        panel_offsets(n_children),
        np.array(starts),
        np.asarray(places),
        np.asarray(weights),
        _curves(np.concatenate(counts), np.concatenate(priors), level_sizes),
        np.concatenate(priors),
        problem.examples.width,
    )
    return tree, n_passes


def _marks(Y: sparse.csr_array, labels: Ints, cuts: Ints) -> sparse.csc_array:
    """Rows x nodes: `_TRUE` if a label beneath is true, or else the share of those missing.

    So 1 less than a mark is the row's target: 1, or -1 times the share that is known to be false.
    """
    sizes = np.diff(cuts)
    nodes = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[np.argsort(labels)][Y.indices]
    cells = np.where(Y.data == 1, _TRUE, 1 / sizes[nodes])
    marks = sparse.csr_array((cells, nodes, Y.indptr), shape=(Y.shape[0], len(sizes))).tocsc()
    marks.sum_duplicates()
    marks.data = np.minimum(marks.data, _TRUE).astype(np.float32)
    return marks


def _jobs(marks: sparse.csc_array, children: Ints) -> Iterator[_Job]:
    number = 0
    for parent, (first, last) in enumerate(pairwise(children.tolist())):
        own = slice(marks.indptr[parent], marks.indptr[parent + 1])
        rows = marks.indices[own][marks.data[own] == _TRUE] if parent else np.arange(marks.shape[0])
        rows = rows.astype(np.int64)
        for child in range(first, last, SINGLE_LANES):
            starts = marks.indptr[child : min(child + SINGLE_LANES, last) + 1]
            cells = slice(starts[0], starts[-1])
            yield _Job(number, parent, rows, starts, marks.indices[cells], marks.data[cells])
            number += 1


def _shares(jobs: list[_Job], n_jobs: int | None) -> list[list[_Job]]:
    """Runs of about equal work. They are few, since on a cluster each takes the data along."""
    n_shares = max(_TASKS_PER_WORKER * count_workers(n_jobs), _FEWEST_TASKS)
    work = np.cumsum([len(job.rows) + 1 for job in jobs])
    cuts = np.unique(np.searchsorted(work, np.linspace(0, work[-1], n_shares + 1), "right"))
    return [jobs[first:last] for first, last in pairwise(cuts)]


def _fit_panels(problem: Problem, folds: Ints, jobs: list[_Job]) -> Iterator[_Fitted]:
    n_held_out = min(_FOLDS, -(-_ENOUGH_HELD_OUT * _FOLDS // len(folds)))
    for _, group in groupby(jobs, lambda job: job.parent):
        siblings = list(group)
        rows = siblings[0].rows
        data, held_out = extract(problem.examples, rows), folds[rows] == np.c_[:n_held_out]
        for job in siblings:
            yield _fit_panel(problem, job, data, held_out)


def _fit_panel(problem: Problem, job: _Job, data: Extract, held_out: Bools) -> _Fitted:
    """`held_out` has a mask of rows for each trial fit. The real one goes on from the last."""
    n_rows, n_lanes, width = len(job.rows), len(job.starts) - 1, data.examples.width
    row_weights = problem.weights[job.rows]
    targets, priors = _targets(job, row_weights)
    costs = np.clip(problem.C * row_weights, *_COST_RANGE).astype(np.float32)
    panel = Panel(zero_table(n_rows), zero_table(n_rows), zero_table(width))
    np.multiply(targets, 2 * costs[:, None], out=panel.pulls.reshape(targets.shape))
    state, passes = seeded_state(problem.seed + job.number), problem.most_passes
    pruned, counts = zero_table(width), np.zeros((SINGLE_LANES, 2, N_BINS), np.float32)
    for trial, is_held in enumerate(held_out):
        if trial:
            panel.duals[:], panel.weights[:] = 0, 0
        descend(data, panel, np.flatnonzero(~is_held), state, _HELD_OUT_TOLERANCE, passes)
        prune(panel.weights, problem.least_weight, pruned)
        tally(data.examples, np.flatnonzero(is_held), pruned, targets, row_weights, counts)
    n_passes = descend(data, panel, np.arange(n_rows), state, problem.tolerance, passes)
    prune(panel.weights, problem.least_weight, pruned)
    places, weights = stored_weights(pruned, data.columns)
    return _Fitted(places, weights, counts[:n_lanes], priors[:n_lanes], n_passes)


def _targets(job: _Job, row_weights: Floats) -> tuple[Array, Floats]:
    """Rows x lanes, and each lane's share of positives. One with a single class takes no part."""
    places = np.searchsorted(job.rows, job.marked_rows)
    is_here = np.append(job.rows, -1)[places] == job.marked_rows
    lanes = np.repeat(np.arange(len(job.starts) - 1), np.diff(job.starts))
    places, lanes, marks = places[is_here], lanes[is_here], job.marks[is_here]

    def by_lane(amounts: Array) -> Floats:
        return np.bincount(lanes, amounts, SINGLE_LANES)

    positives = by_lane(row_weights[places] * (marks == _TRUE))
    unknown = by_lane(row_weights[places] * marks * (marks < _TRUE))
    priors = positives / np.where(
        positives > 0, np.maximum(row_weights.sum() - unknown, positives), 1
    )
    # Sums of weights are rounded, so a lane without negatives is told by counting.
    priors[(positives > 0) & (by_lane(marks >= 1) == len(job.rows))] = 1
    is_open = (priors > 0) & (priors < 1)
    targets = np.tile(-is_open.astype(np.float32), (len(job.rows), 1))
    targets[places, lanes] += marks * is_open[lanes]
    return targets, priors


def _curves(counts: Array, priors: Floats, level_sizes: list[int]) -> Floats:
    """One for each node. The root has a prior, but no counts."""
    levels = np.split(counts, np.cumsum(level_sizes[:-1], dtype=int))
    curves = np.vstack([ALWAYS, *map(fit_curves, levels)])
    curves[priors == 0], curves[priors == 1] = NEVER, ALWAYS
    return curves
