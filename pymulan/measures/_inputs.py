"""What all measures share: checking their arguments, and averaging as Mulan does."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._util import Array, Bools, Floats
from ..data import as_pandas, in_label_order


class Cells(NamedTuple):
    """Rows x labels: where a label is true, where it is known, and the predictions."""

    present: Bools
    known: Bools
    predicted: Floats


def as_tables(truth: Any, predicted: Any) -> tuple[Floats, Floats]:
    """Both as float arrays of one shape, rows x labels. Two frames are matched by name."""
    truth = as_pandas(truth)
    predicted = in_label_order(predicted, getattr(truth, "columns", ()))
    true, other = _as_table(truth), _as_table(predicted)
    if true.ndim != 2 or true.shape != other.shape:
        raise ValueError(
            "truth and predictions must both be rows x labels, "
            f"but their shapes are {true.shape} and {other.shape}"
        )
    return true, other


def label_cells(truth: Any, predicted: Any) -> Cells:
    """The checked arguments of a measure. A label of -1 or NaN is not known."""
    true, other = as_tables(truth, predicted)
    present = true == 1
    known = present | (true == 0)
    if not (known.all() or (known | (true == -1) | np.isnan(true)).all()):
        raise ValueError("true labels must be 0 or 1, or else -1 or NaN where they are missing")
    return Cells(present, known, other)


def scored_cells(truth: Any, predicted: Any, corrected: bool) -> Cells:
    """The rows that have a known label or, as in Mulan, those that have no missing one."""
    cells = label_cells(truth, predicted)
    rows = cells.known.any(axis=1) if corrected else cells.known.all(axis=1)
    if rows.all():
        return cells
    return Cells(cells.present[rows], cells.known[rows], cells.predicted[rows])


def scored_labels(cells: Cells, corrected: bool) -> Bools:
    """The labels that enter a mean. Mulan scores even those that are never known."""
    return np.logical_or(cells.known.any(axis=0), not corrected)


def as_decisions(predicted: Floats) -> Bools:
    if not ((predicted == 0) | (predicted == 1)).all():
        raise ValueError("this measure takes predictions of 0 and 1, not confidences")
    return predicted == 1


def mean(values: Array) -> float:
    """The mean, NaN if there is nothing. It adds in order, so that it rounds as Mulan's does."""
    return float(np.cumsum(values, dtype=np.float64)[-1] / len(values)) if len(values) else np.nan


def ratio(numerator: Any, denominator: Any, otherwise: Any) -> Floats:
    """The quotient, or `otherwise` where the denominator is 0."""
    is_zero = np.equal(denominator, 0)
    return np.where(is_zero, otherwise, numerator / np.where(is_zero, 1, denominator))


def _as_table(table: Any) -> Floats:
    if hasattr(table, "to_numpy"):
        return table.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.asarray(table.toarray() if sparse.issparse(table) else table, dtype=np.float64)
