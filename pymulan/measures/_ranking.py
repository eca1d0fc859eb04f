"""Measures of how each row's labels are ordered."""

from typing import Any

import numpy as np

from .._util import Bools, Ints, check_value, integer
from ._inputs import Cells, mean, ratio, scored_cells
from ._order import best_first


def average_precision(truth: Any, scores: Any, *, corrected: bool = True) -> float:
    """The mean share of true labels among those ranked at or above a true label.

    Rows without a true label are skipped.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels)
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> average_precision([[1, 0, 1]], [[0.9, 0.5, 0.1]])
    0.833...
    """
    hits = _hits(truth, scores, corrected)
    hits = hits[hits.any(axis=1)]
    precisions = hits.cumsum(axis=1) / _ranks(hits)
    return mean((precisions * hits).sum(axis=1) / hits.sum(axis=1))


def coverage(truth: Any, scores: Any, *, corrected: bool = True) -> float:
    """The mean rank, less one, of the worst-ranked true label; 0 for a row without any.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels)
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        At least 0; lower is better.
    """
    hits = _hits(truth, scores, corrected)
    return mean((hits * (_ranks(hits) - 1)).max(axis=1))


def one_error(truth: Any, scores: Any, *, corrected: bool = True) -> float:
    """The share of rows whose best-ranked label is not true.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels)
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; lower is better.
    """
    return mean(~_hits(truth, scores, corrected)[:, 0])


def is_error(truth: Any, scores: Any, *, corrected: bool = True) -> float:
    """The share of rows in which some false label ranks above a true one.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels)
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; lower is better.
    """
    return mean(_inversions(_hits(truth, scores, corrected)) > 0)


def error_set_size(truth: Any, scores: Any, *, corrected: bool = True) -> float:
    """The mean number of pairs in which a false label ranks above a true one.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels)
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        At least 0; lower is better.
    """
    return mean(_inversions(_hits(truth, scores, corrected)))


def ranking_loss(truth: Any, scores: Any, *, corrected: bool = True) -> float:
    """The mean share of (true, false) pairs in the wrong order; 0 for a row without such pairs.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels)
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; lower is better.
    """
    cells = scored_cells(truth, scores, corrected)
    n_true = cells.present.sum(axis=1)
    n_pairs = n_true * (cells.known.sum(axis=1) - n_true)
    return mean(ratio(_inversions(_ranked(cells)), n_pairs, 0))


def precision_at_k(truth: Any, scores: Any, k: int, *, corrected: bool = True) -> float:
    """The mean number of true labels among the k best ranked, divided by k.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels)
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
    k : int
        How many of the best ranked labels count.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; higher is better.
    """
    check_value("precision_at_k", "k", k, integer(1))
    return mean(_hits(truth, scores, corrected)[:, :k].sum(axis=1) / k)


def ndcg_at_k(truth: Any, scores: Any, k: int, *, corrected: bool = True) -> float:
    """Discounted gain of the k best ranked, over the best possible; 0 for a row without labels.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels)
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
    k : int
        How many of the best ranked labels count.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; higher is better.
    """
    check_value("ndcg_at_k", "k", k, integer(1))
    hits = _hits(truth, scores, corrected)
    discounts = 1 / np.log2(_ranks(hits)[:k] + 1)
    best = np.concatenate([[0], discounts.cumsum()])[np.minimum(hits.sum(axis=1), len(discounts))]
    return mean(ratio((hits[:, :k] * discounts).sum(axis=1), best, 0))


def _hits(truth: Any, scores: Any, corrected: bool) -> Bools:
    return _ranked(scored_cells(truth, scores, corrected))


def _ranked(cells: Cells) -> Bools:
    """For each row, whether the label at rank 1, 2, ... is true. Missing labels come last."""
    order = best_first(cells.predicted)
    if not cells.known.all():
        is_missing = np.take_along_axis(~cells.known, order, axis=1)
        order = np.take_along_axis(order, np.argsort(is_missing, axis=1, kind="stable"), axis=1)
    return np.take_along_axis(cells.present, order, axis=1)


def _ranks(hits: Bools) -> Ints:
    return np.arange(1, hits.shape[1] + 1)


def _inversions(hits: Bools) -> Ints:
    return ((~hits).cumsum(axis=1) * hits).sum(axis=1)
