"""How strongly the labels depend on one another, and on the order of the rows."""

import numpy as np

from .._util import Array, Floats, Matrix

_FEWEST_CHANGES_TO_TELL = 20


def chi_squared(Y: Array) -> Floats:
    """Labels x labels: the χ² statistic of each pair's 2 x 2 table, with no correction.

    A pair is counted over the rows where both its labels are known (neither is -1). The
    diagonal is 0, as is a pair with a constant label.

    >>> chi_squared(np.array([[1, 1, 1], [1, 1, 0], [0, 0, 1], [0, 0, 0]]))[0].tolist()
    [0.0, 4.0, 0.0]
    """
    on, off = (Y == 1).astype(np.float64), (Y == 0).astype(np.float64)
    both, first_only, neither = on.T @ on, on.T @ off, off.T @ off
    second_only = first_only.T
    first_margins = (both + first_only) * (second_only + neither)
    margins = first_margins * first_margins.T
    rows = both + first_only + second_only + neither
    excess = rows * (both * neither - first_only * second_only) ** 2
    statistic = np.divide(excess, margins, out=np.zeros_like(excess), where=margins > 0)
    np.fill_diagonal(statistic, 0.0)
    return statistic


def is_sorted_by_a_label(Y: Matrix) -> bool:
    """Whether some label changes from row to row less than half as often as chance would have it.

    >>> is_sorted_by_a_label(np.repeat([[0], [1]], 30, axis=0))
    True
    """
    present, n_rows = Y == 1, Y.shape[0]
    n_true = present.sum(axis=0)
    expected = 2 * n_true * (n_rows - n_true) / n_rows
    n_changes = (present[1:] != present[:-1]).sum(axis=0)
    return bool(((expected >= _FEWEST_CHANGES_TO_TELL) & (2 * n_changes < expected)).any())
