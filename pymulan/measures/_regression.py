"""Measures of multi-target regression. Each takes true and predicted values, rows x targets."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from .._util import NONE, Floats, check_value, one_of
from ._inputs import as_floats, as_tables, mean, ratio

TargetAverage: TypeAlias = Literal["macro"] | None


def rmse(truth: Any, values: Any, average: TargetAverage = "macro") -> Any:
    """Each target's root mean squared error.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_targets)
        The true values. Missing ones, NaN, are skipped.
    values : array-like of shape (n_rows, n_targets)
        The predicted values.
    average : {"macro"} or None, default="macro"
        Take the mean over targets; None gives each target's value.

    Returns
    -------
    float, or ndarray of shape (n_targets,)
        At least 0; lower is better. With `average=None`, each target's value.

    Examples
    --------
    >>> rmse([[1.0, 0.0], [3.0, 0.0]], [[2.0, 0.0], [2.0, 0.0]])
    0.5
    """
    return _reduce(np.sqrt(_column_means(_errors(truth, values) ** 2)), average)


def mae(truth: Any, values: Any, average: TargetAverage = "macro") -> Any:
    """Each target's mean absolute error.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_targets)
        The true values. Missing ones, NaN, are skipped.
    values : array-like of shape (n_rows, n_targets)
        The predicted values.
    average : {"macro"} or None, default="macro"
        Take the mean over targets; None gives each target's value.

    Returns
    -------
    float, or ndarray of shape (n_targets,)
        At least 0; lower is better. With `average=None`, each target's value.
    """
    return _reduce(_column_means(_errors(truth, values)), average)


def relative_rmse(truth: Any, values: Any, means: Any, average: TargetAverage = "macro") -> Any:
    """Each target's RMSE over that of always predicting `means`, the training means.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_targets)
        The true values. Missing ones, NaN, are skipped.
    values : array-like of shape (n_rows, n_targets)
        The predicted values.
    means : array-like of shape (n_targets,)
        The targets' training means.
    average : {"macro"} or None, default="macro"
        Take the mean over targets; None gives each target's value.

    Returns
    -------
    float, or ndarray of shape (n_targets,)
        Below 1 is better than `means`. With `average=None`, each target's value.
    """
    return _reduce(_relative(rmse, truth, values, means), average)


def relative_mae(truth: Any, values: Any, means: Any, average: TargetAverage = "macro") -> Any:
    """Each target's MAE over that of always predicting `means`, the training means.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_targets)
        The true values. Missing ones, NaN, are skipped.
    values : array-like of shape (n_rows, n_targets)
        The predicted values.
    means : array-like of shape (n_targets,)
        The targets' training means.
    average : {"macro"} or None, default="macro"
        Take the mean over targets; None gives each target's value.

    Returns
    -------
    float, or ndarray of shape (n_targets,)
        Below 1 is better than `means`. With `average=None`, each target's value.
    """
    return _reduce(_relative(mae, truth, values, means), average)


def max_error(
    truth: Any, values: Any, average: Literal["macro", "example"] | None = "macro"
) -> Any:
    """The largest absolute error of each target, or with `average="example"` of each row.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_targets)
        The true values. Missing ones, NaN, are skipped.
    values : array-like of shape (n_rows, n_targets)
        The predicted values.
    average : {"macro", "example"} or None, default="macro"
        Take the mean over targets or over rows; None gives each target's value.

    Returns
    -------
    float, or ndarray of shape (n_targets,)
        At least 0; lower is better. With `average=None`, each target's value.
    """
    errors = _errors(truth, values)
    if average == "example":
        return mean(errors.max(axis=1).compressed())
    return _reduce(errors.max(axis=0).filled(np.nan), average)


def _errors(truth: Any, values: Any) -> np.ma.MaskedArray:
    true, predicted = map(as_floats, as_tables(truth, values))
    return np.ma.masked_array(np.abs(true - predicted), np.isnan(true))


def _column_means(cells: np.ma.MaskedArray) -> Floats:
    return ratio(cells.filled(0).sum(axis=0), cells.count(axis=0), np.nan)


def _relative(error: Callable[..., Floats], truth: Any, values: Any, means: Any) -> Floats:
    baseline = np.broadcast_to(np.asarray(means, dtype=np.float64), np.shape(truth))
    with np.errstate(divide="ignore", invalid="ignore"):
        return error(truth, values, None) / error(truth, baseline, None)


def _reduce(values: Floats, average: str | None) -> Any:
    check_value("the measure", "average", average, one_of("macro") | NONE)
    return values if average is None else mean(values)
