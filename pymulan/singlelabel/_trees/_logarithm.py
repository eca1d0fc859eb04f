"""The natural logarithm, rounded as Java rounds it: correctly, all but always.

The C library's is a bit off for one number in 2,000, which is enough to settle a tie between two
columns the other way.
"""

import math
from decimal import Context, Decimal

import numpy as np

from ..._util import subroutine

_STEPS = 256
_FIRST_STEP, _LAST_STEP = 170, 342


def _log_in_two_parts(number: float) -> tuple[float, float]:
    """The first part is so short that sums and small multiples of such parts are exact."""
    context = Context(prec=40)
    logarithm = context.ln(Decimal(number))
    high = round(float(logarithm) * 2**40) / 2**40
    return high, float(context.subtract(logarithm, Decimal(high)))


_LN_2_HIGH, _LN_2_LOW = _log_in_two_parts(2)
_LN_STEPS = np.array([_log_in_two_parts(step / _STEPS) for step in range(_FIRST_STEP, _LAST_STEP)])


@subroutine
def ln(x: float) -> float:
    """For a positive x, written as 2^exponent · (1 + rest) / factor with a tiny rest."""
    if x == np.inf:
        return x
    mantissa, exponent = math.frexp(x)
    if mantissa < 0.75:
        mantissa, exponent = 2 * mantissa, exponent - 1
    step = int(_STEPS / mantissa + 0.5)
    factor, high = step / _STEPS, (mantissa + 2.0**20) - 2.0**20
    rest = (high * factor - 1) + (mantissa - high) * factor  # Exact, thanks to the two halves.

    series = -1 / 4 + rest * (1 / 5 + rest * (-1 / 6 + rest * (1 / 7 - rest / 8)))
    series = rest * rest * (-1 / 2 + rest * (1 / 3 + rest * series))
    head = exponent * _LN_2_HIGH - _LN_STEPS[step - _FIRST_STEP, 0]
    tail = exponent * _LN_2_LOW - _LN_STEPS[step - _FIRST_STEP, 1]
    rough = head + rest
    return rough + ((head - rough + rest) + (tail + series))
