"""The rows that a logistic model is fitted to, and Newton's equations on them."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack

from ..._util import Floats, Ints, Matrix, as_dense, as_rows, side_by_side, stored_cells
from .._smo import products

Solve: TypeAlias = Callable[[Floats], Floats]

# This share of the Hessian's trace keeps it positive definite in spite of rounding.
_MARGIN = 1e-14
# A row that bends the loss by less than this share of the ridge stays out of the Hessian.
_NEGLIGIBLE = 0.01
_MOST_GRAM_ROWS = 4096
# Rough times, in nanoseconds. They decide the path to the optimum, and so only its last bits.
_PER_PRODUCT, _PER_DENSE_CELL, _PER_SPARSE_CELL, _PER_CALL = 0.06, 0.2, 0.8, 40_000


class Design:
    """Standardised rows, dense or sparse, behind a first column of ones that is not penalised.

    The Hessian is `matrix.T @ diag(curvatures) @ matrix`, plus twice the ridge.
    """

    def __init__(self, columns: Matrix) -> None:
        self.matrix = side_by_side([np.ones((columns.shape[0], 1)), columns])
        self.n_rows, self.width = self.matrix.shape
        self._is_sparse = sparse.issparse(self.matrix)
        self._transposed = self.matrix.T.tocsr() if self._is_sparse else self.matrix.T
        self._squares = (self.matrix * self.matrix).sum(axis=1)

    def scores(self, coefficients: Floats) -> Floats:
        """Classes x rows, from classes x columns."""
        return np.ascontiguousarray((self.matrix @ coefficients.T).T)

    def sums(self, factors: Floats) -> Floats:
        """Classes x columns, from a factor for each class and row."""
        return np.ascontiguousarray((self._transposed @ factors.T).T)

    @cached_property
    def step_time(self) -> float:
        """What `scores` and `sums` take for a class, with the work on each row."""
        per_cell = _PER_SPARSE_CELL if self._is_sparse else _PER_DENSE_CELL
        return _PER_CALL + 2 * per_cell * stored_cells(self.matrix).size + 40 * self.n_rows

    def factoring_time(self, n_active: Ints) -> Floats:
        return _PER_CALL + _PER_PRODUCT * np.minimum(*self._products(n_active))

    def _products(self, n_active: Ints) -> tuple[Floats, Floats]:
        """The multiplications of a factorisation among the rows, and among the columns."""
        height, width = n_active * 1.0, float(self.width)
        gram = 0 if self.n_rows <= _MOST_GRAM_ROWS else width / 2
        return height**2 * (height / 6 + gram + 40), width**2 * (height / 2 + width / 6)

    def is_active(self, curvatures: Floats, ridge: float) -> Floats:
        """As classes separate, most rows get so far from the boundary that they cease to count."""
        return curvatures * self._squares > _NEGLIGIBLE * ridge

    def factored(self, curvatures: Floats, ridge: float) -> Solve:
        """What multiplies a vector by the inverse of the Hessian."""
        active = np.flatnonzero(self.is_active(curvatures, ridge))
        damping = 2 * ridge + _MARGIN * (curvatures @ self._squares)
        if not len(active):
            return lambda gradient: gradient / damping
        by_rows, by_columns = self._products(len(active))
        factor = self._among_rows if by_rows < by_columns else self._among_columns
        while (solve := factor(active, curvatures[active], damping)) is None:
            damping *= 100
        return solve

    def _among_columns(self, active: Ints, curvatures: Floats, damping: float) -> Solve | None:
        rows = self.matrix if len(active) == self.n_rows else self.matrix[active]
        weighted = rows * np.sqrt(curvatures)[:, None]
        diagonal = np.full(self.width, damping)
        diagonal[0] = _MARGIN * curvatures.sum()
        return _cholesky(as_dense(weighted.T @ weighted), diagonal)

    def _among_rows(self, active: Ints, curvatures: Floats, damping: float) -> Solve | None:
        """By Woodbury's identity, with a multiplier that frees the intercept from the damping."""
        rows = self.matrix[active]
        if self.n_rows <= _MOST_GRAM_ROWS:
            gram = self._gram.take(active, axis=0).take(active, axis=1)
        else:
            gram = _gram_of(rows)
        if (solve_rows := _cholesky(gram, damping / curvatures)) is None:
            return None
        for_ones, transposed = solve_rows(np.ones(len(active))), rows.T

        def solve(gradient: Floats) -> Floats:
            factors = solve_rows(rows @ gradient)
            multiplier = (gradient[0] - factors.sum()) / for_ones.sum()
            rest = gradient - transposed @ (factors + multiplier * for_ones)
            rest[0] = multiplier
            return rest / damping

        return solve

    @cached_property
    def _gram(self) -> Floats:
        return _gram_of(self.matrix)


def _gram_of(matrix: Matrix) -> Floats:
    if not sparse.issparse(matrix):
        return matrix @ matrix.T
    rows = as_rows(matrix)
    return products(rows, rows)


def _cholesky(matrix: Floats, diagonal: Floats) -> Solve | None:
    """For a symmetric matrix, which is overwritten, plus a diagonal; None unless it is definite."""
    matrix.flat[:: len(matrix) + 1] += diagonal
    lower, failure = lapack.dpotrf(matrix.T, lower=True, clean=False, overwrite_a=True)
    if failure:
        return None
    return lambda vector: blas.dtrsv(lower, blas.dtrsv(lower, vector, lower=1), lower=1, trans=1)
