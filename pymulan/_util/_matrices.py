"""Matrices, dense or sparse."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ._typing import Array, Bools, Floats, Matrix


def read_only(array: Array) -> Array:
    """A view that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view


def writable(array: Array) -> Array:
    """It, or a copy if it is read-only: an array that may be either would be compiled for twice."""
    return array if array.flags.writeable else array.copy()


def check_sparse(matrix: Any) -> None:
    """Raise a ValueError if it is sparse and its indices do not fit its shape.

    SciPy builds such a matrix without a word, and its own conversions then write out of bounds.
    """
    if sparse.issparse(matrix) and matrix.format in ("csr", "csc", "bsr"):
        try:
            # The check rebinds the arrays of the matrix that it is given.
            copy.copy(matrix).check_format()
        except ValueError as error:
            raise ValueError(
                f"the indices of a sparse matrix do not fit its shape {matrix.shape}: {error}. "
                "They count from 0, not from 1 as in R and MATLAB"
            ) from error


def canonical_matrix(matrix: Matrix, dtype: Any = np.float64) -> Matrix:
    """A read-only matrix: C-contiguous, or CSR that is sorted and stores no zeros."""
    if not sparse.issparse(matrix):
        return read_only(np.ascontiguousarray(matrix, dtype=dtype))
    check_sparse(matrix)
    matrix = sparse.csr_array(matrix, dtype=dtype)
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    # One index type, so that each kernel is compiled once.
    index_type = np.int32 if matrix.nnz <= np.iinfo(np.int32).max else np.int64
    matrix.indices = writable(matrix.indices.astype(index_type, copy=False))
    matrix.indptr = writable(matrix.indptr.astype(index_type, copy=False))
    matrix.data = read_only(matrix.data)
    return matrix


def stacked(blocks: Sequence[Matrix]) -> Matrix:
    """Blocks of rows as one matrix, which is sparse if any of them is."""
    if any(map(sparse.issparse, blocks)):
        for block in blocks:
            check_sparse(block)
        return sparse.vstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.concatenate(blocks)


def side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    """Blocks of columns as one matrix, which is sparse if any of them is."""
    if any(map(sparse.issparse, blocks)):
        return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.hstack(blocks)


def as_dense(matrix: Matrix) -> Array:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def stored_cells(matrix: Matrix) -> Array:
    """All the cells of a dense matrix, or those that a sparse one stores."""
    return matrix.data if sparse.issparse(matrix) else matrix


def first_cell(matrix: Matrix, test: Callable[[Array], Bools]) -> tuple[int, int] | None:
    """The row and column of the first cell that passes a test, which 0 must fail."""
    found = np.flatnonzero(test(stored_cells(matrix)))
    if not len(found):
        return None
    if not sparse.issparse(matrix):
        return divmod(int(found[0]), matrix.shape[1])
    return int(np.searchsorted(matrix.indptr, found[0], "right")) - 1, int(matrix.indices[found[0]])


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
