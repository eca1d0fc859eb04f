"""Each class's probabilities for the values of nominal columns."""

import numpy as np
from scipy import sparse

from ..._util import Floats, Ints, compiled, paced, uncounted
from ...data import Features


def value_probabilities(
    features: Features, targets: Ints, weights: Floats, totals: Floats
) -> Floats:
    """Targets x the values of all nominal columns x classes, given each class's total weight."""
    table = np.zeros((len(targets), features.n_values.sum(), totals.shape[1]))
    if table.size:
        bounds, row_starts, slots = features.cached("value_slots", lambda: _value_slots(features))
        _count(row_starts, slots, targets, weights, table)
        _smooth(bounds, totals, table)
    return table


def _value_slots(features: Features) -> tuple[Ints, Ints, Ints]:
    """Where each column's values lie in the table, and row by row the slots that cells count in.

    A column's first value is not counted but found by subtraction, so sparse rows stay cheap.
    Meanwhile its slot counts the missing cells.
    """
    nominal = np.flatnonzero(features.n_values)
    bounds = np.concatenate([[0], np.cumsum(features.n_values[nominal])])
    cells = sparse.csr_array(features.matrix[:, nominal])
    slots = bounds[cells.indices] + np.nan_to_num(cells.data).astype(np.int64)
    return bounds, cells.indptr.astype(np.int64), slots.astype(np.uint32)


@uncounted
def _count(row_starts: Ints, slots: Ints, targets: Ints, weights: Floats, table: Floats) -> None:
    work = 0
    for target in range(len(targets)):
        work = paced(work + len(weights) + len(slots))
        for row in range(len(weights)):
            own_class, weight = targets[target, row], weights[row]
            if own_class >= 0:
                for cell in range(row_starts[row], row_starts[row + 1]):
                    table[target, slots[cell], own_class] += weight


@compiled
def _smooth(bounds: Ints, totals: Floats, table: Floats) -> None:
    """Turn the counts into probabilities with Laplace's correction."""
    n_targets, n_classes = totals.shape
    known = np.empty(n_classes)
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
