"""Logistic regression on one variable, minimised by BFGS along the path that Weka takes.

A machine often separates its own rows. The loss is then almost flat, and the curve is decided by
where the search stops, not by the optimum. The line search is algorithm A6.3.1mod of Dennis and
Schnabel, "Numerical Methods for Unconstrained Optimization and Nonlinear Equations" (1983), with
the constants and stopping rules of Weka's `weka.core.Optimization` (GPL-3.0-or-later, University
of Waikato), which docs/smo.md states. The Hessian's factors are updated by methods C1 and C2 of
Gill, Golub, Murray and Saunders, "Methods for modifying matrix factorizations" (1974).

A point of the plane is a complex number: the intercept, plus the slope times i.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._util import Floats, subroutine

_RIDGE = 1e-8
_NEGLIGIBLE = math.sqrt(np.finfo(np.float64).eps)
_ENOUGH_DECREASE = 1e-4
_ENOUGH_FLATTENING = 0.9
_SHORTEST_MOVE = 1e-6
_LONGEST_MOVE = 100.0
_STEPS_TO_RESTART = 200
_MOST_STEPS = 10_000


class Sample(NamedTuple):
    """Standardised values with their weights; the first `n_first` are of the first class."""

    values: Floats
    weights: Floats
    n_first: int


class _Probe(NamedTuple):
    """What is found `length` times a direction away from the start of a line search."""

    length: float
    point: complex
    loss: float
    gradient: complex
    descent: float


class _Hessian(NamedTuple):
    """An estimate, whose quadratic form is `first` (x + `shear` y)² + `second` y²."""

    first: float
    second: float
    shear: float


@subroutine
def fit_curve(sample: Sample, n_unknowns: int) -> complex:
    """The line that gives the log odds of the first class."""
    n_second = len(sample.values) - sample.n_first
    prior = complex(math.log(sample.n_first + 1) - math.log(n_second + 1), 0.0)
    here = _probe(sample, prior, 0j, 0.0)
    longest, hessian = 0.0, _Hessian(1.0, 1.0, 0.0)
    for step in range(_MOST_STEPS):
        if step % _STEPS_TO_RESTART == 0:
            longest = _LONGEST_MOVE * max(abs(here.gradient), n_unknowns)
            hessian = _Hessian(1.0, 1.0, 0.0)
        direction = -_solve(hessian, here.gradient)
        reach = longest / abs(direction)
        direction *= min(reach, 1.0)
        start = _probe(sample, here.point, direction, 0.0)
        here = _search_line(sample, start, direction, max(reach, 1.0))
        move, turn = here.point - start.point, here.gradient - start.gradient
        bend = _inner(move, turn)
        if _has_stopped(here, move, direction) or not abs(bend) >= _NEGLIGIBLE:
            break
        if bend >= _NEGLIGIBLE * max(abs(move) * abs(turn), 1.0):
            hessian = _plus_square(hessian, turn, bend)
            hessian = _minus_square(hessian, start.gradient, -start.descent)
    return here.point


@subroutine
def _solve(hessian: _Hessian, vector: complex) -> complex:
    y = (vector.imag - hessian.shear * vector.real) / hessian.second
    return complex(vector.real / hessian.first - hessian.shear * y, y)


@subroutine
def _plus_square(hessian: _Hessian, vector: complex, divisor: float) -> _Hessian:
    """Add a vector's outer product with itself, over a positive number."""
    x, y = vector.real, vector.imag - hessian.shear * vector.real
    first = hessian.first + x * x / divisor
    second = hessian.second + y * y / divisor * hessian.first / first
    return _Hessian(first, second, hessian.shear + x * y / (divisor * first))


@subroutine
def _minus_square(hessian: _Hessian, vector: complex, divisor: float) -> _Hessian:
    """As `_plus_square`, but subtracting, in a way that leaves both weights positive.

    After a move that was cut to `_LONGEST_MOVE`, the plain difference is no longer definite.
    """
    x, y = vector.real, vector.imag - hessian.shear * vector.real
    share_x, share_y = x * x / (hessian.first * divisor), y * y / (hessian.second * divisor)
    pull = 1 / (1 + math.sqrt(max(1 - share_x - share_y, 0.0)))
    left_x = 1 - pull * share_x
    root = math.sqrt(left_x**2 + max(pull**2 * share_x * share_y, _NEGLIGIBLE))
    left_y = 1 - pull * share_y * (1 + root) / (root * (left_x + root))
    first = hessian.first * root**2
    return _Hessian(first, hessian.second * left_y**2, hessian.shear - x * y / (divisor * first))


