"""Measures of decisions on labels that have a hierarchy."""

from collections.abc import Mapping
from typing import Any

from scipy import sparse

from ..data import (
    MISSING_LABEL,
    Parents,
    as_pandas,
    default_label_names,
    links_of,
    parents_of,
    relatives,
    with_ancestors,
)
from ._bipartition import Average, f_measure, precision, recall
from ._inputs import mean
from ._truth import Decided, Truth


def hierarchical_loss(truth: Any, predicted: Any, parents: Any, *, corrected: bool = True) -> float:
    """The mean number of wrong labels whose ancestors are all right.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    predicted : array-like of shape (n_rows, n_labels)
        The decisions, 0 or 1.
    parents : list or dict
        Each label's parent index, -1, or a list of several, as in `MultiLabelInstances.parents`.
        Or a dict as `hierarchy=` takes it; its names are the columns of a frame `truth`.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float
        At least 0; lower is better.
    """
    decided = Decided.of(truth, predicted, corrected)
    cells = sparse.csr_array(decided.truth.cells)
    wrong = ((cells == 1) != sparse.csr_array(decided.decisions)) > (cells == MISSING_LABEL)
    downwards = links_of(_checked(parents, truth, decided))[:, ::-1]
    return mean((wrong > relatives(wrong, downwards)).sum(axis=1))


def hierarchical_precision(
    truth: Any,
    predicted: Any,
    parents: Any,
    average: Average = "micro",
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """The precision, once the true and the predicted labels have brought their ancestors.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    predicted : array-like of shape (n_rows, n_labels)
        The decisions, 0 or 1.
    parents : list or dict
        Each label's parent index, -1, or a list of several, as in `MultiLabelInstances.parents`.
        Or a dict as `hierarchy=` takes it; its names are the columns of a frame `truth`.
    average : {"example", "micro", "macro"} or None, default="micro"
        Count within rows, over all cells, or within labels; None gives each label's value.
    zero_division : {0, 1, nan} or None, default=None
        The value of 0 / 0; NaN leaves it out of the mean, and None is Mulan's rule.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float, or ndarray of shape (n_labels,)
        From 0 to 1; higher is better. With `average=None`, each label's value.

    Examples
    --------
    A wrong sibling is half right:

    >>> hierarchical_precision([[1, 1, 0]], [[0, 0, 1]], parents=[-1, 0, 0])
    0.5
    """
    closed = _with_ancestors(truth, predicted, parents, corrected)
    return precision(truth, closed, average, zero_division=zero_division)


def hierarchical_recall(
    truth: Any,
    predicted: Any,
    parents: Any,
    average: Average = "micro",
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """The recall, once the true and the predicted labels have brought their ancestors.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    predicted : array-like of shape (n_rows, n_labels)
        The decisions, 0 or 1.
    parents : list or dict
        Each label's parent index, -1, or a list of several, as in `MultiLabelInstances.parents`.
        Or a dict as `hierarchy=` takes it; its names are the columns of a frame `truth`.
    average : {"example", "micro", "macro"} or None, default="micro"
        Count within rows, over all cells, or within labels; None gives each label's value.
    zero_division : {0, 1, nan} or None, default=None
        The value of 0 / 0; NaN leaves it out of the mean, and None is Mulan's rule.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float, or ndarray of shape (n_labels,)
        From 0 to 1; higher is better. With `average=None`, each label's value.
    """
    closed = _with_ancestors(truth, predicted, parents, corrected)
    return recall(truth, closed, average, zero_division=zero_division)


def hierarchical_f_measure(
    truth: Any,
    predicted: Any,
    parents: Any,
    average: Average = "micro",
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """The F-measure, once the true and the predicted labels have brought their ancestors.

    Parameters
    ----------
    truth : array-like of shape (n_rows, n_labels)
        The true labels: 0 or 1, and -1 or NaN where missing.
    predicted : array-like of shape (n_rows, n_labels)
        The decisions, 0 or 1.
    parents : list or dict
        Each label's parent index, -1, or a list of several, as in `MultiLabelInstances.parents`.
        Or a dict as `hierarchy=` takes it; its names are the columns of a frame `truth`.
    average : {"example", "micro", "macro"} or None, default="micro"
        Count within rows, over all cells, or within labels; None gives each label's value.
    zero_division : {0, 1, nan} or None, default=None
        The value of 0 / 0; NaN leaves it out of the mean, and None is Mulan's rule.
    corrected : bool, default=True
        Score every known cell. False leaves out the rows with a missing label, as Mulan does.

    Returns
    -------
    float, or ndarray of shape (n_labels,)
        From 0 to 1; higher is better. With `average=None`, each label's value.
    """
    closed = _with_ancestors(truth, predicted, parents, corrected)
    return f_measure(truth, closed, average, zero_division=zero_division)


def _with_ancestors(truth: Any, predicted: Any, parents: Any, corrected: bool) -> Decided:
    if not len(parents):
        raise ValueError("this measure needs a label hierarchy; load the data with hierarchy=")
    decided = Decided.of(truth, predicted, corrected)
    checked = _checked(parents, truth, decided)
    closed = Truth(with_ancestors(decided.truth.cells, checked), corrected)
    return Decided(closed, with_ancestors(decided.decisions, checked))


def _checked(parents: Any, truth: Any, decided: Decided) -> Parents:
    names = default_label_names(decided.truth.n_labels)
    if isinstance(parents, Mapping):
        return parents_of(list(map(str, getattr(as_pandas(truth), "columns", names))), parents)
    if len(parents) not in (0, len(names)):
        raise ValueError(f"{len(names)} labels need as many entries in parents, not {len(parents)}")
    return parents_of(names, dict(enumerate(parents)))
