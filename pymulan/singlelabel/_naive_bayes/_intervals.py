"""Numeric columns as nominal ones, cut into intervals for each target."""

from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, check_interrupt, compiled, inlined, sort_as_weka
from ...data import Features
from .._mdl_cuts import CutRule, mdl_cuts
from ._numeric import labelled_groups

_WEKAS_FILTER = CutRule(among_values=False, least_share=0.0)


class Intervals(NamedTuple):
    """List `numeric column * targets + target` has the cuts `cuts[starts[i]:starts[i + 1]]`.

    Its intervals are one more, and their `probabilities` by class begin at `starts[i] + i`.
    """

    starts: Ints
    cuts: Floats
    probabilities: Floats


def fit_intervals(features: Features, targets: Ints, n_classes: int, weights: Floats) -> Intervals:
    numeric, n_targets = np.flatnonzero(features.n_values == 0), len(targets)
    found = []
    for group, rows in labelled_groups(targets):
        classes = targets[group]
        # Weka sorts from the last column to the first, and adds weights in the order that is left.
        for place in reversed(range(len(numeric))):
            check_interrupt()
            values = features.column(numeric[place])[rows]
            is_missing = np.isnan(values)
            values[is_missing] = np.inf
            sort_as_weka(values, rows)
            known = rows[: len(rows) - np.count_nonzero(is_missing)]
            owners, cuts = mdl_cuts(
                values[: len(known)], classes[:, known], weights[known], n_classes, _WEKAS_FILTER
            )
            found.append((place * n_targets + group[owners], cuts))

    lists, cuts = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(lists, kind="stable")
    starts = np.searchsorted(lists[order], np.arange(len(numeric) * n_targets + 1))
    intervals = Intervals(starts, cuts[order], np.ones((len(cuts) + len(starts) - 1, n_classes)))
    for place in np.unique(lists // n_targets).tolist():
        check_interrupt()
        _estimate(features.column(numeric[place]).copy(), targets, weights, place, intervals)
    return intervals


@compiled
def _estimate(
    cells: Floats, targets: Ints, weights: Floats, place: int, intervals: Intervals
) -> None:
    """Fill in one column's probabilities, which start as the ones of Laplace's correction."""
    for target, classes in enumerate(targets):
        cuts, counts = list_of(intervals, place * len(targets) + target)
        if len(cuts):
            for row, cell in enumerate(cells):
                if classes[row] >= 0 and not np.isnan(cell):
                    counts[interval_of(cell, cuts), classes[row]] += weights[row]
            for k in range(counts.shape[1]):
                total = counts[:, k].sum()
                for interval in range(len(counts)):
                    counts[interval, k] /= total


@inlined
def list_of(intervals: Intervals, index: int) -> tuple[Floats, Floats]:
    """The cuts and the probabilities of one column for one target."""
    start, stop = intervals.starts[index], intervals.starts[index + 1]
    return intervals.cuts[start:stop], intervals.probabilities[start + index : stop + index + 1]


@inlined
def interval_of(cell: float, cuts: Floats) -> int:
    """A value on a cut belongs below it."""
    interval = 0
    for cut in cuts:
        interval += cell > cut
    return interval
