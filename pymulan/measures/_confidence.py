"""Measures of confidences. Each takes true labels and confidences, rows x labels."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from .._util import NONE, Bools, Floats, check_value, integer, one_of
from ._inputs import Cells, label_cells, mean, ratio, scored_cells, scored_labels

LabelAverage: TypeAlias = Literal["arithmetic", "geometric"] | None
"""How the labels' values are combined; None gives them all."""

_CLIP = 1e-8


def mean_average_precision(
    truth: Any, confidences: Any, average: LabelAverage = "arithmetic", *, corrected: bool = True
) -> Any:
    """For each label, the mean precision at its true rows, with rows in descending confidence.

    A label that is never true has NaN: the arithmetic mean omits it, the geometric one is NaN.
    Unless `corrected`, the geometric mean over many hundreds of labels underflows to 0.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    confidences : array-like of shape (n_rows, n_labels)
        Higher for a label that is more likely.
    average : {"arithmetic", "geometric"} or None, default="arithmetic"
        How the labels' values are combined; None gives them all.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float, or ndarray of shape (n_labels,)
        From 0 to 1; higher is better. With `average=None`, each label's value.
    """
    cells = scored_cells(truth, confidences, corrected)
    hits, precisions = _precision_curves(cells)
    values = ratio((precisions * hits).sum(axis=0), hits.sum(axis=0), np.nan)
    return _combine(values, cells, average, corrected)


def mean_interpolated_precision(
    truth: Any,
    confidences: Any,
    average: LabelAverage = "arithmetic",
    recall_levels: int = 10,
    *,
    corrected: bool = True,
) -> Any:
    """For each label, the best precision at or beyond each recall level from 0 to 1, averaged.

    The labels' values are combined as in `mean_average_precision`.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    confidences : array-like of shape (n_rows, n_labels)
        Higher for a label that is more likely.
    average : {"arithmetic", "geometric"} or None, default="arithmetic"
        How the labels' values are combined; None gives them all.
    recall_levels : int, default=10
        The number of evenly spaced recall levels, at least 2.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float, or ndarray of shape (n_labels,)
        From 0 to 1; higher is better. With `average=None`, each label's value.
    """
    check_value("mean_interpolated_precision", "recall_levels", recall_levels, integer(2))
    cells = scored_cells(truth, confidences, corrected)
    hits, precisions = _precision_curves(cells)
    recalls = ratio(hits.cumsum(axis=0), hits.sum(axis=0), 0)
    levels = np.arange(recall_levels) / (recall_levels - 1)
    total = sum(precisions.max(axis=0, where=recalls >= level, initial=0) for level in levels)
    values = np.where(hits.any(axis=0), total / recall_levels, np.nan)
    return _combine(values, cells, average, corrected)


def auc(
    truth: Any,
    confidences: Any,
    average: Literal["micro", "macro"] | None = "macro",
    *,
    corrected: bool = True,
) -> Any:
    """The share of (true, false) pairs in the right order, a tie counting a half.

    It is NaN for a label that is constant, and so then is the macro average. A label that is never
    known is NaN too, but leaves the mean.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    confidences : array-like of shape (n_rows, n_labels)
        Higher for a label that is more likely.
    average : {"micro", "macro"} or None, default="macro"
        Pair all cells, or those within each label; None gives each label's value.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float, or ndarray of shape (n_labels,)
        From 0 to 1; higher is better. With `average=None`, each label's value.

    Examples
    --------
    >>> auc([[1, 0], [0, 1]], [[0.9, 0.5], [0.2, 0.5]], average=None).tolist()
    [1.0, 0.5]
    """
    check_value("auc", "average", average, one_of("micro", "macro") | NONE)
    cells = scored_cells(truth, confidences, corrected)
    if average == "micro":
        return _auc(cells.present[cells.known], cells.predicted[cells.known])
    return _by_label(_auc, cells, average, corrected)


