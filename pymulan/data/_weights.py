"""Row weights. A weight of 2 counts as two rows, as in Weka."""

from typing import Any

import numpy as np

from .._util import Floats
from ._errors import DataError


def make_weights(weights: Any, n_rows: int) -> Floats:
    """A checked copy of row weights; 1 for every row by default."""
    if weights is None:
        return np.ones(n_rows)
    checked = np.ma.array(weights, dtype=np.float64, copy=True).filled(np.nan)
    if checked.shape != (n_rows,):
        raise DataError(f"{n_rows} rows need {n_rows} weights, not shape {checked.shape}")
    if not (np.isfinite(checked) & (checked >= 0)).all():
        raise DataError("row weights must be finite and not negative")
    if not checked.any():
        raise DataError("all row weights are zero; at least one must be positive")
    return checked


def are_shares(weights: Floats) -> bool:
    """Whether weights amount to less than two rows, as those do that sum to 1."""
    return bool(0 < weights.sum() < min(2, np.count_nonzero(weights)))


def as_row_counts(weights: Floats) -> Floats:
    """Shares scaled to sum to the rows that have one; any other weights as they are.

    >>> as_row_counts(np.array([0.75, 0.25, 0])).tolist()
    [1.5, 0.5, 0.0]
    """
    if not are_shares(weights):
        return weights
    # By way of the largest, so that equal shares become exactly 1.
    relative = weights / weights.max()
    return relative * (np.count_nonzero(weights) / relative.sum())
