"""The optimum of a penalised logistic likelihood, even where the classes are separable.

Newton's method gets there in few steps, but each factors a Hessian. So quasi-Newton steps go on
from the last factors, until they have cost more than new ones would.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ..._util import Floats, Ints, check_interrupt
from ._design import Design, Solve
from ._line import Line, Sample, descend
from ._memory import Memory

# Without any ridge, separable classes have no optimum.
_LEAST_RIDGE = 1e-12
# The search ends when a step promises to gain less than this share of the loss.
_TOLERANCE = 1e-10
_MOST_STEPS = 10_000
_MOST_FACTOR_CELLS = 1 << 25
_PATIENCE = 2.0


def fit_log_odds(
    design: Design, classes: Ints, n_classes: int, weights: Floats, ridge: float
) -> Floats:
    """Classes x the design's columns: the coefficients of each class's score.

    The last class is the reference, with a score of 0. A class without weight has one of -inf.
    """
    totals = np.bincount(classes, weights, n_classes)
    result = np.zeros((n_classes, design.width))
    result[totals == 0, 0] = -np.inf
    if np.count_nonzero(totals) > 1:
        free = np.flatnonzero(totals[:-1])
        result[free, 0] = np.log(totals[free] / (totals[-1] or totals.max()))
        sample = Sample(np.searchsorted(free, classes), np.array(weights), result[-1, 0])
        result[free] = _Search(design, sample, max(ridge, _LEAST_RIDGE), result[free]).run()
    return result


class _Search:
    """The coefficients, classes x columns, with the scores and the gradient that they give."""

    def __init__(self, design: Design, sample: Sample, ridge: float, start: Floats) -> None:
        self.design, self.sample, self.ridge = design, sample, ridge
        self.coefficients, self.scores = start, design.scores(start)
        self.penalties = np.full(start.shape, 2.0 * ridge)
        self.penalties[:, 0] = 0
        self.residuals = np.empty((len(start) + 1, design.n_rows))
        self.gradient = np.zeros(start.size)
        self._move(self.gradient)

    def run(self) -> Floats:
        memory, n_free = Memory(self.gradient.size), len(self.coefficients)
        rough, spent, due, has_settled = None, 0.0, 0.0, False
        for _ in range(_MOST_STEPS):
            check_interrupt()
            is_fresh = False
            if has_settled or spent >= due:
                curvatures = self._curvatures()
                due = _PATIENCE * self._factoring_time(curvatures)
                is_fresh = due < np.inf and (has_settled or spent >= due)
            if is_fresh:
                rough, spent = self._factored(curvatures), 0.0
                memory.clear()
            elif has_settled:
                break
            before = self.gradient
            direction = -memory.solve(before, rough)
            move = direction * self._move(direction)
            memory.add(move, self.gradient - before)
            spent += n_free * self.design.step_time
            has_settled = -(before @ move) <= _TOLERANCE * self._loss()
            if has_settled and is_fresh:
                break
        else:
            message = f"Logistic stopped short after {_MOST_STEPS} steps; a greater ridge helps"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self.coefficients

    def _move(self, direction: Floats) -> float:
        """Go to the lowest point in this direction, and return how many times as far it lies."""
        step = direction.reshape(self.coefficients.shape)
        pull = self.penalties * step
        line = Line(
            scores=self.scores,
            changes=self.design.scores(step),
            slope=self.gradient @ direction,
            penalty_slope=np.vdot(pull, self.coefficients),
            penalty_curvature=np.vdot(pull, step),
        )
        length = descend(self.sample, line, self.residuals)
        self.coefficients += length * step
        gradient = self.design.sums(self.residuals[:-1]) + self.penalties * self.coefficients
        self.gradient = gradient.ravel()
        return length

    def _loss(self) -> float:
        """Its size only: the weight that goes to wrong classes, and the penalty."""
        penalty = np.vdot(self.penalties * self.coefficients, self.coefficients)
        return float(np.abs(self.residuals).sum() + penalty) / 2

    def _curvatures(self) -> Floats:
        """Each row's weight times p (1 - p), for each class; two classes have the same."""
        errors = np.abs(self.residuals[:1] if len(self.scores) == 1 else self.residuals)
        return errors * (1 - errors / np.maximum(self.sample.weights, np.finfo(float).tiny))

    def _factoring_time(self, curvatures: Floats) -> float:
        n_active = self.design.is_active(curvatures, self.ridge).sum(axis=1)
        if (np.minimum(n_active, self.design.width) ** 2).sum() > _MOST_FACTOR_CELLS:
            return np.inf
        return float(self.design.factoring_time(n_active).sum())

    def _factored(self, curvatures: Floats) -> Solve:
        """The inverse of the Hessian: exact for two classes, and else that of each class alone."""
        blocks = [self.design.factored(own, self.ridge) for own in curvatures]
        if len(blocks) == 1:
            return blocks[0]

        def solve(gradient: Floats) -> Floats:
            by_class = gradient.reshape(self.coefficients.shape)
            alone = [block(part) for block, part in zip(blocks[:-1], by_class, strict=True)]
            # To lower the reference class's score is to raise all the others.
            return (np.array(alone) + blocks[-1](by_class.sum(axis=0))).ravel()

        return solve
