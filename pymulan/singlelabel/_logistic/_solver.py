"""The optimum of a penalised logistic likelihood, even where the classes are separable.

Newton's method gets there in few steps, but each factors a Hessian. So quasi-Newton steps go on
from the last factors, until they have cost more than new ones would.
"""

import warnings

import numpy as np
from scipy.linalg import blas
from sklearn.exceptions import ConvergenceWarning

from ..._util import Floats, Ints, check_interrupt
from ._design import Design
from ._hessians import Solve, hessian_for
from ._line import Line, Sample, descend
from ._memory import Memory

# Without any ridge, separable classes have no optimum.
_LEAST_RIDGE = 1e-12
# The search ends when a step promises to gain less than this share of the loss.
_TOLERANCE = 1e-10
_MOST_STEPS = 5000
# New factors are due when the steps on the old ones have cost this many times as much.
_PATIENCE = 2.0


def fit_log_odds(
    design: Design, classes: Ints, n_classes: int, weights: Floats, ridge: float
) -> Floats:
    """Classes x the design's columns: the coefficients of each class's score.

    The last class is the reference, with a score of 0. A class without rows has one of -inf.
    All weights are above 0.
    """
    totals = np.bincount(classes, weights, n_classes)
    result = np.zeros((n_classes, design.width))
    result[totals == 0, 0] = -np.inf
    if np.count_nonzero(totals) > 1:
        free = np.flatnonzero(totals[:-1])
        result[free, 0] = np.log(totals[free] / (totals[-1] or totals.max()))
        unit = totals.sum() / len(weights)
        sample = Sample(np.searchsorted(free, classes), weights / unit, result[-1, 0])
        result[free] = _Search(design, sample, max(ridge / unit, _LEAST_RIDGE), result[free]).run()
    return result


class _Search:
    """The coefficients, classes x columns, with the scores and the gradient that they give."""

    def __init__(self, design: Design, sample: Sample, ridge: float, start: Floats) -> None:
        self.design, self.sample = design, sample
        self.hessian = hessian_for(design, sample, len(start), ridge)
        self.penalties = np.full(start.shape, 2.0 * ridge)
        self.penalties[:, 0] = 0
        self.coefficients, self.scores = start, design.scores(start)
        self.residuals = np.empty((len(start) + (len(start) > 1), design.n_rows))
        self.gradient = np.zeros(start.size)
        self._move(self.gradient)
        self.memory = Memory(start.size)
        self.inverse: Solve | None = None

    def run(self) -> Floats:
        """Only a step on new factors shows that the search is over, if there can be any."""
        step_cost, spent, due, has_settled = self.hessian.step_cost, 0.0, 0.0, False
        for _ in range(_MOST_STEPS):
            check_interrupt()
            if has_settled or spent >= due:
                curvatures = self.hessian.curvatures(self.residuals)
                due = _PATIENCE * self.hessian.cost(curvatures)
                if has_settled and due == np.inf:
                    return self.coefficients
            is_renewed = has_settled or spent >= due
            if is_renewed:
                self.inverse, spent = self.hessian.factored(curvatures, self.residuals), 0.0
                self.memory.clear()
            has_settled = self._step() <= _TOLERANCE * self._scale()
            if has_settled and is_renewed:
                return self.coefficients
            spent += step_cost
        message = f"Logistic stopped short after {_MOST_STEPS} steps; a greater ridge helps"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self.coefficients

    def _step(self) -> float:
        """Take a step, and return about twice what it gained."""
        before = self.gradient
        direction = -self.memory.solve(before, self.inverse)
        move = direction * self._move(direction)
        self.memory.add(move, self.gradient - before)
        return float(-before @ move)

    def _move(self, direction: Floats) -> float:
        """Go to the lowest point in this direction, and return how many times as far it lies."""
        step = direction.reshape(self.coefficients.shape)
        pull = self.penalties * step
        line = Line(
            scores=self.scores,
            changes=self.design.scores(step),
            slope=float(self.gradient @ direction),
            penalty_slope=np.vdot(pull, self.coefficients),
            penalty_curvature=np.vdot(pull, step),
        )
        length = descend(self.sample, line, self.residuals)
        self.coefficients += length * step
        gradient = self.design.sums(self.residuals[: len(step)])
        self.gradient = (gradient + self.penalties * self.coefficients).ravel()
        return length

    def _scale(self) -> float:
        """About the loss: the weight that goes to wrong classes, and the penalty.

        Inexact factors would take too long to follow a loss that nearly vanishes.
        """
        if not self.hessian.is_exact:
            return float(self.sample.weights.sum())
        penalty = np.vdot(self.penalties * self.coefficients, self.coefficients)
        return float(blas.dasum(self.residuals.ravel()) + penalty)
