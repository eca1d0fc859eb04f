"""Rough logarithms of eight numbers at once, to find the few that deserve exact ones."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from ._lanes import LANES

ROUGH_LOG_ERROR = 2e-5

_FRACTION_BITS, _BIAS = 52, 1023
_WHOLES = ir.VectorType(ir.IntType(64), LANES)
_SERIES = (
    np.polynomial.Chebyshev.interpolate(np.log2, 5, domain=[1, 2])
    .convert(kind=np.polynomial.Polynomial)
    .coef.tolist()
)


@intrinsic
def rough_log2(_: Any, lanes: Any) -> Any:
    """Within `ROUGH_LOG_ERROR` for a positive number, and finite for any other."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floats, bits = values[0].type, builder.bitcast(values[0], _WHOLES)

        def as_fraction(field: Any, exponent: int) -> Any:
            head = _WHOLES([(_BIAS + exponent) << _FRACTION_BITS] * LANES)
            return builder.bitcast(builder.or_(field, head), floats)

        mantissa = as_fraction(builder.and_(bits, _WHOLES([(1 << _FRACTION_BITS) - 1] * LANES)), 0)
        series = floats([_SERIES[-1]] * LANES)
        for term in reversed(_SERIES[:-1]):
            series = builder.fadd(builder.fmul(series, mantissa), floats([term] * LANES))
        # As the last digits of 2 ** 52, a whole number needs no conversion.
        shifted = as_fraction(builder.lshr(bits, _WHOLES([_FRACTION_BITS] * LANES)), _FRACTION_BITS)
        exponent = builder.fsub(shifted, floats([2.0**_FRACTION_BITS + _BIAS] * LANES))
        return builder.fadd(exponent, series)

    return lanes(lanes), emit
