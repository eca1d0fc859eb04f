"""Measures of 0/1 decisions. Each takes true and predicted labels, rows x labels.

Every known cell is scored; `corrected=False` leaves out the rows with a missing label, as Mulan
does. `zero_division`, as in scikit-learn, is the value of 0 / 0, and NaN leaves it out of the mean.
"""

from collections.abc import Sequence
from functools import partial
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from .._util import NONE, Constraint, Matrix, check_value
from ..data import MISSING_LABEL
from . import _counts as counts
from ._inputs import as_decisions, label_tables, mean, scored_cells

Average: TypeAlias = Literal["example", "micro", "macro"] | None
"""Count within rows, over all cells, or within labels; None gives each label's value."""

ZERO_DIVISION = NONE | Constraint(
    lambda value: isinstance(value, Real) and (value in (0, 1) or value != value), "0, 1 or NaN"
)

_AXES = {"example": 1, "micro": None, "macro": 0, None: 0}


def hamming_loss(truth: Any, predicted: Any, *, corrected: bool = True) -> float:
    """The mean share of a row's labels that are decided wrongly.

    Examples
    --------
    >>> hamming_loss([[1, 0], [0, 0]], [[1, 1], [0, 0]])
    0.25
    """
    return _averaged(counts.error_rate, truth, predicted, "example", None, corrected)


def subset_accuracy(truth: Any, predicted: Any, *, corrected: bool = True) -> float:
    """The share of rows whose whole labelset is right."""
    return _averaged(counts.exact_match, truth, predicted, "example", None, corrected)


def example_accuracy(
    truth: Any, predicted: Any, *, zero_division: float | None = None, corrected: bool = True
) -> float:
    """The mean Jaccard index of true and predicted sets; 1 for a row where both are empty."""
    return _averaged(counts.jaccard, truth, predicted, "example", zero_division, corrected)


def precision(
    truth: Any,
    predicted: Any,
    average: Average = "example",
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """tp / (tp + fp). With nothing predicted it is 1 if nothing was true, else 0."""
    return _averaged(counts.precision, truth, predicted, average, zero_division, corrected)


def recall(
    truth: Any,
    predicted: Any,
    average: Average = "example",
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """tp / (tp + fn). With nothing true it is 1 if nothing was predicted, else 0."""
    return _averaged(counts.recall, truth, predicted, average, zero_division, corrected)


def f_measure(
    truth: Any,
    predicted: Any,
    average: Average = "example",
    beta: float = 1.0,
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """The weighted harmonic mean of precision and recall; 1 if nothing is true or predicted.

    Examples
    --------
    >>> [f_measure([[1, 0]], [[1, 0]], "macro", zero_division=value) for value in (None, 0)]
    [1.0, 0.5]
    """
    formula = partial(counts.f_measure, beta=beta)
    return _averaged(formula, truth, predicted, average, zero_division, corrected)


def specificity(
    truth: Any,
    predicted: Any,
    average: Average = "example",
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """tn / (tn + fp). With nothing false it is 1 if nothing was missed, else 0."""
    return _averaged(counts.specificity, truth, predicted, average, zero_division, corrected)


def g_mean(
    truth: Any,
    predicted: Any,
    average: Average = "macro",
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """The geometric mean of recall and specificity. Mulan too scores every known cell."""
    return _of_tables(
        counts.g_mean, *label_tables(truth, predicted), average, zero_division, corrected
    )


def balanced_accuracy(
    truth: Any,
    predicted: Any,
    average: Average = "macro",
    *,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Any:
    """The mean of recall and specificity. Mulan too scores every known cell."""
    return _of_tables(
        counts.balanced_accuracy, *label_tables(truth, predicted), average, zero_division, corrected
    )


def hierarchical_loss(
    truth: Any, predicted: Any, parents: Sequence[int], *, corrected: bool = True
) -> float:
    """The mean number of wrong labels whose ancestors are all right.

    `parents` holds each label's parent index, or -1, as `MultiLabelInstances.parents` does.
    """
    present, known, other = scored_cells(truth, predicted, corrected)
    wrong = known & (present != as_decisions(other))
    counted = wrong.copy()
    parent_of = np.asarray(parents, dtype=np.intp)
    ancestors = parent_of.copy()
    while (below := np.flatnonzero(ancestors >= 0)).size:
        counted[:, below] &= ~wrong[:, ancestors[below]]
        ancestors[below] = parent_of[ancestors[below]]
    return mean(counted.sum(axis=1))


def _averaged(
    formula: counts.Formula,
    truth: Any,
    predicted: Any,
    average: Average,
    zero_division: float | None,
    corrected: bool,
) -> Any:
    truth, predicted = label_tables(truth, predicted)
    if not corrected:
        complete = np.flatnonzero((truth == MISSING_LABEL).sum(axis=1) == 0)
        truth, predicted = truth[complete], predicted[complete]
    return _of_tables(formula, truth, predicted, average, zero_division, corrected)


def _of_tables(
    formula: counts.Formula,
    truth: Matrix,
    predicted: Matrix,
    average: Average,
    zero_division: float | None,
    corrected: bool,
) -> Any:
    if average not in _AXES:
        raise ValueError(f"average must be 'example', 'micro', 'macro' or None, not {average!r}")
    check_value("the measure", "zero_division", zero_division, ZERO_DIVISION)
    if zero_division is not None:
        formula = partial(formula, undefined=zero_division)
    outcomes = counts.count_outcomes(truth, as_decisions(predicted), _AXES[average])
    values = np.atleast_1d(formula(*outcomes))
    if corrected:
        values = np.where(outcomes.any(axis=0), values, np.nan)
    return values if average is None else mean(values[~np.isnan(values)])
