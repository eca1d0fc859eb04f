"""Short cuts for classes with whole weights and no missing values.

There every sum is exact in any order. So rows may be lumped together, and cuts may be sifted by a
quick estimate, without changing a bit of the tree.
"""

from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, hot_subroutine, inlined
from ._columns import Lists
from ._sums import LN_2, Target

# A generous bound on the relative error that one step adds to an estimate.
_ROUNDING = 1e-15


class Counts(NamedTuple):
    """Whole weights.

    Attributes
    ----------
    by_row : ndarray
        0 for a row outside the node at hand. After the real rows comes a stand-in for each class.
    by_class : ndarray
        Those of the node at hand.
    passed, lumped : ndarray
        Scratch.
    """

    by_row: Ints
    by_class: Ints
    passed: Ints
    lumped: Ints


def make_counts(n_rows: int, n_classes: int) -> Counts:
    return Counts(
        np.zeros(n_rows + n_classes, np.uint32),
        np.empty(n_classes, np.uint64),
        np.empty(n_classes, np.uint64),
        np.empty(n_rows + n_classes + 1, np.uint32),
    )


@inlined
def lump_usual_rows(
    lists: Lists, column: int, target: Target, counts: Counts, cells: Floats
) -> Ints:
    """The node's rows that a column lists, and stand-ins for the rest. None, if it lists none.

    Their values are put in `cells`.
    """
    entries = slice(lists.starts[column], lists.starts[column + 1])
    rows, values, lumped = lists.rows[entries], lists.values[entries], counts.lumped
    size = np.uint64(0)
    for entry, row in enumerate(rows):
        lumped[size] = entry
        size += np.uint64(counts.by_row[row] != 0)
    if size == 0:
        return lumped[:0]

    counts.passed[:] = 0
    for place in range(size):
        entry = lumped[place]
        row = lumped[place] = rows[entry]
        cells[row] = values[entry]
        counts.passed[target.labels[row]] += counts.by_row[row]
    first_stand_in = len(counts.by_row) - target.n_classes
    for label in range(target.n_classes):
        stand_in, rest = first_stand_in + label, counts.by_class[label] - counts.passed[label]
        counts.by_row[stand_in], target.weights[stand_in] = rest, np.int64(rest)
        lumped[size], cells[stand_in] = stand_in, lists.usual[column]
        size += np.uint64(rest != 0)
    return lumped[:size]


@hot_subroutine
def estimate_cuts(
    rows: Ints, cells: Floats, target: Target, counts: Counts, to_beat: float, estimates: Floats
) -> float:
    """Estimate the gain, in nats times weight, of a cut before each of the sorted rows.

    Returns the least estimate that may be the best cut's, or infinity if none may equal `to_beat`.
    """
    x_ln_x, passed, weight = target.x_ln_x, counts.passed, np.uint64(0)
    for label in range(len(passed)):
        passed[label] = 0
        weight += counts.by_class[label]
    terms, below, previous, best = x_ln_x[weight], np.uint64(0), cells[rows[0]], -np.inf
    for place, row in enumerate(rows):
        estimate = terms - (x_ln_x[below] + x_ln_x[weight - below])
        estimate = estimate if cells[row] > previous else -np.inf
        estimates[place], previous = estimate, cells[row]
        best = estimate if estimate > best else best

        label, count = target.labels[row], counts.by_row[row]
        left = passed[label]
        right = counts.by_class[label] - left
        terms += (x_ln_x[left + count] - x_ln_x[left]) + (x_ln_x[right - count] - x_ln_x[right])
        passed[label], below = left + count, below + count
    margin = _ROUNDING * (len(rows) + len(passed) + 16) * x_ln_x[weight]
    return best - margin if best + margin >= to_beat * weight * LN_2 else np.inf
