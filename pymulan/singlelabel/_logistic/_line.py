"""The least penalised loss along a line, found from its slope and curvature."""

import math
from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, compiled, subroutine

_FLAT = 0.1
_MOST_PROBES = 100
# A class that is this far behind has no share worth computing.
_CERTAIN = 60.0


class Sample(NamedTuple):
    """The rows' classes and weights, and the reference class's score: 0, or -inf without rows.

    The reference class is the last, and has no coefficients.
    """

    classes: Ints
    weights: Floats
    reference: float


class Line(NamedTuple):
    """The scores, classes x rows, and how they and the penalty change in one unit of length."""

    scores: Floats
    changes: Floats
    slope: float
    penalty_slope: float
    penalty_curvature: float


@compiled
def descend(sample: Sample, line: Line, residuals: Floats) -> float:
    """Move the scores to where the slope has flattened, and return the length of the move.

    `residuals` gets the loss's gradient there. With more than two classes, it has a row for the
    reference class too.
    """
    length, short, long = 1.0 if line.slope < 0 else 0.0, 0.0, np.inf
    for n_probes in range(1, _MOST_PROBES + 1):
        if len(line.scores) == 1:
            slope, curvature = _probe_two(sample, line, length, residuals[0])
        else:
            slope, curvature = _probe_many(sample, line, length, residuals)
        slope += line.penalty_slope + length * line.penalty_curvature
        curvature += line.penalty_curvature
        is_flat = _FLAT * line.slope <= slope <= _FLAT * min(-line.slope, length * curvature)
        if is_flat or length == 0 or n_probes == _MOST_PROBES:
            break
        if slope < 0:
            short = length
        else:
            long = length
        length -= slope / curvature
        if not short < length < long:
            length = short + (long - short) / 4
        if long == np.inf and not length < 16 * short:
            length = 16 * short
    for free in range(len(line.scores)):
        for row in range(len(sample.classes)):
            line.scores[free, row] += length * line.changes[free, row]
    return length


@subroutine
def _probe_two(sample: Sample, line: Line, length: float, residuals: Floats) -> tuple[float, float]:
    """`_probe_many` for two classes, several times as fast."""
    slope = curvature = 0.0
    for row in range(len(sample.classes)):
        sign, change = 1.0 - 2.0 * sample.classes[row], line.changes[0, row]
        margin = sign * (line.scores[0, row] + length * change)
        if margin > _CERTAIN:
            residuals[row] = 0.0
            continue
        wrong = 1 / (1 + math.exp(margin))
        residuals[row] = -sign * sample.weights[row] * wrong
        slope += residuals[row] * change
        curvature += sample.weights[row] * wrong * (1 - wrong) * change * change
    return slope, curvature


@subroutine
def _probe_many(
    sample: Sample, line: Line, length: float, residuals: Floats
) -> tuple[float, float]:
    """The slope and curvature. They come from the wrong classes' shares, which can be tiny."""
    n_free, slope, curvature = len(line.scores), 0.0, 0.0
    for row in range(len(sample.classes)):
        highest = residuals[n_free, row] = sample.reference
        for free in range(n_free):
            residuals[free, row] = line.scores[free, row] + length * line.changes[free, row]
            highest = max(highest, residuals[free, row])
        total = 0.0
        for each in range(n_free + 1):
            gap = residuals[each, row] - highest
            residuals[each, row] = math.exp(gap) if gap > -_CERTAIN else 0.0
            total += residuals[each, row]

        own, weight = sample.classes[row], sample.weights[row]
        own_change = line.changes[own, row] if own < n_free else 0.0
        residuals[own, row] = wrong = mean = square = 0.0
        for each in range(n_free + 1):
            share = residuals[each, row] / total
            gain = (line.changes[each, row] if each < n_free else 0.0) - own_change
            residuals[each, row] = weight * share
            wrong += share
            mean += share * gain
            square += share * gain * gain
        residuals[own, row] = -weight * wrong
        slope += weight * mean
        curvature += weight * (square - mean * mean)
    return slope, curvature
