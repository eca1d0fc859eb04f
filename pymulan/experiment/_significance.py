"""The tests that Demšar (2006) recommends for comparing methods over many data sets.

Each takes a table with a row for every *block* (usually a data set) and a column for every
method: a frame, a dict of columns or a two-dimensional array.
"""

from dataclasses import dataclass
from itertools import combinations
from math import factorial, floor, log2, prod
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import stats

from .._util import FLAG, Bools, Floats, check_value, number, unknown

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ._rank_diagram import RankDiagram

ALPHA = number(0, 1, closed="neither")

_TIE_TOLERANCE = 1e-12
"""Relative. Equal scores summed in another order, or subtracted, must still tie."""

_MOST_BLOCKS_EXACT = 200


@dataclass(frozen=True, eq=False)
class FriedmanResult:
    """The outcome of `friedman_test`.

    Attributes
    ----------
    statistic, p_value : float
        Friedman's χ², corrected for ties, and its p-value.
    iman_davenport, iman_davenport_p_value : float
        Its less conservative F form, and the p-value of that.
    mean_ranks : pandas.Series
        By method; 1 is best.
    n_blocks : int
        The complete rows, on which the test rests.
    """

    statistic: float
    p_value: float
    iman_davenport: float
    iman_davenport_p_value: float
    mean_ranks: pd.Series
    n_blocks: int


@dataclass(frozen=True, eq=False)
class NemenyiResult:
    """The outcome of `nemenyi_test`.

    Attributes
    ----------
    critical_difference : float
        Methods whose mean ranks are further apart differ at level `alpha`.
    p_values : pandas.DataFrame of shape (n_methods, n_methods)
        The p-value of each pair of methods.
    groups : tuple of tuples
        The longest runs of methods, best first, within which no two differ.
    mean_ranks : pandas.Series
        By method; 1 is best.
    n_blocks : int
        The complete rows, on which the test rests.
    alpha : float
        The significance level.
    """

    critical_difference: float
    p_values: pd.DataFrame
    groups: tuple[tuple[Any, ...], ...]
    mean_ranks: pd.Series
    n_blocks: int
    alpha: float

    def plot(self, title: str = "", ax: "Axes | None" = None) -> "Figure":
        """The critical-difference diagram, in which a bar joins methods that do not differ.

        Parameters
        ----------
        title : str, default=""
            The text above the diagram.
        ax : matplotlib.axes.Axes or None, default=None
            Where to draw; None makes a new pyplot figure of the diagram's size.

        Returns
        -------
        matplotlib.figure.Figure
            The figure drawn on. The best mean rank is on the left.
        """
        return self._diagram().plot(title, ax)

    def _diagram(self) -> "RankDiagram":
        from ._rank_diagram import RankDiagram

        return RankDiagram(self.mean_ranks, self.groups, self.critical_difference)


@dataclass(frozen=True, eq=False)
class BonferroniDunnResult:
    """The outcome of `bonferroni_dunn_test`.

    Attributes
    ----------
    control : str
        The method with which the others are compared.
    critical_difference : float
        A method whose mean rank is further from the control's differs from it at level `alpha`.
    p_values : pandas.Series
        For each other method, multiplied by the number of those.
    better, worse : tuple
        The methods that are shown to be better than the control, and worse. The best come first.
    mean_ranks : pandas.Series
        By method; 1 is best.
    n_blocks : int
        The complete rows, on which the test rests.
    alpha : float
        The significance level.
    """

    control: Any
    critical_difference: float
    p_values: pd.Series
    better: tuple[Any, ...]
    worse: tuple[Any, ...]
    mean_ranks: pd.Series
    n_blocks: int
    alpha: float

    def plot(self, title: str = "", ax: "Axes | None" = None) -> "Figure":
        """The critical-difference diagram, with a bar over all that do not differ from the control.

        Parameters
        ----------
        title : str, default=""
            The text above the diagram.
        ax : matplotlib.axes.Axes or None, default=None
            Where to draw; None makes a new pyplot figure of the diagram's size.

        Returns
        -------
        matplotlib.figure.Figure
            The figure drawn on. The best mean rank is on the left, and the control is in bold.
        """
        return self._diagram().plot(title, ax)

    def _diagram(self) -> "RankDiagram":
        from ._rank_diagram import RankDiagram

        near = self.mean_ranks.drop([*self.better, *self.worse]).sort_values(kind="stable")
        groups = [tuple(near.index)] if len(near) > 1 else []
        return RankDiagram(self.mean_ranks, groups, self.critical_difference, self.control)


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


