"""Wilcoxon's test of each pair of methods, and Holm's correction for testing many."""

from itertools import combinations
from math import floor, log2
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from .._util import Floats
from ._ranks import are_different, count_outcomes, oriented_scores, tolerant_ranks

_MOST_BLOCKS_EXACT = 200


def wilcoxon_test(table: Any, *, greater_is_better: bool) -> pd.DataFrame:
    """Wilcoxon's two-sided signed-rank test of every pair of methods, with Holm's correction.

    A pair is tested on the rows where neither is NaN, and rows in which the two are equal are
    dropped, as scipy does. The p-value is exact for up to 200 rows, ties included; beyond that
    it is the normal approximation.

    Parameters
    ----------
    table : DataFrame, dict of columns or array-like of shape (n_blocks, n_methods)
        A row of scores for each block, usually a data set, and a column for each method.
    greater_is_better : bool
        True for scores such as accuracy, and False for losses.

    Returns
    -------
    pandas.DataFrame
        A row for each pair: `first`, `second`, `n_blocks`, the `wins`, `ties` and `losses` of the
        first, `statistic` (the smaller rank sum), `p_value`, `holm_p_value`, and `favoured`, the
        method with the larger rank sum (missing if they are equal).

    Examples
    --------
    >>> losses = {"a": [1, 2, 3, 4, 5, 6], "b": [2, 4, 6, 8, 10, 12]}
    >>> wilcoxon_test(losses, greater_is_better=False).loc[0, ["favoured", "p_value"]].to_dict()
    {'favoured': 'a', 'p_value': 0.03125}
    """
    scores = oriented_scores(table, greater_is_better)
    pairs = pd.DataFrame(
        [_signed_rank(scores[a], scores[b]) for a, b in combinations(scores.columns, 2)]
    )
    pairs.insert(len(pairs.columns) - 1, "holm_p_value", holm_correction(pairs["p_value"]))
    return pairs


def holm_correction(p_values: Any) -> Floats:
    """Adjust p-values for being tested together, by Holm's step-down rule.

    Parameters
    ----------
    p_values : array-like of shape (n_tests,)
        Numbers from 0 to 1. NaN is no test, and stays NaN.

    Returns
    -------
    ndarray of shape (n_tests,)
        The adjusted p-values, in the order given.

    Examples
    --------
    >>> holm_correction([0.04, 0.01, 0.03]).tolist()
    [0.06, 0.03, 0.06]
    """
    given = np.asarray(p_values, dtype=np.float64)
    if given.ndim != 1 or (given < 0).any() or (given > 1).any():
        raise ValueError("p_values must be a list of numbers from 0 to 1")
    n_tests = int(np.count_nonzero(~np.isnan(given)))
    order = np.argsort(given, kind="stable")[:n_tests]
    adjusted = np.full(len(given), np.nan)
    adjusted[order] = np.maximum.accumulate(given[order] * np.arange(n_tests, 0, -1))
    return np.minimum(adjusted, 1.0)


def blocks_for_wilcoxon(alpha: float) -> int:
    """The fewest blocks with which p can fall below `alpha`: one method must win them all."""
    return floor(log2(2 / alpha)) + 1


def _signed_rank(first: pd.Series, second: pd.Series) -> dict[str, Any]:
    a, b = first.to_numpy(), second.to_numpy()
    n_blocks = int(np.count_nonzero(~np.isnan(a - b)))
    sizes = np.maximum(np.abs(a), np.abs(b))
    differ = are_different(a, b)
    gains = (a - b)[differ]
    ranks = tolerant_ranks(np.abs(gains), sizes[differ])
    won, lost = float(ranks[gains > 0].sum()), float(ranks[gains < 0].sum())
    return {
        "first": first.name,
        "second": second.name,
        "n_blocks": n_blocks,
        **count_outcomes(a, b),
        "statistic": min(won, lost) if n_blocks else np.nan,
        "p_value": _signed_rank_p_value(ranks, min(won, lost)) if n_blocks else np.nan,
        "favoured": None if won == lost else first.name if won > lost else second.name,
    }


def _signed_rank_p_value(ranks: Floats, smaller_sum: float) -> float:
    """Twice the chance that, with signs at random, the positive ranks sum to no more.

    scipy's exact method ignores ties, and its permutation test is slow from a dozen rows on.
    """
    if len(ranks) > _MOST_BLOCKS_EXACT:
        chance = stats.norm.cdf(smaller_sum, ranks.sum() / 2, np.sqrt((ranks**2).sum()) / 2)
    else:
        by_doubled_sum = np.zeros(int(2 * smaller_sum) + 1)
        by_doubled_sum[0] = 1.0
        for step in (2 * ranks).astype(np.int64):
            by_doubled_sum[step:] += by_doubled_sum[:-step].copy()
            by_doubled_sum /= 2
        chance = by_doubled_sum.sum()
    return min(1.0, 2 * float(chance))