def auc_pr(
    truth: Any,
    confidences: Any,
    average: Literal["macro"] | None = "macro",
    *,
    corrected: bool = True,
) -> Any:
    """For each label, the area under its precision-recall steps; 0 if it is never true.

    Mulan too scores every known cell.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    confidences : array-like of shape (n_rows, n_labels)
        Higher for a label that is more likely.
    average : {"macro"} or None, default="macro"
        Take the mean over labels; None gives each label's value.
    corrected : bool, default=True
        Give NaN for a label that is never known, and leave it out of the mean.

    Returns
    -------
    float, or ndarray of shape (n_labels,)
        From 0 to 1; higher is better. With `average=None`, each label's value.
    """
    check_value("auc_pr", "average", average, one_of("macro") | NONE)
    return _by_label(_auc_pr, label_cells(truth, confidences), average, corrected)


def log_loss(truth: Any, confidences: Any, *, corrected: bool = True) -> float:
    """The mean over rows of the labels' summed cross-entropy, with confidences clipped at 1e-8.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    confidences : array-like of shape (n_rows, n_labels)
        The probability of each label.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float
        At least 0; lower is better.
    """
    present, known, scores = scored_cells(truth, confidences, corrected)
    clipped = np.clip(scores, _CLIP, 1 - _CLIP)
    losses = -np.log(np.where(present, clipped, 1 - clipped))
    return mean(np.where(known, losses, 0).sum(axis=1))


def mean_squared_error(truth: Any, confidences: Any, *, corrected: bool = True) -> float:
    """The mean over rows of the labels' summed squared errors.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    confidences : array-like of shape (n_rows, n_labels)
        The probability of each label.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float
        At least 0; lower is better.
    """
    present, known, scores = scored_cells(truth, confidences, corrected)
    return mean(np.where(known, (scores - present) ** 2, 0).sum(axis=1))


def root_mean_squared_error(truth: Any, confidences: Any, *, corrected: bool = True) -> float:
    """The root of `mean_squared_error`.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    confidences : array-like of shape (n_rows, n_labels)
        The probability of each label.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float
        At least 0; lower is better.
    """
    return float(np.sqrt(mean_squared_error(truth, confidences, corrected=corrected)))


def _precision_curves(cells: Cells) -> tuple[Bools, Floats]:
    """Down each column, most confident row first: whether it is true, and the precision so far."""
    order = np.argsort(-cells.predicted, axis=0, kind="stable")
    hits = np.take_along_axis(cells.present, order, axis=0)
    n_seen = np.take_along_axis(cells.known, order, axis=0).cumsum(axis=0)
    return hits, hits.cumsum(axis=0) / np.maximum(n_seen, 1)


def _combine(values: Floats, cells: Cells, average: LabelAverage, corrected: bool) -> Any:
    check_value("the measure", "average", average, one_of("arithmetic", "geometric") | NONE)
    if average == "geometric":
        return _geometric_mean(values[scored_labels(cells, corrected)], corrected)
    return values if average is None else mean(values[~np.isnan(values)])


def _geometric_mean(values: Floats, corrected: bool) -> float:
    """By Mulan's plain product as long as that is exact, so that the last bits agree."""
    product = np.prod(values)
    if corrected and product < np.finfo(np.float64).tiny:
        return float(np.exp(np.log(values).mean()))
    return float(product ** (1 / len(values))) if len(values) else np.nan


def _by_label(
    area: Callable[[Bools, Floats], float], cells: Cells, average: str | None, corrected: bool
) -> Any:
    columns = zip(*(part.T for part in cells), strict=True)
    values = np.array([area(true[known], scores[known]) for true, known, scores in columns])
    is_scored = scored_labels(cells, corrected)
    return np.where(is_scored, values, np.nan) if average is None else mean(values[is_scored])


def _auc(present: Bools, scores: Floats) -> float:
    positives, negatives = scores[present], np.sort(scores[~present])
    if not (len(positives) and len(negatives)):
        return np.nan
    below = np.searchsorted(negatives, positives, "left").sum()
    not_above = np.searchsorted(negatives, positives, "right").sum()
    return float((below + not_above) / (2 * len(positives) * len(negatives)))


def _auc_pr(present: Bools, scores: Floats) -> float:
    positives = np.sort(scores[present])
    if not len(positives):
        return 0.0
    # Each true row adds an equal step of recall, at the precision of its own threshold.
    true_above = len(positives) - np.searchsorted(positives, positives)
    all_above = len(scores) - np.searchsorted(np.sort(scores), positives)
    return mean(true_above / all_above)