def friedman_test(table: Any, *, greater_is_better: bool) -> FriedmanResult:
    """Test whether all methods rank alike. Rows with NaN are left out.

    Parameters
    ----------
    table : DataFrame, dict of columns or array-like of shape (n_blocks, n_methods)
        A row of scores for each block, usually a data set, and a column for each method.
    greater_is_better : bool
        True for scores such as accuracy, and False for losses.

    Returns
    -------
    FriedmanResult
        The statistics, their p-values and the mean ranks.

    Examples
    --------
    >>> scores = {"a": [9, 8, 7, 9], "b": [5, 6, 8, 4], "c": [1, 2, 3, 4]}
    >>> round(friedman_test(scores, greater_is_better=True).p_value, 3)
    0.057
    """
    ranks = block_ranks(table, greater_is_better, fewest_blocks=2)
    n, k = ranks.shape
    # Ranks are multiples of a half, so these sums are exact and may be compared with zero.
    centred = ranks.to_numpy() - (k + 1) / 2
    between, total = (centred.sum(axis=0) ** 2).sum(), n * (centred**2).sum()
    if total == 0:
        return FriedmanResult(0.0, 1.0, 0.0, 1.0, ranks.mean(), n)
    chi_square = float(n * (k - 1) * between / total)
    p_chi_square = float(stats.chi2.sf(chi_square, k - 1))
    if between < total:
        f = float((n - 1) * between / (total - between))
        p_f = float(stats.f.sf(f, k - 1, (k - 1) * (n - 1)))
    else:
        # All rows rank alike. F would give p = 0 even for two rows, so take the exact chance.
        tied = np.unique(centred[0], return_counts=True)[1]
        orders = factorial(k) // prod(map(factorial, tied))
        f, p_f = np.inf, 1 / orders ** (n - 1)
    return FriedmanResult(chi_square, p_chi_square, f, p_f, ranks.mean(), n)


def nemenyi_test(table: Any, *, greater_is_better: bool, alpha: float = 0.05) -> NemenyiResult:
    """Compare all pairs of methods by mean rank, after Friedman's test. Rows with NaN are left out.

    Parameters
    ----------
    table : DataFrame, dict of columns or array-like of shape (n_blocks, n_methods)
        A row of scores for each block, usually a data set, and a column for each method.
    greater_is_better : bool
        True for scores such as accuracy, and False for losses.
    alpha : float, default=0.05
        The significance level, between 0 and 1.

    Returns
    -------
    NemenyiResult
        The critical difference, each pair's p-value, and the groups that do not differ.

    Examples
    --------
    >>> scores = {"a": [9, 8, 7, 9], "b": [5, 6, 6, 5], "c": [1, 2, 3, 4]}
    >>> nemenyi_test(scores, greater_is_better=True).groups
    (('a', 'b'), ('b', 'c'))
    """
    check_value("nemenyi_test", "alpha", alpha, ALPHA)
    ranks = block_ranks(table, greater_is_better, fewest_blocks=2)
    n, k = ranks.shape
    means = ranks.mean()
    spread = stats.studentized_range(k, np.inf, scale=np.sqrt(k * (k + 1) / (12 * n)))
    gaps = np.abs(np.subtract.outer(means.to_numpy(), means.to_numpy()))
    distinct, places = np.unique(gaps, return_inverse=True)
    p_values = pd.DataFrame(spread.sf(distinct)[places], means.index, means.index)
    critical = float(spread.isf(alpha))
    return NemenyiResult(critical, p_values, _runs_within(means, critical), means, n, alpha)


def bonferroni_dunn_test(
    table: Any, control: Any, *, greater_is_better: bool, alpha: float = 0.05
) -> BonferroniDunnResult:
    """Compare each method with one control by mean rank. Rows with NaN are left out.

    It follows Friedman's test, as Nemenyi's does, and has more power since it makes fewer
    comparisons.

    Parameters
    ----------
    table : DataFrame, dict of columns or array-like of shape (n_blocks, n_methods)
        A row of scores for each block, usually a data set, and a column for each method.
    control : str or int
        The column of the control, usually the new method. Choose it before seeing the scores.
    greater_is_better : bool
        True for scores such as accuracy, and False for losses.
    alpha : float, default=0.05
        The significance level, between 0 and 1.

    Returns
    -------
    BonferroniDunnResult
        The critical difference, the p-values, and the methods that differ from the control.

    Examples
    --------
    >>> scores = {"a": [9, 8, 7, 9], "b": [5, 6, 6, 5], "c": [1, 2, 3, 4]}
    >>> bonferroni_dunn_test(scores, "a", greater_is_better=True).worse
    ('c',)
    """
    check_value("bonferroni_dunn_test", "alpha", alpha, ALPHA)
    ranks = block_ranks(table, greater_is_better, fewest_blocks=2)
    check_control(control, ranks)
    n, k = ranks.shape
    means, spread = ranks.mean(), stats.norm(scale=np.sqrt(k * (k + 1) / (6 * n)))
    gaps = means.drop(control) - means[control]
    p_values = pd.Series(np.minimum(2 * (k - 1) * spread.sf(gaps.abs()), 1), gaps.index)
    critical = float(spread.isf(alpha / (2 * (k - 1))))
    gaps = gaps.sort_values(kind="stable")
    better, worse = tuple(gaps.index[gaps < -critical]), tuple(gaps.index[gaps > critical])
    return BonferroniDunnResult(control, critical, p_values, better, worse, means, n, alpha)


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


def blocks_for_friedman(n_methods: int, alpha: float) -> int:
    """The fewest blocks with which p can fall below `alpha`: all must rank the methods alike."""
    return max(2, floor(stats.chi2.isf(alpha, n_methods - 1) / (n_methods - 1)) + 1)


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


def _runs_within(means: pd.Series, distance: float) -> tuple[tuple[Any, ...], ...]:
    ranked = means.sort_values(kind="stable")
    ends = np.searchsorted(ranked.to_numpy(), ranked.to_numpy() + distance, side="right")
    return tuple(
        tuple(ranked.index[start:end])
        for start, end in enumerate(ends)
        if end - start > 1 and (start == 0 or end > ends[start - 1])
    )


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
