"""A panel of linear SVMs with squared hinge loss, solved together.

The method is dual coordinate descent: Hsieh et al., "A dual coordinate descent method for
large-scale linear SVM" (2008).
"""

from typing import Any, NamedTuple

import numpy as np

from ..._util import (
    SINGLE_LANES,
    Array,
    Ints,
    Whole,
    add,
    compiled,
    greater,
    hot_subroutine,
    lanes_above,
    lesser,
    load,
    minus,
    over,
    paced,
    prefetch,
    shuffle,
    store,
    subroutine,
    times,
    trailing_zeros,
    where_above,
)
from ._examples import ROWS_AHEAD, Extract, prefetch_row
from ._panels import add_row, every_lane, scores_of

# Steps shrink over the end of a pass, or else its last few rows would decide the intercept.
_TAPERED_SHARE = 0.15


class Panel(NamedTuple):
    """Up to sixteen problems on the same rows. `targets` and `duals` have a line for each row.

    A target is the row's weight: negative for the negative class, and 0 where it takes no part.
    `weights`, with a line for each column, is the sum of the rows times their duals.
    """

    targets: Array
    duals: Array
    weights: Array
    C: float


@subroutine
def descend(
    data: Extract, panel: Panel, rows: Ints, state: Ints, tolerance: float, most_passes: int
) -> int:
    """Improve the duals of `rows`, which it shuffles, and count the passes that it takes.

    It stops once each lane's duality gap, over a pass, is within `tolerance` of its objective.
    """
    work = 0
    for n_passes in range(1, most_passes + 1):
        shuffle(state, rows)
        gaps = objectives = every_lane(0)
        for place, row in enumerate(rows):
            if place + ROWS_AHEAD < len(rows):
                ahead = rows[place + ROWS_AHEAD]
                prefetch_row(data.examples, ahead)
                prefetch(panel.targets, ahead * SINGLE_LANES)
                prefetch(panel.duals, ahead * SINGLE_LANES)
            reach = min(1.0, (len(rows) - place) / (_TAPERED_SHARE * len(rows)))
            gaps = add(gaps, _improve(data, panel, row, reach))
            objectives = add(objectives, _size(load(panel.duals, row * SINGLE_LANES)))
        if not lanes_above(gaps, times(objectives, every_lane(tolerance))):
            return n_passes
        work = paced(work + len(data.examples.values))
    return most_passes


@hot_subroutine
def _improve(data: Extract, panel: Panel, row: Whole, reach: float) -> Any:
    """Move a row's duals toward their best values. The result is twice its part of the gaps."""
    zero, square = every_lane(0), every_lane(data.squares[row])
    targets, duals = load(panel.targets, row * SINGLE_LANES), load(panel.duals, row * SINGLE_LANES)
    without_row = minus(scores_of(data.examples, row, panel.weights), times(duals, square))
    pulls = times(targets, every_lane(2 * panel.C))
    costs = _size(pulls)
    curvatures = add(every_lane(1), times(costs, square))
    best = over(minus(pulls, times(costs, without_row)), curvatures)
    # A dual has the sign of its target, or is 0.
    steps = minus(where_above(times(best, targets), zero, best), duals)
    if lanes_above(_size(steps), zero):
        taken = times(steps, every_lane(reach))
        store(panel.duals, row * SINGLE_LANES, add(duals, taken))
        add_row(data.examples, row, taken, panel.weights)
    slopes = times(steps, curvatures)
    return where_above(costs, zero, over(times(slopes, slopes), costs))


@hot_subroutine
def _size(lanes: Any) -> Any:
    return greater(lanes, minus(every_lane(0), lanes))


@subroutine
def prune(weights: Array, least: float, pruned: Array) -> None:
    """Copy the weights above `least`, and those of the constant column. The others become 0.

    In a lane whose weights are all below 1, the bound shrinks with them.
    """
    constant, largest = len(weights) - SINGLE_LANES, every_lane(0)
    for place in range(0, constant, SINGLE_LANES):
        largest = greater(largest, _size(load(weights, place)))
    bounds = times(every_lane(least), lesser(largest, every_lane(1)))
    for place in range(0, len(weights), SINGLE_LANES):
        line = load(weights, place)
        store(pruned, place, where_above(_size(line), bounds, line) if place < constant else line)


@compiled
def stored_weights(weights: Array, columns: Array) -> tuple[Array, Array]:
    """The weights that are not 0, after their places in a table that has all the `columns`."""
    n_stored = 0
    for place in range(len(columns) * SINGLE_LANES):
        n_stored += weights[place] != 0
    places, stored = np.empty(n_stored, np.uint32), np.empty(n_stored, np.float32)
    end = 0
    for line, column in enumerate(columns):
        lanes = lanes_above(_size(load(weights, line * SINGLE_LANES)), every_lane(0))
        while lanes:
            lane = trailing_zeros(lanes)
            places[end] = column * SINGLE_LANES + lane
            stored[end] = weights[line * SINGLE_LANES + lane]
            lanes &= lanes - 1
            end += 1
    return places, stored
