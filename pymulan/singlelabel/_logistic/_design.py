"""The rows that a logistic model is fitted to, and the products with them that targets share."""

from functools import cached_property

import numpy as np
from scipy import sparse

from ..._util import Floats, Ints, Matrix, as_dense, as_rows, side_by_side
from .._smo import products

_MOST_CELLS_MADE_DENSE = 1 << 16
_MOST_GRAM_ROWS = 4096


class Design:
    """Standardised rows, dense or sparse, behind a first column of ones for the intercept.

    Attributes
    ----------
    squares : ndarray
        Each row's squared length.
    keeps_gram : bool
        Whether the products of all rows with each other are worked out once, and kept.
    """

    def __init__(self, columns: Matrix) -> None:
        if np.prod(columns.shape) <= _MOST_CELLS_MADE_DENSE:
            columns = as_dense(columns)
        self.matrix = side_by_side([np.ones((columns.shape[0], 1)), columns])
        self.n_rows, self.width = self.matrix.shape
        self.is_sparse = sparse.issparse(self.matrix)
        self.squares = (self.matrix * self.matrix).sum(axis=1)
        self.keeps_gram = self.n_rows <= _MOST_GRAM_ROWS
        self._transposed = self.matrix.T.tocsr() if self.is_sparse else self.matrix.T

    def scores(self, coefficients: Floats) -> Floats:
        """Classes x rows, from classes x columns."""
        return np.ascontiguousarray((self.matrix @ coefficients.T).T)

    def sums(self, factors: Floats) -> Floats:
        """Classes x columns, from a factor for each class and row."""
        return np.ascontiguousarray((self._transposed @ factors.T).T)

    def take(self, rows: Ints) -> Matrix:
        """Some rows, given in ascending order."""
        return self.matrix if len(rows) == self.n_rows else self.matrix[rows]

    def gram(self, rows: Ints) -> Floats:
        """A new matrix of these rows' products with each other."""
        if self.keeps_gram:
            return self._whole_gram.take(rows, axis=0).take(rows, axis=1)
        return _gram_of(self.take(rows))

    @cached_property
    def _whole_gram(self) -> Floats:
        return _gram_of(self.matrix)


def _gram_of(matrix: Matrix) -> Floats:
    if not sparse.issparse(matrix):
        return matrix @ matrix.T
    rows = as_rows(matrix)
    return products(rows, rows)
