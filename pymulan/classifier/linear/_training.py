"""Fitting every classifier of a label tree."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from ..._util import (
    SINGLE_LANES,
    Array,
    Floats,
    Ints,
    count_workers,
    parallel_map,
    seeded_state,
)
from ._calibration import ALWAYS, N_BINS, NEVER, fit_curves
from ._examples import Examples, extract
from ._fitting import Problem, fit_panel, make_workspace
from ._solver import stored_weights
from ._targets import Siblings, all_siblings
from ._tree import LabelTree, panel_offsets

N_FOLDS = 8
_ENOUGH_HELD_OUT = 500
_FEWEST_TASKS = 32
_TASKS_PER_WORKER = 4

_Job: TypeAlias = tuple[int, Siblings]
"""A panel to fit, after its number."""


class _Fitted(NamedTuple):
    places: Array
    weights: Array
    counts: Array
    priors: Floats
    n_passes: int


def trial_count(n_rows: float) -> int:
    """How many of the folds make up enough held-out rows for calibration."""
    return min(N_FOLDS, math.ceil(_ENOUGH_HELD_OUT * N_FOLDS / n_rows))


def fit_tree(
    problem: Problem,
    examples: Examples,
    Y: sparse.csr_array,
    labels: Ints,
    bounds: Sequence[Ints],
    seed: int,
    n_jobs: int | None,
) -> tuple[LabelTree, int]:
    """The tree, and the most passes that any of its panels took.

    `bounds` cuts `labels` into the nodes of each level, from the root down to the leaves.
    """
    bounds = [*bounds, np.arange(len(labels) + 1)]
    n_children = np.concatenate(
        [np.diff(np.searchsorted(lower, upper)) for upper, lower in pairwise(bounds)]
    )
    children = np.append(1, n_children).cumsum()

    def fit_some(jobs: list[_Job]) -> list[_Fitted]:
        return list(_fit_panels(problem, examples, jobs, seed))

    shares = _shares(list(enumerate(all_siblings(Y, labels, bounds, children))), n_jobs)
    # Joining these at the end would hold the model twice.
    usual_size = 2 * len(examples.values)
    places, weights, starts = np.empty(usual_size, np.uint32), np.empty(usual_size, np.float32), [0]
    counts, priors, n_passes = [], [np.ones(1)], 0
    for panel in chain.from_iterable(parallel_map(fit_some, shares, n_jobs)):
        places = _continued(places, starts[-1], panel.places)
        weights = _continued(weights, starts[-1], panel.weights)
        starts.append(starts[-1] + len(panel.places))
        counts.append(panel.counts)
        priors.append(panel.priors)
        n_passes = max(n_passes, panel.n_passes)
    level_sizes, all_priors = [len(cuts) - 1 for cuts in bounds[1:]], np.concatenate(priors)
    tree = LabelTree(
        children,
        labels,
        panel_offsets(n_children),
        np.array(starts),
        places[: starts[-1]],
        weights[: starts[-1]],
        _curves(np.concatenate(counts), all_priors, level_sizes),
        all_priors,
        examples.width,
    )
    return tree, n_passes


def _continued(room: Array, n_filled: int, more: Array) -> Array:
    """The array, or a longer one, with more after its filled part. The rest costs no memory yet.

    Python's own arrays grow in place, but keep other threads waiting meanwhile.
    """
    end = n_filled + len(more)
    if end > len(room):
        filled, room = room[:n_filled], np.empty(4 * end, room.dtype)
        room[:n_filled] = filled
    room[n_filled:end] = more
    return room


def _shares(jobs: list[_Job], n_jobs: int | None) -> list[list[_Job]]:
    """Runs of about equal work. They are few, since on a cluster each takes the data along."""
    n_shares = max(_TASKS_PER_WORKER * count_workers(n_jobs), _FEWEST_TASKS)
    work = np.cumsum([len(siblings.rows) + 1 for _, siblings in jobs])
    cuts = np.unique(np.searchsorted(work, np.linspace(0, work[-1], n_shares + 1), "right"))
    return [jobs[first:last] for first, last in pairwise(cuts)]


def _fit_panels(
    problem: Problem, examples: Examples, jobs: list[_Job], seed: int
) -> Iterator[_Fitted]:
    room = make_workspace(max(len(siblings.rows) for _, siblings in jobs), examples.width)
    parent = None
    for number, siblings in jobs:
        if siblings.parent != parent:
            parent, data = siblings.parent, extract(examples, siblings.rows)
        counts = np.zeros((SINGLE_LANES, 2, N_BINS), np.float32)
        priors, state = np.empty(len(siblings.starts) - 1), seeded_state(seed + number)
        n_passes = fit_panel(problem, siblings, data, state, room, counts, priors)
        places, weights = stored_weights(room.pruned, data.columns)
        yield _Fitted(places, weights, counts[: len(priors)], priors, n_passes)


def _curves(counts: Array, priors: Floats, level_sizes: list[int]) -> Floats:
    """One for each node. The root has a prior, but no counts."""
    levels = np.split(counts, np.cumsum(level_sizes[:-1], dtype=int))
    curves = np.vstack([ALWAYS, *map(fit_curves, levels)])
    curves[priors == 0], curves[priors == 1] = NEVER, ALWAYS
    return curves
