"""What is worked out once about the training features, and shared by every target."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from ..._util import Bools, Floats, Ints, Rows, column_of, uncounted
from ...data import Features
from ._arithmetic import EPSILON, LEAST_GAP
from ._cells import Cells, cells_of
from ._sorted_lists import find_headers, sort_columns

_MANY_VALUES_PER_ROW = 0.3


class CountedColumns(NamedTuple):
    """The columns that are scored from a table of weights by class and *bin*.

    Zeros have no bin: their weight is what the bins leave. A `binary` column, nominal or numeric,
    holds only 0 and one other value, and the i-th has bin i. A `multiway` column is any other
    nominal one; it has a bin for each value but the first, and then one for missing values.
    Row r is in the bins `row_bins[row_starts[r]:row_starts[r + 1]]`.
    """

    binary: Ints
    multiway: Ints
    n_values: Ints
    first_bin: Ints
    n_bins: int
    row_starts: Ints
    row_bins: Ints


class Columns(NamedTuple):
    """Every column is either counted or sorted.

    Attributes
    ----------
    lists : ndarray
        The sorted lists of all the rows.
    header_places : ndarray
        Where each column's list is, or -1 for a counted column.
    is_mostly_zero : ndarray
        Whether one entry of its list stands for all the zeros.
    other_values : ndarray
        For a binary column, its value other than 0.
    is_averaged : ndarray
        Whether the column's gain counts towards the average gain.
    x_log_x : ndarray
        That function of every possible number of rows.
    """

    counted: CountedColumns
    lists: Ints
    header_places: Ints
    is_mostly_zero: Bools
    other_values: Floats
    is_averaged: Bools
    x_log_x: Floats


def columns_of(features: Features) -> Columns:
    return features.cached("j48_columns", lambda: _prepare(features))


def _prepare(features: Features) -> Columns:
    features.check_codes()  # The tables of counts have no place for a fraction.
    cells, n_values, n_rows = cells_of(features), features.n_values, len(features)
    n_nonzero, other_values = np.zeros(len(n_values), np.int64), np.zeros(len(n_values))
    _survey(cells.rows, n_nonzero, other_values)

    is_numeric = n_values == 0
    is_binary = np.where(
        is_numeric,
        (np.abs(other_values) > LEAST_GAP) | (n_nonzero == 0),
        (n_values == 2) & ~np.isnan(other_values),
    )
    is_sorted, is_full = is_numeric & ~is_binary, 2 * n_nonzero > n_rows
    lists = sort_columns(
        features, np.flatnonzero(is_sorted & is_full), np.flatnonzero(is_sorted & ~is_full)
    )
    header_places = np.full(len(n_values), -1)
    find_headers(lists, header_places)

    has_few_values = is_numeric | (_MANY_VALUES_PER_ROW * n_rows - n_values > EPSILON)
    counts = np.arange(n_rows + 1.0)
    return Columns(
        _count_columns(cells, n_values, is_binary, n_nonzero),
        lists,
        header_places,
        ~is_full,
        other_values,
        has_few_values if has_few_values.any() else ~has_few_values,
        xlogy(counts, counts) / np.log(2),
    )


def _count_columns(
    cells: Cells, n_values: Ints, is_binary: Bools, n_nonzero: Ints
) -> CountedColumns:
    binary, multiway = np.flatnonzero(is_binary), np.flatnonzero((n_values > 0) & ~is_binary)
    first_bin = np.full(len(n_values), -1)
    first_bin[binary] = np.arange(len(binary))
    first_bin[multiway] = len(binary) + np.cumsum(n_values[multiway]) - n_values[multiway]
    counted = CountedColumns(
        binary,
        multiway,
        n_values,
        first_bin,
        len(binary) + int(n_values[multiway].sum()),
        np.zeros(len(cells.rows.starts), np.int64),
        np.empty(n_nonzero[first_bin >= 0].sum(), np.uint32),
    )
    if len(counted.row_bins):
        _fill_bins(cells.rows, counted)
    return counted


@uncounted
def _survey(rows: Rows, n_nonzero: Ints, other_values: Floats) -> None:
    """Count each column's cells other than 0, and find their value: NaN unless they agree."""
    for row in range(len(rows.starts) - 1):
        for place in range(rows.starts[row], rows.starts[row + 1]):
            value = rows.values[place]
            if value != 0:
                column = column_of(rows, row, place)
                agrees = n_nonzero[column] == 0 or other_values[column] == value
                other_values[column] = value if agrees else np.nan
                n_nonzero[column] += 1


@uncounted
def _fill_bins(rows: Rows, counted: CountedColumns) -> None:
    size = 0
    for row in range(len(rows.starts) - 1):
        for place in range(rows.starts[row], rows.starts[row + 1]):
            value, column = rows.values[place], column_of(rows, row, place)
            if value != 0 and counted.first_bin[column] >= 0:
                n_values = counted.n_values[column]
                code = 1 if n_values == 0 else n_values if np.isnan(value) else int(value)
                counted.row_bins[size] = counted.first_bin[column] + code - 1
                size += 1
        counted.row_starts[row + 1] = size
