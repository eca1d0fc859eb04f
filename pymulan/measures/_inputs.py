"""What all measures share: checking their arguments, and averaging as Mulan does."""

from typing import Any, NamedTuple

import numpy as np

from .._util import Array, Bools, Floats, Matrix, as_dense, first_cell, stored_cells
from ..data import (
    MISSING_LABEL,
    as_labels,
    as_numbers,
    as_pandas,
    check_not_signed,
    in_label_order,
    is_stray,
)


class Cells(NamedTuple):
    """Rows x labels: where a label is true, where it is known, and the predictions."""

    present: Bools
    known: Bools
    predicted: Floats


def as_tables(truth: Any, predicted: Any) -> tuple[Matrix, Matrix]:
    """Both as numbers of one shape, rows x labels. Two frames are matched by name."""
    truth = as_pandas(truth)
    predicted = in_label_order(predicted, getattr(truth, "columns", ()))
    true, other = as_numbers(truth), as_numbers(predicted)
    if true.ndim != 2 or true.shape != other.shape:
        raise ValueError(
            "truth and predictions must both be rows x labels, "
            f"but their shapes are {true.shape} and {other.shape}"
        )
    return true, other


def as_floats(table: Matrix) -> Floats:
    return np.asarray(as_dense(table), dtype=np.float64)


def label_tables(truth: Any, predicted: Any) -> tuple[Matrix, Matrix]:
    """As `as_tables`, with the truth as int8 and -1 where it is missing. Sparse stays sparse."""
    true, other = as_tables(truth, predicted)
    if is_stray(stored_cells(true)).any():
        raise ValueError("true labels must be 0 or 1, or else -1 or NaN where they are missing")
    check_not_signed(true, "the truth")
    return as_labels(true), other


def label_cells(truth: Any, predicted: Any) -> Cells:
    """The checked arguments of a measure that needs the whole table."""
    true, other = map(as_dense, label_tables(truth, predicted))
    cells = Cells(true == 1, true != MISSING_LABEL, as_floats(other))
    # NaN would be sorted as the highest score.
    if gap := first_cell(np.isnan(cells.predicted) & cells.known, np.asarray):
        raise ValueError(f"the prediction for row {gap[0]}, label {gap[1]} is NaN or masked")
    return cells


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


def as_decisions(predicted: Matrix) -> Matrix:
    cells = stored_cells(predicted)
    if not ((cells == 0) | (cells == 1)).all():
        raise ValueError("this measure takes predictions of 0 and 1, not confidences")
    return predicted == 1


def mean(values: Array) -> float:
    """The mean, NaN if there is nothing. It adds in order, so that it rounds as Mulan's does."""
    return float(np.cumsum(values, dtype=np.float64)[-1] / len(values)) if len(values) else np.nan


def ratio(numerator: Any, denominator: Any, otherwise: Any) -> Floats:
    """The quotient, or `otherwise` where the denominator is 0."""
    is_zero = np.equal(denominator, 0)
    return np.where(is_zero, otherwise, numerator / np.where(is_zero, 1, denominator))
