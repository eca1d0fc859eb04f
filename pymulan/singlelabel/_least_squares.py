"""Least squares whose answer does not depend on the columns' units.

scikit-learn's `LinearRegression` drops the directions that are far narrower than the widest, so
one column of Unix times hides all the others. Here every column is first scaled to a range of 1.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, lsmr

from .._util import Floats, Matrix, column_ranges
from ..data import DataError, Features
from ._encoding import PlainEncoding

# Among scaled columns, a direction this narrow is rounding error.
_NARROWEST = 1e-10
_MOST_CELLS_MADE_DENSE = 1 << 22
_TOLERANCE = 1e-13
_STEPS_PER_COLUMN = 100
_OUT_OF_STEPS = 7


@dataclass(frozen=True)
class LinearModels:
    """Encoded columns x targets of coefficients, and an intercept for each target."""

    encoding: PlainEncoding
    coefficients: Floats
    intercepts: Floats

    def values(self, features: Features) -> Floats:
        return self.encoding.transform(features) @ self.coefficients + self.intercepts


def fit_least_squares(
    features: Features, targets: Floats, weights: Floats, ridge: float = 0
) -> LinearModels:
    """A model for each row of `targets`, from the rows where it is not NaN.

    `ridge` penalises the squared coefficients of dense columns, which should then share a unit.
    """
    encoding = PlainEncoding.imputing(features)
    matrix = encoding.transform(features)
    coefficients, intercepts = np.zeros((matrix.shape[1], len(targets))), np.zeros(len(targets))
    sharing_rows: dict[bytes, list[int]] = {}
    for index, is_used in enumerate(~np.isnan(targets) & (weights > 0)):
        if not is_used.any():
            raise DataError(f"target {index} is missing in every training row")
        sharing_rows.setdefault(is_used.tobytes(), []).append(index)
    for key, group in sharing_rows.items():
        rows = np.frombuffer(key, dtype=bool)
        fitted = _fit(matrix[rows], targets[group][:, rows].T, weights[rows], ridge)
        coefficients[:, group], intercepts[group] = fitted
    return LinearModels(encoding, coefficients, intercepts)


def _fit(matrix: Matrix, targets: Floats, weights: Floats, ridge: float) -> tuple[Floats, Floats]:
    if sparse.issparse(matrix) and np.prod(matrix.shape) <= _MOST_CELLS_MADE_DENSE:
        matrix = matrix.toarray()
    lows, highs = column_ranges(matrix)
    factors = 1 / np.where(highs > lows, highs - lows, np.inf)
    centre = weights @ matrix / weights.sum()
    means, roots = np.average(targets, axis=0, weights=weights), np.sqrt(weights)[:, None]
    centred = roots * (targets - means)
    if sparse.issparse(matrix):
        solution = _solve_sparse(matrix, centre, factors, roots[:, 0], centred)
    else:
        design = roots * (matrix - centre) * factors
        if ridge:
            design = np.vstack([design, np.diag(np.sqrt(ridge) * factors)])
            centred = np.pad(centred, [(0, len(factors)), (0, 0)])
        solution = linalg.lstsq(design, centred, _NARROWEST)[0]
    coefficients = factors[:, None] * solution
    return coefficients, means - centre @ coefficients


def _solve_sparse(
    matrix: Matrix, centre: Floats, factors: Floats, roots: Floats, targets: Floats
) -> Floats:
    """By iterations, with the centring done within each product so that the rows stay sparse."""

    def forward(solution: Floats) -> Floats:
        coefficients = factors * solution
        return roots * (matrix @ coefficients - centre @ coefficients)

    def backward(residuals: Floats) -> Floats:
        weighted = roots * residuals
        return factors * (weighted @ matrix - centre * weighted.sum())

    operator = LinearOperator(matrix.shape, forward, backward, dtype=np.float64)
    most_steps, solutions = _STEPS_PER_COLUMN * min(matrix.shape), []
    for target in targets.T:
        solution, stop, *_ = lsmr(operator, target, 0, _TOLERANCE, _TOLERANCE, 0, most_steps)
        if stop == _OUT_OF_STEPS:
            raise DataError("least squares does not settle on these sparse columns; use Ridge()")
        solutions.append(solution)
    return np.column_stack(solutions)
