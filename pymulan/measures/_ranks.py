"""Ranks from confidences, with Weka's treatment of ties."""

import numpy as np

from .._util import Floats, Ints


def ranks_from_confidences(confidences: Floats, tolerance: float = 0.0) -> Ints:
    """Rank each row's labels from 1, the most confident. Of equals, the later label is better.

    Parameters
    ----------
    confidences : array-like of shape (n_rows, n_labels)
        Higher for a label that is more likely.
    tolerance : float, default=0.0
        Confidences closer than this count as equal. Up to version 3.9.2 Weka used 1e-6.

    Returns
    -------
    ndarray of shape (n_rows, n_labels)
        Each label's rank in its row.

    Examples
    --------
    >>> close = np.array([[0.5 + 1e-9, 0.5, 0.5]])
    >>> ranks_from_confidences(close).tolist(), ranks_from_confidences(close, 1e-6).tolist()
    ([[1, 3, 2]], [[3, 2, 1]])
    """
    order = best_first(confidences, tolerance)
    ranks = np.empty(order.shape, dtype=np.int64)
    np.put_along_axis(ranks, order, np.arange(1, order.shape[1] + 1), axis=1)
    return ranks


def best_first(confidences: Floats, tolerance: float = 0.0) -> Ints:
    """Each row's labels, in the order of their ranks."""
    confidences = np.asarray(confidences, dtype=np.float64)
    order = np.argsort(confidences, axis=1, kind="stable")
    if tolerance > 0:
        ascending = np.take_along_axis(confidences, order, axis=1)
        # A group takes every value close to its first one, so each becomes that first value.
        for place in range(1, ascending.shape[1]):
            joins = ascending[:, place] - ascending[:, place - 1] < tolerance
            ascending[joins, place] = ascending[joins, place - 1]
        order = np.take_along_axis(order, np.lexsort((order, ascending), axis=1), axis=1)
    return order[:, ::-1]
