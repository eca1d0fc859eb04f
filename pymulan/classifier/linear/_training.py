"""Fitting every classifier of a label tree."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple, TypeAlias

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
from ._targets import Siblings, all_siblings, fill_targets
from ._tree import LabelTree, panel_offsets

# One fold after another is held out for calibration, until they make up enough rows.
_FOLDS = 8
_ENOUGH_HELD_OUT = 500
_HELD_OUT_TOLERANCE = 0.1
_FEWEST_TASKS = 16
_TASKS_PER_WORKER = 4

_Job: TypeAlias = tuple[int, Siblings]
"""A panel to fit, after its number."""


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
    folds = JavaRandom(problem.seed).permutation(Y.shape[0]) % _FOLDS

    def fit_some(jobs: list[_Job]) -> list[_Fitted]:
        return list(_fit_panels(problem, folds, jobs))

    shares = _shares(list(enumerate(all_siblings(Y, labels, bounds, children))), n_jobs)
    # These grow in place, so that the model is never held twice.
    places, weights, starts = array("I"), array("f"), [0]
    counts, priors, n_passes = [], [np.ones(1)], 0
    for panel in chain.from_iterable(parallel_map(fit_some, shares, n_jobs)):
        places.frombytes(panel.places.view(np.uint8).data)
        weights.frombytes(panel.weights.view(np.uint8).data)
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


def _shares(jobs: list[_Job], n_jobs: int | None) -> list[list[_Job]]:
    """Runs of about equal work. They are few, since on a cluster each takes the data along."""
    n_shares = max(_TASKS_PER_WORKER * count_workers(n_jobs), _FEWEST_TASKS)
    work = np.cumsum([len(siblings.rows) + 1 for _, siblings in jobs])
    cuts = np.unique(np.searchsorted(work, np.linspace(0, work[-1], n_shares + 1), "right"))
    return [jobs[first:last] for first, last in pairwise(cuts)]


def _fit_panels(problem: Problem, folds: Ints, jobs: list[_Job]) -> Iterator[_Fitted]:
    n_held_out, parent = min(_FOLDS, -(-_ENOUGH_HELD_OUT * _FOLDS // len(folds))), None
    for number, siblings in jobs:
        if siblings.parent != parent:
            parent, data = siblings.parent, extract(problem.examples, siblings.rows)
            held_out = folds[siblings.rows] == np.arange(n_held_out)[:, None]
        yield _fit_panel(problem, siblings, data, held_out, problem.seed + number)


def _fit_panel(
    problem: Problem, siblings: Siblings, data: Extract, held_out: Bools, seed: int
) -> _Fitted:
    """`held_out` has a mask of rows for each trial fit. The real one goes on from the last."""
    n_rows, width = len(siblings.rows), data.examples.width
    panel = Panel(zero_table(n_rows), zero_table(n_rows), zero_table(width), problem.C)
    priors = fill_targets(siblings, problem.weights, panel.targets)
    state, passes = seeded_state(seed), problem.most_passes
    pruned, counts = zero_table(width), np.zeros((SINGLE_LANES, 2, N_BINS), np.float32)
    for trial, is_held in enumerate(held_out):
        if trial:
            panel.duals[:], panel.weights[:] = 0, 0
        descend(data, panel, np.flatnonzero(~is_held), state, _HELD_OUT_TOLERANCE, passes)
        prune(panel.weights, problem.least_weight, pruned)
        tally(data.examples, np.flatnonzero(is_held), pruned, panel.targets, counts)
    n_passes = descend(data, panel, np.arange(n_rows), state, problem.tolerance, passes)
    prune(panel.weights, problem.least_weight, pruned)
    places, weights = stored_weights(pruned, data.columns)
    return _Fitted(places, weights, counts[: len(priors)], priors, n_passes)


def _curves(counts: Array, priors: Floats, level_sizes: list[int]) -> Floats:
    """One for each node. The root has a prior, but no counts."""
    levels = np.split(counts, np.cumsum(level_sizes[:-1], dtype=int))
    curves = np.vstack([ALWAYS, *map(fit_curves, levels)])
    curves[priors == 0], curves[priors == 1] = NEVER, ALWAYS
    return curves
