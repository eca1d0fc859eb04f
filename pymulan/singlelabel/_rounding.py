"""Arithmetic that rounds as Weka's does, since last bits settle ties.

NumPy adds pairwise, and its `exp` and `log` round differently from one processor to the next.
"""

from typing import Any

import numpy as np
from scipy.special import boxcox, inv_boxcox

from .._util import Floats


def sum_in_order(terms: Floats, axis: int = 0) -> Any:
    if not terms.shape[axis]:
        return terms.sum(axis=axis)
    return np.cumsum(terms, axis=axis).take(-1, axis=axis)


def weighted_mean(values: Floats, weights: Floats) -> float:
    return float(sum_in_order(weights * values) / sum_in_order(weights))


def logarithms(numbers: Floats) -> Floats:
    """The C library's, which Box and Cox's transformation calls for a power of 0."""
    return boxcox(numbers, 0)


def shares_from_logs(logs: Floats, priors: Floats | float = 1.0) -> Floats:
    """Shares along the last axis, in proportion to `exp(logs) * priors`."""
    amounts = inv_boxcox(logs - logs.max(axis=-1, keepdims=True), 0) * priors
    return amounts / sum_in_order(amounts, axis=-1)[..., None]
