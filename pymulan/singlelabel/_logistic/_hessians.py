"""Newton's equations in three forms, each with an estimate of what it costs to factor.

Costs are counted in the multiplications of a matrix product. They choose the path to the optimum.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np
from scipy.linalg import blas, lapack

from ..._util import Bools, Floats, Matrix, as_dense, stored_cells
from ._design import Design
from ._line import Sample

Solve: TypeAlias = Callable[[Floats], Floats]
"""What multiplies a vector by the inverse of a matrix."""

# This share of a Hessian's trace keeps it positive definite in spite of rounding.
_MARGIN = 1e-14
# A row that bends the loss by less than this share of the ridge stays out of the Hessian.
_NEGLIGIBLE = 0.01
_MOST_CELLS = 1 << 25
_MOST_JOINT_UNKNOWNS = 2500
_STEPS_ON_BLOCKS = 15
_PER_CALL, _PER_ROW, _PER_DENSE_CELL, _PER_SPARSE_CELL, _PER_GRAM_CELL = 700_000, 300, 7, 27, 40


def hessian_for(design: Design, sample: Sample, n_free: int, ridge: float) -> "Hessian":
    """The best form that can be afforded for this many classes besides the reference."""
    if n_free == 1:
        return Hessian(design, sample, n_free, ridge)
    n_unknowns = n_free * design.width
    is_small = n_unknowns <= _MOST_JOINT_UNKNOWNS and n_unknowns * design.n_rows <= _MOST_CELLS
    return (_JointHessian if is_small else _BlockHessian)(design, sample, n_free, ridge)


@dataclass(frozen=True)
class Hessian:
    """For two classes. It is factored among the rows or among the columns, whichever is cheaper.

    As classes separate, most rows get so far from the boundary that they cease to count.
    """

    design: Design
    sample: Sample
    n_free: int
    ridge: float

    is_exact: ClassVar[bool] = True

    @property
    def step_cost(self) -> float:
        """That of a step without factoring."""
        design = self.design
        per_cell = _PER_SPARSE_CELL if design.is_sparse else _PER_DENSE_CELL
        per_class = per_cell * stored_cells(design.matrix).size + _PER_ROW * design.n_rows
        return _PER_CALL + self.n_free * per_class

    def curvatures(self, residuals: Floats) -> Floats:
        """Each row's weight times p (1 - p), for each class in `residuals`."""
        errors = np.abs(residuals)
        return errors * (1 - errors / self.sample.weights)

    def cost(self, curvatures: Floats) -> float:
        """Infinite if the factors would take too much memory."""
        heights = [int(np.count_nonzero(row)) for row in self._is_active(curvatures)]
        if sum(min(height, self.design.width) ** 2 for height in heights) > _MOST_CELLS:
            return np.inf
        return sum(_PER_CALL + min(self._costs(height)) for height in heights)

    def factored(self, curvatures: Floats, residuals: Floats) -> Solve:
        return self._factored_alone(curvatures[0])

    def _is_active(self, curvatures: Floats) -> Bools:
        return curvatures * self.design.squares > _NEGLIGIBLE * self.ridge

    def _costs(self, height: int) -> tuple[float, float]:
        """Of factoring among this many active rows, and among the columns."""
        width = self.design.width
        per_gram_cell = _PER_GRAM_CELL + (0 if self.design.keeps_gram else width / 2)
        return height**2 * (height / 6 + per_gram_cell), width**2 * (height / 2 + width / 6)

    def _factored_alone(self, curvatures: Floats) -> Solve:
        active = np.flatnonzero(self._is_active(curvatures))
        if not len(active):
            return lambda gradient: gradient / (2 * self.ridge)
        rows, curvatures = self.design.take(active), curvatures[active]
        among_rows, among_columns = self._costs(len(active))
        if among_columns <= among_rows:
            return self._with_ridge(_weighted_square(rows, curvatures))
        damping = 2 * self.ridge + _MARGIN * (curvatures @ self.design.squares[active])
        while not (solve := _cholesky(self.design.gram(active), damping / curvatures)):
            damping *= 100
        return _by_woodbury(rows, solve, damping)

    def _with_ridge(self, matrix: Floats) -> Solve:
        ridges = np.full(len(matrix), 2 * self.ridge)
        # The intercepts have no ridge, and without a reference class nothing else fixes their sum.
        ridges[:: self.design.width] *= _NEGLIGIBLE**2
        margin = _MARGIN * matrix.trace()
        while not (solve := _cholesky(matrix.copy(), ridges + margin)):
            margin *= 100
        return solve


