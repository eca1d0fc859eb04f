"""Weka's distance between rows that come in pairs."""

import numpy as np

from ..._util import Floats, Rows, as_rows, uncounted
from ._distance import Ranges, Scaling, squared_distance


def paired_distances(scaling: Scaling, ours: Floats, theirs: Floats) -> Floats:
    """From each of our dense rows to the same row of theirs."""
    if ours.shape != theirs.shape or ours.shape[1] != len(scaling.lows):
        raise ValueError("paired rows need the same shape, and the columns that were scaled")
    squares = np.empty(len(ours))
    _fill_squares(as_rows(ours), as_rows(theirs), Ranges.fixed(scaling), squares)
    return np.sqrt(squares)


@uncounted
def _fill_squares(ours: Rows, theirs: Rows, ranges: Ranges, squares: Floats) -> None:
    for row in range(len(squares)):
        squares[row] = squared_distance(ours, row, theirs, row, ranges)
