"""Ranks and wins in a table of scores, where rounding errors decide nothing.

The table has a row for every *block* (usually a data set) and a column for every method: a frame,
a dict of columns or a two-dimensional array.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from .._util import FLAG, Bools, Floats, check_value, unknown

_TIE_TOLERANCE = 1e-12
"""Relative. Equal scores summed in another order, or subtracted, must still tie."""


def mean_ranks(table: Any, *, greater_is_better: bool) -> pd.Series:
    """Each method's mean rank, 1 being best. Ties share a rank; rows with NaN are left out.

    Parameters
    ----------
    table : DataFrame, dict of columns or array-like of shape (n_blocks, n_methods)
        A row of scores for each block, usually a data set, and a column for each method.
    greater_is_better : bool
        True for scores such as accuracy, and False for losses.

    Returns
    -------
    pandas.Series
        The mean ranks, by method.

    Examples
    --------
    >>> losses = {"a": [0.1, 0.2, 0.3], "b": [0.2, 0.2, None]}
    >>> mean_ranks(losses, greater_is_better=False).to_dict()
    {'a': 1.25, 'b': 1.75}
    """
    return block_ranks(table, greater_is_better, fewest_blocks=1).mean()


def win_tie_loss(table: Any, *, greater_is_better: bool, control: Any = None) -> pd.DataFrame:
    """Count wins, ties and losses. Two methods meet in each row where neither is NaN.

    Parameters
    ----------
    table : DataFrame, dict of columns or array-like of shape (n_blocks, n_methods)
        A row of scores for each block, usually a data set, and a column for each method.
    greater_is_better : bool
        True for scores such as accuracy, and False for losses.
    control : str, int or None, default=None
        The column whose results against each other method are counted. None counts each method's
        results against all the others.

    Returns
    -------
    pandas.DataFrame
        The columns `wins`, `ties` and `losses`, and a row for each method but the control.

    Examples
    --------
    >>> losses = {"new": [1, 2, 3], "old": [2, 2, 4]}
    >>> win_tie_loss(losses, greater_is_better=False, control="new").loc["old"].to_dict()
    {'wins': 2, 'ties': 1, 'losses': 0}
    """
    scores = oriented_scores(table, greater_is_better)
    cells = scores.to_numpy()
    if control is not None:
        check_control(control, scores)
        counts = pd.DataFrame(count_outcomes(scores[[control]].to_numpy(), cells), scores.columns)
        return counts.drop(control)
    each = (
        count_outcomes(cells[:, [j]], np.delete(cells, j, axis=1)) for j in range(cells.shape[1])
    )
    totals = [{kind: counts.sum() for kind, counts in outcomes.items()} for outcomes in each]
    return pd.DataFrame(totals, scores.columns)


def is_best(scores: Floats, greater_is_better: bool) -> Bools:
    """Which of the finite scores are, or tie for, the best."""
    known = np.isfinite(scores)
    best = np.zeros(len(scores), dtype=bool)
    if known.any():
        ranks = tolerant_ranks(-scores[known] if greater_is_better else scores[known])
        best[known] = ranks == ranks.min()
    return best


def oriented_scores(table: Any, greater_is_better: bool) -> pd.DataFrame:
    """The table as a frame of floats in which greater is better."""
    check_value("a test", "greater_is_better", greater_is_better, FLAG)
    try:
        scores = pd.DataFrame(table).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"the table must hold only numbers, with the blocks' names in its index: {error}"
        ) from error
    if scores.shape[1] < 2:
        raise ValueError("the table needs a column for each of at least two methods")
    if not scores.columns.is_unique:
        repeated = scores.columns[scores.columns.duplicated()][0]
        raise ValueError(f"the table has two columns named {repeated!r}")
    if np.isinf(scores.to_numpy()).any():
        raise ValueError("the table holds an infinite value; use NaN for a missing score")
    return scores if greater_is_better else -scores


def check_control(control: Any, scores: pd.DataFrame) -> None:
    if control not in scores.columns:
        raise ValueError(f"control: {unknown('method', str(control), map(str, scores.columns))}")


def are_different(first: Floats, second: Floats) -> Bools:
    return np.abs(first - second) > _TIE_TOLERANCE * np.maximum(np.abs(first), np.abs(second))


def count_outcomes(first: Floats, second: Floats) -> dict[str, Any]:
    """Those of the first, summed over the blocks."""
    gains, differ = first - second, are_different(first, second)
    return {
        "wins": (differ & (gains > 0)).sum(axis=0),
        "ties": (~differ & ~np.isnan(gains)).sum(axis=0),
        "losses": (differ & (gains < 0)).sum(axis=0),
    }


def block_ranks(table: Any, greater_is_better: bool, fewest_blocks: int) -> pd.DataFrame:
    scores = oriented_scores(table, greater_is_better).dropna()
    if len(scores) < fewest_blocks:
        raise ValueError(
            f"the table has {len(scores)} rows without NaN, and at least {fewest_blocks} are needed"
        )
    return pd.DataFrame(tolerant_ranks(-scores.to_numpy()), scores.index, scores.columns)


def tolerant_ranks(values: Floats, sizes: Floats | None = None) -> Floats:
    """Ascending average ranks along the last axis. `sizes` scale each value's rounding error."""
    order = np.argsort(values, axis=-1)
    ascending = np.take_along_axis(values, order, axis=-1)
    noise = np.take_along_axis(np.abs(values) if sizes is None else sizes, order, axis=-1)
    limit = _TIE_TOLERANCE * np.maximum(noise[..., 1:], noise[..., :-1])
    levels = np.zeros(values.shape)
    np.put_along_axis(levels, order[..., 1:], (np.diff(ascending) > limit).cumsum(axis=-1), axis=-1)
    return stats.rankdata(levels, axis=-1)