class _JointHessian(Hessian):
    """For all classes' coefficients together."""

    def cost(self, curvatures: Floats) -> float:
        n_unknowns = self.n_free * self.design.width
        n_active = self._is_active(curvatures).any(axis=0).sum()
        return float(self.n_free * _PER_CALL + n_unknowns**2 * (n_active / 2 + n_unknowns / 6))

    def factored(self, curvatures: Floats, residuals: Floats) -> Solve:
        active = np.flatnonzero(self._is_active(curvatures).any(axis=0))
        rows, weights = as_dense(self.design.take(active)), self.sample.weights[active]
        is_own = self.sample.classes[active, None] == np.arange(self.n_free)
        shares = residuals[:-1, active].T / weights[:, None] + is_own
        width, n_unknowns = self.design.width, self.n_free * self.design.width
        spread = (shares[:, :, None] * rows[:, None, :]).reshape(len(active), n_unknowns)
        matrix = -_weighted_square(spread, weights)
        for free in range(self.n_free):
            own = slice(free * width, (free + 1) * width)
            matrix[own, own] = _weighted_square(rows, curvatures[free, active])
        return self._with_ridge(matrix)


class _BlockHessian(Hessian):
    """For each class as if the others stood still. The steps have to learn the rest."""

    is_exact = False

    def cost(self, curvatures: Floats) -> float:
        return super().cost(curvatures) + _STEPS_ON_BLOCKS * self.step_cost

    def factored(self, curvatures: Floats, residuals: Floats) -> Solve:
        *blocks, for_reference = map(self._factored_alone, curvatures)

        def solve(gradient: Floats) -> Floats:
            by_class = gradient.reshape(self.n_free, -1)
            alone = [block(part) for block, part in zip(blocks, by_class, strict=True)]
            # To lower the reference class's score is to raise all the others.
            return (np.array(alone) + for_reference(by_class.sum(axis=0))).ravel()

        return solve


def _weighted_square(rows: Matrix, weights: Floats) -> Floats:
    weighted = rows * np.sqrt(weights)[:, None]
    return as_dense(weighted.T @ weighted)


def _by_woodbury(rows: Matrix, solve_among_rows: Solve, damping: float) -> Solve:
    """Woodbury's identity, with a multiplier that frees the intercept from the damping."""
    for_ones, transposed = solve_among_rows(np.ones(rows.shape[0])), rows.T

    def solve(gradient: Floats) -> Floats:
        factors = solve_among_rows(rows @ gradient)
        multiplier = (gradient[0] - factors.sum()) / for_ones.sum()
        rest = gradient - transposed @ (factors + multiplier * for_ones)
        rest[0] = multiplier
        return rest / damping

    return solve


def _cholesky(matrix: Floats, diagonal: Floats) -> Solve | None:
    """For a symmetric matrix, which is overwritten, plus a diagonal; None unless it is definite."""
    matrix.flat[:: len(matrix) + 1] += diagonal
    lower, failure = lapack.dpotrf(matrix.T, lower=True, clean=False, overwrite_a=True)
    if failure:
        return None
    return lambda vector: blas.dtrsv(lower, blas.dtrsv(lower, vector, lower=1), lower=1, trans=1)
