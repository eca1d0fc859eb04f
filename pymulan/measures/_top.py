"""Measures of each row's k best ranked labels, plain and scored by propensity."""

from typing import Any

import numpy as np

from .._util import POSITIVE, Bools, Floats, Ints, check_value, integer
from ..data import as_pandas
from ._inputs import label_table, mean, ratio
from ._ranking import sums_in_rank_order
from ._scored import Scored

_K = integer(1)


def precision_at_k(truth: Any, scores: Any, k: int, *, corrected: bool = True) -> float:
    """The mean number of true labels among the k best ranked, divided by k.

    Parameters
    ----------
    truth : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels), or tuple
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
        Or the pair that `predict_top` gives, with k known labels or more in each row.
    k : int
        How many of the best ranked labels count.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> precision_at_k([[1, 0, 1]], ([[2, 1]], [[0.9, 0.4]]), 2)
    0.5
    """
    check_value("precision_at_k", "k", k, _K)
    scored = Scored.of(truth, scores, corrected)
    _, is_hit = _hits(scored, k)
    return mean(np.bincount(scored.truth.true_cells[0][is_hit], minlength=scored.truth.n_rows) / k)


def ndcg_at_k(truth: Any, scores: Any, k: int, *, corrected: bool = True) -> float:
    """Discounted gain of the k best ranked, over the best possible; 0 for a row without labels.

    Parameters
    ----------
    truth : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels), or tuple
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
        Or the pair that `predict_top` gives, with k known labels or more in each row.
    k : int
        How many of the best ranked labels count.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; higher is better.
    """
    check_value("ndcg_at_k", "k", k, _K)
    scored = Scored.of(truth, scores, corrected)
    ranks, is_hit = _hits(scored, k)
    rows, ranks = scored.truth.true_cells[0][is_hit], ranks[is_hit]
    discounts = _discounts(_depth(scored, k))
    shape = scored.truth.n_rows, len(discounts)
    gains = sums_in_rank_order(rows, ranks, discounts[ranks - 1], shape)
    return mean(ratio(gains, _ideal_gains(scored, discounts), 0))


def propensities(train_labels: Any, a: float = 0.55, b: float = 1.5) -> Floats:
    """For each label, the chance that it was noted where it applies, judged by its frequency.

    For a label that is true in n of N rows it is `1 / (1 + C * (n + b) ** -a)`, where C is
    `(ln N - 1) * (b + 1) ** a`, or 0 below three rows. From Jain, Prabhu and Varma, "Extreme
    Multi-label Loss Functions for Recommendation, Tagging, Ranking & Other Missing Label
    Applications" (2016).

    Parameters
    ----------
    train_labels : array-like or sparse matrix of shape (n_rows, n_labels)
        The training labels: 0 or 1, and -1 or NaN where missing.
    a, b : float, default=0.55 and 1.5
        Above 0. It is usual to take 0.5 and 0.4 for Wikipedia's sets, and 0.6 and 2.6 for Amazon's.

    Returns
    -------
    ndarray of shape (n_labels,)
        Above 0, and at most 1.

    Examples
    --------
    >>> propensities([[1, 1]] + [[1, 0]] * 99).round(2).tolist()
    [0.68, 0.22]
    """
    for name, value in (("a", a), ("b", b)):
        check_value("propensities", name, value, POSITIVE)
    cells = label_table(as_pandas(train_labels))
    scale = np.log(max(cells.shape[0] / np.e, 1)) * (b + 1) ** a
    return 1 / (1 + scale * ((cells == 1).sum(axis=0) + b) ** -float(a))


def ps_precision_at_k(
    truth: Any, scores: Any, k: int, propensities: Any, *, corrected: bool = True
) -> float:
    """Precision at k, with a true label worth 1 / its propensity, over the best possible.

    Both are summed over the rows before the one is divided by the other. It is NaN if no row has a
    label.

    Parameters
    ----------
    truth : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels), or tuple
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
        Or the pair that `predict_top` gives, with k known labels or more in each row.
    k : int
        How many of the best ranked labels count.
    propensities : array-like of shape (n_labels,)
        As `pymulan.propensities` gives them for the training labels.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> ps_precision_at_k([[1, 0, 1]], [[0.9, 0.5, 0.1]], 1, [1, 1, 0.25])
    0.25
    """
    check_value("ps_precision_at_k", "k", k, _K)
    scored = Scored.of(truth, scores, corrected)
    return _share_of_best(scored, _worths(scored, propensities), np.ones(_depth(scored, k)))


def ps_ndcg_at_k(
    truth: Any, scores: Any, k: int, propensities: Any, *, corrected: bool = True
) -> float:
    """nDCG at k, with a true label worth 1 / its propensity, over the best possible.

    Both are summed over the rows before the one is divided by the other. It is NaN if no row has a
    label.

    Parameters
    ----------
    truth : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    scores : array-like of shape (n_rows, n_labels), or tuple
        Higher ranks better, and of equals the later label does. For ranks, pass their negatives.
        Or the pair that `predict_top` gives, with k known labels or more in each row.
    k : int
        How many of the best ranked labels count.
    propensities : array-like of shape (n_labels,)
        As `pymulan.propensities` gives them for the training labels.
    corrected : bool, default=True
        Rank a row's known labels alone. False leaves out rows with a missing label, as Mulan does.

    Returns
    -------
    float
        From 0 to 1; higher is better.
    """
    check_value("ps_ndcg_at_k", "k", k, _K)
    scored = Scored.of(truth, scores, corrected)
    discounts = _discounts(_depth(scored, k))
    ideal = _ideal_gains(scored, discounts)[scored.truth.true_cells[0]]
    return _share_of_best(scored, _worths(scored, propensities) / ideal, discounts)


def _depth(scored: Scored, k: int) -> int:
    return min(int(k), scored.truth.n_labels)


def _hits(scored: Scored, k: int) -> tuple[Ints, Bools]:
    """Each true cell's rank, and whether that is among the first k."""
    ranks = scored.ranks_within(_depth(scored, k))
    return ranks, ranks <= _depth(scored, k)


def _discounts(depth: int) -> Floats:
    return 1 / np.log2(np.arange(1, depth + 1) + 1)


def _ideal_gains(scored: Scored, discounts: Floats) -> Floats:
    n_hits = np.minimum(scored.truth.true_in_row, len(discounts))
    return np.concatenate([[0], discounts.cumsum()])[n_hits]


def _worths(scored: Scored, propensities: Any) -> Floats:
    """1 / the propensity, for each true cell."""
    chances, n_labels = np.asarray(propensities, dtype=np.float64), scored.truth.n_labels
    if chances.shape != (n_labels,) or not ((chances > 0) & (chances <= 1)).all():
        raise ValueError(
            f"propensities must be {n_labels} numbers above 0 and at most 1, one for each label; "
            "pymulan.propensities makes them from the training labels"
        )
    return 1 / chances[scored.truth.true_cells[1]]


def _share_of_best(scored: Scored, worths: Floats, discounts: Floats) -> float:
    """The discounted worth of the hits, over what it is if the worthiest labels come first."""
    rows = scored.truth.true_cells[0]
    ranks, is_hit = _hits(scored, len(discounts))
    gain = (worths[is_hit] * discounts[ranks[is_hit] - 1]).sum()
    places = scored.truth.places_in_row
    is_counted = places < len(discounts)
    best = (worths[np.lexsort((-worths, rows))][is_counted] * discounts[places[is_counted]]).sum()
    return float(ratio(gain, best, np.nan))
