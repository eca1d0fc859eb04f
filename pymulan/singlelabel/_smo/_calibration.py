"""Probabilities: a logistic curve for each machine, coupled as by Hastie and Tibshirani (1998)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..._util import Floats, Ints, paced, read_only, subroutine, uncounted
from ._logistic import Sample, fit_curve
from ._pairs import Pairs

_SETTLED = 1e-3
# Only the weights of a damaged model keep the coupling from settling long before.
_MOST_ROUNDS = 10_000
_WORK_PER_CURVE_ROW = 500


@dataclass(frozen=True)
class Calibration:
    """For each target and pair, the log odds of its first class as a line in the decision value.

    `totals` has the weight of each pair's rows.
    """

    intercepts: Floats
    slopes: Floats
    totals: Floats

    def distributions(self, decisions: Floats, n_classes: int) -> Floats:
        """Rows x targets x classes, from decisions that are targets x pairs x rows."""
        # A fractional power of a negative product is NaN, and counts as no evidence.
        log_odds = self.intercepts + self.slopes * np.nan_to_num(decisions).transpose(2, 0, 1)
        if n_classes == 2:
            return expit(np.concatenate([log_odds, -log_odds], axis=2))
        result = np.full((*log_odds.shape[:2], n_classes), 1 / n_classes)
        first_wins, (observed, expected) = expit(log_odds, order="C"), np.empty((2, n_classes))
        _couple_all(first_wins, read_only(self.totals), observed, expected, result)
        return result


def calibrate(
    batches: Iterable[tuple[slice, Floats]], pairs: Pairs, weights: Floats, n_targets: int
) -> Calibration:
    """Fit each machine's curve to its own rows, given the decisions for all training rows."""
    sizes = pairs.sizes
    ends = np.cumsum(sizes.ravel())
    shifts = np.repeat(pairs.starts[pairs.groups.ravel()] - (ends - sizes.ravel()), sizes.ravel())
    rows = pairs.members[np.arange(ends[-1]) + shifts]
    machines = np.repeat(np.arange(len(sizes)), sizes.sum(axis=1))
    values = np.empty(len(rows))
    for batch, decisions in batches:
        cells = np.flatnonzero((batch.start <= rows) & (rows < batch.stop))
        values[cells] = decisions[machines[cells], rows[cells] - batch.start]
    lines = np.zeros((3, len(sizes)))
    _fit_all(values, weights[rows], sizes, lines)
    return Calibration(*lines.reshape(3, n_targets, -1))


@uncounted
def _fit_all(values: Floats, weights: Floats, sizes: Ints, lines: Floats) -> None:
    start = work = 0
    for machine in range(len(sizes)):
        end = start + sizes[machine, 0] + sizes[machine, 1]
        work = paced(work + _WORK_PER_CURVE_ROW * (end - start))
        if end > start:
            x, w = values[start:end], weights[start:end]
            total, mean, deviation, varies = _standardize(x, w)
            line = fit_curve(Sample(x, w, sizes[machine, 0]), 1 + varies)
            lines[0, machine] = line.real - line.imag * mean / deviation
            lines[1, machine], lines[2, machine] = line.imag / deviation, total
        start = end


@subroutine
def _standardize(x: Floats, w: Floats) -> tuple[float, float, float, bool]:
    """Standardise `x` in place; return its weight, mean and deviation, and whether it varies."""
    total = mean = squares = 0.0
    varies = False
    for row in range(len(x)):
        total += w[row]
        mean += w[row] * x[row]
        squares += w[row] * x[row] * x[row]
        varies |= x[row] != x[0]
    mean /= total
    deviation = math.sqrt(abs(squares - total * mean * mean) / (total - 1)) if total > 1 else 0.0
    if not varies:
        mean, deviation = x[0], 1.0
    elif deviation == 0:
        mean, deviation = 0.0, 1.0
    for row in range(len(x)):
        x[row] = (x[row] - mean) / deviation
    return total, mean, deviation, varies


@uncounted
def _couple_all(
    first_wins: Floats, totals: Floats, observed: Floats, expected: Floats, result: Floats
) -> None:
    """`observed` and `expected` are scratch, one per class."""
    work = 0
    for row in range(result.shape[0]):
        for target in range(result.shape[1]):
            wins, p = first_wins[row, target], result[row, target]
            _sum_wins(wins, totals[target], observed)
            for _ in range(_MOST_ROUNDS):
                work = paced(work + 4 * len(wins))
                _predict_wins(p, wins)
                _sum_wins(wins, totals[target], expected)
                if not _rescale(p, observed, expected):
                    break


@subroutine
def _sum_wins(first_wins: Floats, totals: Floats, sums: Floats) -> None:
    for first in range(len(sums)):
        sums[first] = 0.0
    pair = 0
    for first in range(len(sums)):
        for second in range(first + 1, len(sums)):
            sums[first] += totals[pair] * first_wins[pair]
            sums[second] += totals[pair] * (1 - first_wins[pair])
            pair += 1


@subroutine
def _predict_wins(p: Floats, first_wins: Floats) -> None:
    pair = 0
    for first in range(len(p)):
        for second in range(first + 1, len(p)):
            both = p[first] + p[second]
            first_wins[pair] = p[first] / both if both > 0 else 0.5
            pair += 1


@subroutine
def _rescale(p: Floats, observed: Floats, expected: Floats) -> bool:
    """Move `p` towards the observed wins; return whether it has yet to settle."""
    changed, total = False, 0.0
    for index in range(len(p)):
        before = p[index]
        p[index] *= observed[index] / expected[index] if expected[index] > 0 else 0.0
        changed |= abs(p[index] - before) > _SETTLED or p[index] == 0 < before
        total += p[index]
    for index in range(len(p)):
        p[index] /= total
    return changed
