"""Friedman's test of mean ranks, and the two tests that Demšar (2006) recommends after it."""

from dataclasses import dataclass
from math import factorial, floor, prod
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import stats

from .._util import check_value, number
from ._ranks import block_ranks, check_control

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ._rank_diagram import RankDiagram

ALPHA = number(0, 1, closed="neither")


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


def blocks_for_friedman(n_methods: int, alpha: float) -> int:
    """The fewest blocks with which p can fall below `alpha`: all must rank the methods alike."""
    return max(2, floor(stats.chi2.isf(alpha, n_methods - 1) / (n_methods - 1)) + 1)


def _runs_within(means: pd.Series, distance: float) -> tuple[tuple[Any, ...], ...]:
    ranked = means.sort_values(kind="stable")
    ends = np.searchsorted(ranked.to_numpy(), ranked.to_numpy() + distance, side="right")
    return tuple(
        tuple(ranked.index[start:end])
        for start, end in enumerate(ends)
        if end - start > 1 and (start == 0 or end > ends[start - 1])
    )
