"""Each class's probabilities for the values of nominal columns."""

import math
from typing import NamedTuple

import numpy as np

from ..._util import Bools, Floats, Ints, Rows, as_rows, column_of, paced, uncounted
from ...data import Features


class Slots(NamedTuple):
    """The nominal cells, as places in a table that has a slot for each value of each column.

    A column's first value is not listed, so that sparse rows stay cheap. Here its slot stands for
    a missing cell.

    Attributes
    ----------
    bounds : ndarray
        Where each nominal column's slots begin, and where the last ones end.
    starts : ndarray
        Where each row's `cells` begin, and where the last ones end.
    cells : ndarray
        The slots, which ascend in each row.
    """

    bounds: Ints
    starts: Ints
    cells: Ints


def slots_of(features: Features) -> Slots:
    def find() -> Slots:
        rows, ends = as_rows(features.matrix), np.cumsum(features.n_values)
        starts, cells = np.zeros(len(features) + 1, np.int64), np.empty(len(rows.values), np.uint32)
        _list_cells(rows, features.n_values, ends, starts, cells)
        bounds = np.concatenate([[0], ends[features.n_values > 0]])
        return Slots(bounds, starts, cells[: starts[-1]].copy())

    return features.cached("value_slots", find)


@uncounted
def _list_cells(rows: Rows, n_values: Ints, ends: Ints, starts: Ints, cells: Ints) -> None:
    count = 0
    for row in range(len(starts) - 1):
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            column, code = column_of(rows, row, cell), rows.values[cell]
            if n_values[column] and not code < 1:
                first = ends[column] - n_values[column]
                cells[count] = first if math.isnan(code) else first + int(code)
                count += 1
        starts[row + 1] = count


def value_probabilities(
    features: Features, targets: Ints, weights: Floats, totals: Floats
) -> Floats:
    """Targets x the values of all nominal columns x classes, given each class's total weight."""
    table = np.empty((len(targets), features.n_values.sum(), totals.shape[1]))
    if table.size:
        slots = slots_of(features)
        is_near_previous = np.zeros(len(targets), dtype=bool)
        # Only whole weights can be taken out of a sum without a trace.
        if (weights == np.floor(weights)).all() and weights.sum() < 2**53:
            is_near_previous[1:] = (targets[1:] == targets[:-1]).mean(axis=1) > 0.5
        _count(slots, targets, weights, is_near_previous, table)
        _smooth(slots.bounds, totals, np.empty(totals.shape[1]), table)
    return table


@uncounted
def _count(
    slots: Slots, targets: Ints, weights: Floats, is_near_previous: Bools, table: Floats
) -> None:
    """A target that is near the previous one takes its counts, and moves the rows that differ."""
    n_targets, n_slots, n_classes = table.shape
    work = 0
    for target in range(n_targets):
        work = paced(work + len(weights) + len(slots.cells))
        is_near = is_near_previous[target]
        for slot in range(n_slots):
            for k in range(n_classes):
                table[target, slot, k] = table[target - 1, slot, k] if is_near else 0.0
        for row in range(len(weights)):
            old, new = targets[target - 1, row] if is_near else -1, targets[target, row]
            if old != new:
                for cell in range(slots.starts[row], slots.starts[row + 1]):
                    if old >= 0:
                        table[target, slots.cells[cell], old] -= weights[row]
                    if new >= 0:
                        table[target, slots.cells[cell], new] += weights[row]


@uncounted
def _smooth(bounds: Ints, totals: Floats, known: Floats, table: Floats) -> None:
    """Turn the counts into probabilities with Laplace's correction. `known` is scratch."""
    n_targets, n_classes = totals.shape
    for target in range(n_targets):
        counts = table[target]
        for column in range(len(bounds) - 1):
            first, stop = bounds[column], bounds[column + 1]
            for k in range(n_classes):
                known[k] = totals[target, k] - counts[first, k]
                counts[first, k] = known[k]
            for slot in range(first + 1, stop):
                for k in range(n_classes):
                    counts[first, k] -= counts[slot, k]
            for slot in range(first, stop):
                for k in range(n_classes):
                    counts[slot, k] = (max(counts[slot, k], 0.0) + 1) / (known[k] + (stop - first))
