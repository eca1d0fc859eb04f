"""The order of a row's labels: by descending confidence, and of equals the later label first."""

import numpy as np

from .._util import Floats, Ints

_FEWEST_LABELS_TO_SELECT = 32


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


def top_labels(confidences: Floats, k: int) -> Ints:
    """The first k columns of `best_first`, without sorting the others."""
    if confidences.shape[1] < max(2 * k, _FEWEST_LABELS_TO_SELECT) or np.isnan(confidences).any():
        return best_first(confidences)[:, :k]
    least = np.partition(confidences, -k, axis=1)[:, [-k]]
    is_above, is_tied = confidences > least, confidences == least
    n_open = k - np.count_nonzero(is_above, axis=1, keepdims=True)
    tied_from_here = is_tied[:, ::-1].cumsum(axis=1, dtype=np.int32)[:, ::-1]
    chosen = np.flatnonzero(is_above | (is_tied & (tied_from_here <= n_open)))
    labels = chosen.reshape(-1, k) % confidences.shape[1]
    order = best_first(np.take_along_axis(confidences, labels, axis=1))
    return np.take_along_axis(labels, order, axis=1)
