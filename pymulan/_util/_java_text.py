"""Numbers as Java prints them."""

import math

import numpy as np


def as_java_prints(number: float) -> str:
    if math.isnan(number):
        return "NaN"
    if isinstance(number, int) or number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, exponent = np.format_float_scientific(number, trim="0").split("e")
    return f"{digits}E{int(exponent)}"
