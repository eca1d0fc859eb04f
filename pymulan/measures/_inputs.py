"""What all measures share: checking their arguments, and averaging as Mulan does."""

from typing import Any

import numpy as np

from .._util import Array, Floats, Ints, Matrix, as_dense, stored_cells
from ..data import (
    as_labels,
    as_numbers,
    as_pandas,
    check_not_signed,
    in_label_order,
    is_stray,
)


def as_tables(truth: Any, predicted: Any) -> tuple[Matrix, Matrix]:
    """Both as numbers of one shape, rows x labels. Two frames are matched by name."""
    truth = as_pandas(truth)
    predicted = in_label_order(predicted, getattr(truth, "columns", ()))
    true, other = as_numbers(truth), as_numbers(predicted)
    check_shapes(true.shape, other.shape)
    return true, other


def check_shapes(true: tuple[int, ...], predicted: tuple[int, ...]) -> None:
    if len(true) != 2 or true != predicted:
        raise ValueError(
            "truth and predictions must both be rows x labels, "
            f"but their shapes are {true} and {predicted}"
        )


def as_floats(table: Matrix) -> Floats:
    return np.asarray(as_dense(table), dtype=np.float64)


def label_tables(truth: Any, predicted: Any) -> tuple[Matrix, Matrix]:
    """As `as_tables`, with the truth as int8 and -1 where it is missing. Sparse stays sparse."""
    true, other = as_tables(truth, predicted)
    return label_table(true), other


def label_table(truth: Any) -> Matrix:
    """Checked labels as int8, with -1 for missing."""
    true = as_numbers(truth)
    if true.ndim != 2:
        raise ValueError(f"true labels must be rows x labels, but their shape is {true.shape}")
    if is_stray(stored_cells(true)).any():
        raise ValueError("true labels must be 0 or 1, or else -1 or NaN where they are missing")
    check_not_signed(true, "the truth")
    return as_labels(true)


def as_decisions(predicted: Matrix) -> Matrix:
    if predicted.dtype == bool:
        return predicted
    cells = stored_cells(predicted)
    if not ((cells == 0) | (cells == 1)).all():
        raise ValueError("this measure takes predictions of 0 and 1, not confidences")
    return predicted == 1


def places_in_groups(sizes: Ints) -> Ints:
    """For items in consecutive groups, each one's place in its own.

    >>> places_in_groups(np.array([2, 0, 3])).tolist()
    [0, 1, 0, 1, 2]
    """
    return np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)


def mean(values: Array) -> float:
    """The mean, NaN if there is nothing. It adds in order, so that it rounds as Mulan's does."""
    return float(np.cumsum(values, dtype=np.float64)[-1] / len(values)) if len(values) else np.nan


def ratio(numerator: Any, denominator: Any, otherwise: Any) -> Floats:
    """The quotient, or `otherwise` where the denominator is 0."""
    is_zero = np.equal(denominator, 0)
    return np.where(is_zero, otherwise, numerator / np.where(is_zero, 1, denominator))
