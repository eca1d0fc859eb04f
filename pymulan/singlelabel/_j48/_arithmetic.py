"""Weka's tolerant comparisons, the terms of entropies, and a zero for compiled counters."""

import math
from typing import cast

import numpy as np

from ..._util import Floats, hot_subroutine, subroutine

ZERO = cast(int, np.int64(0))
"""For a counter that is passed to a subroutine, which a literal 0 would have compiled twice."""

EPSILON = 1e-6
LEAST_GAP = 1e-5
"""No cut falls between two values of a numeric column that are this close."""

SLACK_PER_CLASS = 1e-4
"""More than the information that is lost by taking x log x as 0 for a tiny x."""


@hot_subroutine
def exceeds(a: float, b: float) -> bool:
    return a - b > EPSILON


@hot_subroutine
def at_least(a: float, b: float) -> bool:
    return a > b - EPSILON


@subroutine
def x_log_x(x: float) -> float:
    return x * math.log2(x) if x >= EPSILON else 0.0


@hot_subroutine
def tabled_x_log_x(table: Floats, x: float) -> float:
    """`x_log_x`, looked up if x is a whole number that the table holds."""
    whole = int(x)
    return table[whole] if whole == x and 0 <= whole < len(table) else x_log_x(x)
