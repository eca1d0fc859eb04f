"""Weka's tolerant comparisons, the terms of entropies, and a zero for compiled counters."""

import math
from typing import Any, cast

import numpy as np

from ..._util import Floats, add, hot_subroutine, rough_log2, spread, subroutine, times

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


@hot_subroutine
def rough_x_log_x(lanes: Any) -> Any:
    return times(lanes, rough_log2(lanes))


@hot_subroutine
def less(lanes: Any, others: Any) -> Any:
    return add(lanes, times(others, spread(-1.0)))


@hot_subroutine
def raised_bar(bar: float, best: float, n_cuts: int, tolerance: float) -> float:
    """The bar once some cut is known to reach `best`, if at most `n_cuts` pass the old one.

    A chain of near-ties climbs by one tolerance for each cut, so those further down cannot matter.
    """
    return max(bar, best - n_cuts * tolerance)
