"""Weka's distance between rows that come in pairs."""

import numpy as np

from ..._util import Bools, Floats, Matrix, Rows, as_rows, uncounted
from ._distance import Scaling, squared_distance


def paired_distances(scaling: Scaling, ours: Matrix, theirs: Matrix) -> Floats:
    """From each of our rows to the same row of theirs."""
    if ours.shape != theirs.shape or ours.shape[1] != len(scaling.lows):
        raise ValueError("paired rows need the same shape, and the columns that were scaled")
    squares = np.empty(ours.shape[0])
    scaled = as_rows(scaling.apply(ours)), as_rows(scaling.apply(theirs))
    _fill_squares(*scaled, scaling.zeros, scaling.n_values > 0, squares)
    return np.sqrt(squares)


@uncounted
def _fill_squares(ours: Rows, theirs: Rows, zeros: Floats, is_nominal: Bools, out: Floats) -> None:
    for row in range(len(out)):
        out[row] = squared_distance(ours, row, theirs, row, zeros, is_nominal)