@subroutine
def _inner(u: complex, v: complex) -> float:
    return u.real * v.real + u.imag * v.imag


@subroutine
def _relative_size(move: complex, point: complex) -> float:
    across = abs(move.real) / max(abs(point.real), 1.0)
    return max(across, abs(move.imag) / max(abs(point.imag), 1.0))


@subroutine
def _has_stopped(here: _Probe, move: complex, direction: complex) -> bool:
    pull = max(
        abs(here.gradient.real) * max(abs(direction.real), 1.0),
        abs(here.gradient.imag) * max(abs(direction.imag), 1.0),
    )
    return min(_relative_size(move, here.point), pull / max(here.loss, 1.0)) < _NEGLIGIBLE


@subroutine
def _probe(sample: Sample, origin: complex, direction: complex, length: float) -> _Probe:
    point = origin + length * direction
    loss, gradient = _RIDGE * point.imag**2, complex(0.0, 2 * _RIDGE * point.imag)
    for row in range(len(sample.values)):
        value, weight = sample.values[row], sample.weights[row]
        sign = 1.0 if row < sample.n_first else -1.0
        margin = sign * (point.real + point.imag * value)
        tail = math.exp(-abs(margin))
        loss += weight * (math.log1p(tail) + max(-margin, 0.0))
        miss = sign * weight * (tail if margin > 0 else 1.0) / (1 + tail)
        gradient -= complex(miss, miss * value)
    return _Probe(length, point, loss, gradient, _inner(gradient, direction))


@subroutine
def _has_fallen(probe: _Probe, start: _Probe) -> bool:
    return probe.loss <= start.loss + _ENOUGH_DECREASE * probe.length * start.descent


@subroutine
def _is_steep(probe: _Probe, start: _Probe) -> bool:
    return probe.descent < _ENOUGH_FLATTENING * start.descent


@subroutine
def _search_line(sample: Sample, start: _Probe, direction: complex, longest: float) -> _Probe:
    """A point along `direction` where the loss has both fallen and flattened enough."""
    size = _relative_size(direction, start.point)
    if not (start.descent < -_NEGLIGIBLE and size > _NEGLIGIBLE):
        return start
    shortest = _SHORTEST_MOVE / size
    near = far = whole = _probe(sample, start.point, direction, 1.0)
    while not _has_fallen(near, start):
        if not near.length >= shortest:
            return whole if whole.loss < start.loss else start
        near, far = _probe(sample, start.point, direction, _shorter(start, near, far)), near
    if not _is_steep(near, start):
        return near
    while far.length < longest and _has_fallen(far, start):
        near, far = far, _probe(sample, start.point, direction, min(2 * far.length, longest))
        if _has_fallen(far, start) and not _is_steep(far, start):
            return far
    while far.length - near.length >= shortest:
        width = far.length - near.length
        stride = -0.5 * near.descent * width**2 / (far.loss - near.loss - near.descent * width)
        length = min(near.length + max(0.2 * width, stride), far.length)
        middle = _probe(sample, start.point, direction, length)
        if not _has_fallen(middle, start):
            far = middle
        elif _is_steep(middle, start):
            near = middle
        else:
            return middle
    return near


@subroutine
def _shorter(start: _Probe, last: _Probe, earlier: _Probe) -> float:
    """The minimum of a parabola through one failed probe, or of a cubic through two."""
    s, t, descent = last.length, earlier.length, start.descent
    rise = (last.loss - start.loss - s * descent) / s**2
    if s == t:
        return max(0.1 * s, -descent / (2 * rise))
    earlier_rise = (earlier.loss - start.loss - t * descent) / t**2
    cubic, square = (rise - earlier_rise) / (s - t), (s * earlier_rise - t * rise) / (s - t)
    if cubic == 0:
        length = -descent / (2 * square)
    else:
        length = (math.sqrt(max(square**2 - 3 * cubic * descent, 0.0)) - square) / (3 * cubic)
    return max(0.1 * s, min(length, 0.5 * s))
