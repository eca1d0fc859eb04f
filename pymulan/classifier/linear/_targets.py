"""What each node of a label tree learns from: its parent's rows, and a target for each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._util import SINGLE_LANES, Array, Floats, Ints, subroutine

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


@subroutine
def fill_targets(siblings: Siblings, weights: Floats, targets: Array, priors: Floats) -> None:
    """Give each row its signed weight in each lane, and each lane its share of positives.

    A lane with a single class has nothing to learn, and gets zeros as the unused ones do.
    """
    rows, total = siblings.rows, 0.0
    for place, row in enumerate(rows):
        total += weights[row]
        for lane in range(SINGLE_LANES):
            targets[place * SINGLE_LANES + lane] = -weights[row] if lane < len(priors) else 0
    for lane in range(len(priors)):
        place, n_not_negative, positive, unknown = 0, 0, 0.0, 0.0
        for cell in range(siblings.starts[lane], siblings.starts[lane + 1]):
            row, mark = siblings.marked_rows[cell], siblings.marks[cell]
            while place < len(rows) and rows[place] < row:
                place += 1
            if place < len(rows) and rows[place] == row:
                targets[place * SINGLE_LANES + lane] *= 1 - mark
                n_not_negative += mark >= 1
                positive += weights[row] if mark == _TRUE else 0
                unknown += 0 if mark == _TRUE else weights[row] * mark
        if positive and n_not_negative < len(rows):
            priors[lane] = positive / max(total - unknown, positive)
        else:
            priors[lane] = positive > 0
            for place in range(len(rows)):
                targets[place * SINGLE_LANES + lane] = 0
