"""A normal distribution's mass around each of many values, with the digits that Weka keeps.

Most masses come from a series, in vector instructions. It will not do where it is short of ten
digits, nor in the upper tail, where Weka subtracts two numbers near 1 and the digits that it loses
must be lost here too.
"""

import math

import numpy as np

from ..._util import WORD, Bools, Floats, as_bits, hot_subroutine, subroutine, trailing_zeros
from ._normal_integral import normal_mass

_SQRT_TWO_PI = math.sqrt(2 * math.pi)
_SERIES_REACH = 8.0
_SERIES_WIDTH = 0.25
_UPPER_TAIL_Z, _UPPER_TAIL_MASS = 2.0, 1e-6
_MARGIN = 0.99
# So many deviations above the mean, Weka subtracts 1 from 1. So many below it, every density is
# under the floor of the factors.
_HIGHEST_Z, _LOWEST_Z = 8.5, -21.0
_N_KEYS, _SCRAMBLER = 128, 0x5851F42D4C957F2D


@subroutine
def fill_masses(
    values: Floats,
    are_mostly_zero: bool,
    mean: float,
    deviation: float,
    precision: float,
    scores: Floats,
    is_left: Bools,
    memo: Floats,
    masses: Floats,
) -> None:
    """The mass within half the precision of each value, or 0 where it cannot change the score.

    `is_left` and `memo` are scratch; the first is False, in whole words.
    """
    per_deviation = 1 / deviation
    half_width = precision * per_deviation / 2
    lowest, highest = _surely_within_series(half_width)
    if are_mostly_zero or highest <= lowest:
        mass = _mass(-mean, deviation, precision)
        for row in range(len(values)):
            z, is_known = (values[row] - mean) * per_deviation, values[row] == 0
            is_left[row] = (not is_known) & _matters(z, half_width, scores[row])
            masses[row] = mass if is_known else 0.0
    else:
        for row in range(len(values)):
            z = (values[row] - mean) * per_deviation
            mass, is_known = _series_mass(z, half_width), (lowest < z) & (z < highest)
            is_left[row] = (not is_known) & _matters(z, half_width, scores[row])
            masses[row] = mass if is_known else 0.0

    # Counts and grades repeat a few values, whose masses are remembered under a hash of their bits.
    for place in range(_N_KEYS):
        memo[place] = math.nan
    for start in range(0, len(values), WORD):
        left = as_bits(is_left, start)
        while left:
            row = start + trailing_zeros(left)
            left &= left - 1
            key = (np.float64(values[row]).view(np.int64) * _SCRAMBLER >> 57) & (_N_KEYS - 1)
            if memo[key] != values[row]:
                memo[key] = values[row]
                memo[_N_KEYS + key] = _mass(values[row] - mean, deviation, precision)
            masses[row] = memo[_N_KEYS + key]


@hot_subroutine
def _matters(z: float, half_width: float, score: float) -> bool:
    return (score > 0) & (z >= _LOWEST_Z - half_width) & (z <= _HIGHEST_Z + half_width)


@hot_subroutine
def _mass(offset: float, deviation: float, precision: float) -> float:
    per_deviation = 1 / deviation
    z, half_width = offset * per_deviation, precision * per_deviation / 2
    mass = _series_mass(z, half_width)
    is_short = (z * z > _SERIES_REACH * _SERIES_REACH) | (half_width * (abs(z) + 2) > _SERIES_WIDTH)
    is_in_upper_tail = (z > _UPPER_TAIL_Z) & (mass < _UPPER_TAIL_MASS)
    return normal_mass(offset, precision, deviation) if is_short | is_in_upper_tail else mass


@hot_subroutine
def _surely_within_series(half_width: float) -> tuple[float, float]:
    """Bounds on z, a little inside those between which `_mass` takes the series."""
    reach = _MARGIN * min(_SERIES_WIDTH / half_width - 2, _SERIES_REACH)
    peak = 2 * half_width / _SQRT_TWO_PI
    tail = math.sqrt(2 * math.log(max(_MARGIN * peak / _UPPER_TAIL_MASS, 1.0)))
    return -reach, min(reach, tail)


@hot_subroutine
def _series_mass(z: float, half_width: float) -> float:
    """The standard normal mass within `half_width` of z, from its series in Hermite polynomials."""
    u, h = z * z, half_width * half_width
    second, fourth, sixth = h / 6, h * h / 120, h * h * h / 5040
    constant = 1 - second + 3 * fourth - 15 * sixth
    series = constant + u * (
        second - 6 * fourth + 45 * sixth + u * (fourth - 15 * sixth + u * sixth)
    )
    return _bell(u) * series * (2 * half_width / _SQRT_TWO_PI)


@hot_subroutine
def _bell(u: float) -> float:
    """exp(-u / 2) to ten digits for u from 0 to 64, in arithmetic that vectorises."""
    t = u / -256
    square = t * t
    low = (1 + t) + square * (1 / 2 + t * (1 / 6))
    middle = (1 / 24 + t * (1 / 120)) + square * (1 / 720 + t * (1 / 5040))
    fourth = square * square
    power = low + fourth * (middle + fourth * (1 / 40320 + t * (1 / 362880)))
    for _ in range(7):
        power *= power
    return power
