"""The range of each column of a dense or sparse matrix."""

import numpy as np
from scipy import sparse

from .._util import Floats, Matrix


def column_ranges(matrix: Matrix) -> tuple[Floats, Floats]:
    """Each column's least and greatest known value; 0 and 0 for a column that has none.

    >>> column_ranges(sparse.csr_array([[0, np.nan], [-2, 3]]))
    (array([-2.,  3.]), array([0., 3.]))
    """
    if sparse.issparse(matrix):
        has_zero = np.bincount(matrix.indices, minlength=matrix.shape[1]) < matrix.shape[0]
        lows = np.where(has_zero, 0.0, np.nan)
        highs = lows.copy()
        np.fmin.at(lows, matrix.indices, matrix.data)
        np.fmax.at(highs, matrix.indices, matrix.data)
    else:
        lows, highs = np.fmin.reduce(matrix, axis=0), np.fmax.reduce(matrix, axis=0)
    return np.nan_to_num(lows), np.nan_to_num(highs)
