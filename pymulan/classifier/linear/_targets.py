"""What each node of a label tree learns from: its parent's rows, and a target for each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._util import SINGLE_LANES, Array, Floats, Ints, compiled

_TRUE = 2


class Siblings(NamedTuple):
    """The nodes of one panel. Lane l has the marks `starts[l]:starts[l + 1]`, by ascending row."""

    parent: int
    rows: Ints
    starts: Ints
    marked_rows: Ints
    marks: Array


def all_siblings(
    Y: sparse.csr_array, labels: Ints, bounds: Sequence[Ints], children: Ints
) -> Iterator[Siblings]:
    """Those of every panel, in order. The root's children learn from all the rows."""
    marks = sparse.hstack([_marks(Y, labels, cuts) for cuts in bounds], format="csc")
    offsets, marked_rows = marks.indptr.astype(np.int64), marks.indices.astype(np.int64)
    for parent, (first, last) in enumerate(pairwise(children.tolist())):
        own = slice(offsets[parent], offsets[parent + 1])
        rows = marked_rows[own][marks.data[own] == _TRUE] if parent else np.arange(Y.shape[0])
        for child in range(first, last, SINGLE_LANES):
            starts = offsets[child : min(child + SINGLE_LANES, last) + 1]
            cells = slice(starts[0], starts[-1])
            yield Siblings(parent, rows, starts - starts[0], marked_rows[cells], marks.data[cells])


def _marks(Y: sparse.csr_array, labels: Ints, cuts: Ints) -> sparse.csc_array:
    """Rows x nodes: `_TRUE` if a label beneath is true, or else the share of those missing.

    So a row counts as 1 less than its mark: as 1, or as -1 times the share known to be false.
    """
    sizes = np.diff(cuts)
    nodes = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[np.argsort(labels)][Y.indices]
    cells = np.where(Y.data == 1, _TRUE, 1 / sizes[nodes])
    marks = sparse.csr_array((cells, nodes, Y.indptr), shape=(Y.shape[0], len(sizes))).tocsc()
    marks.sum_duplicates()
    marks.data = np.minimum(marks.data, _TRUE).astype(np.float32)
    return marks


@compiled
def fill_targets(siblings: Siblings, weights: Floats, targets: Array) -> Floats:
    """Fill a table of zeros with the rows' signed weights, and give each lane's share of positives.

    A lane with a single class has nothing to learn, and keeps its zeros.
    """
    rows, n_lanes = siblings.rows, len(siblings.starts) - 1
    for place, row in enumerate(rows):
        for lane in range(n_lanes):
            targets[place * SINGLE_LANES + lane] = -weights[row]
    for lane in range(n_lanes):
        place = 0
        for cell in range(siblings.starts[lane], siblings.starts[lane + 1]):
            row = siblings.marked_rows[cell]
            while place < len(rows) and rows[place] < row:
                place += 1
            if place < len(rows) and rows[place] == row:
                targets[place * SINGLE_LANES + lane] *= 1 - siblings.marks[cell]
    positives, totals = np.zeros(SINGLE_LANES), np.zeros(SINGLE_LANES)
    for place in range(len(rows)):
        for lane in range(SINGLE_LANES):
            positives[lane] += max(targets[place * SINGLE_LANES + lane], 0)
            totals[lane] += abs(targets[place * SINGLE_LANES + lane])
    priors = np.zeros(n_lanes)
    for lane in range(n_lanes):
        if positives[lane]:
            priors[lane] = positives[lane] / totals[lane]
        if not 0 < priors[lane] < 1:
            targets[lane::SINGLE_LANES] = 0
    return priors
