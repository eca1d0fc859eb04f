"""Each class's normal distributions for numeric columns."""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._util import Floats, Ints, Matrix, Rows, as_rows, paced, uncounted
from ...data import Features
from .._grouping import equal_groups

_DEFAULT_PRECISION = 0.01
_LEAST_DEVIATION = 1e-10
_COLUMNS_SORTED_AT_ONCE = 32


class Normals(NamedTuple):
    """`precisions` is targets x numeric columns; the others are those x classes."""

    precisions: Floats
    means: Floats
    deviations: Floats


@np.errstate(over="ignore", invalid="ignore")
def fit_normals(features: Features, targets: Ints, weights: Floats, totals: Floats) -> Normals:
    numeric = np.flatnonzero(features.n_values == 0)
    precisions = np.empty((len(targets), len(numeric)))
    if not len(numeric):
        return Normals(precisions, *np.empty((2, len(targets), 0, totals.shape[1])))

    moments = np.zeros((3, *totals.shape, len(numeric)))
    matrix = features.matrix
    if features.n_values.any():
        matrix = features.cached("numeric_columns", lambda: features.select(numeric).matrix)
    cells, scratch = as_rows(matrix), np.empty(len(numeric))
    for group, rows in labelled_groups(targets):
        if len(rows) == len(features):
            shared = features.cached("precisions", lambda: precisions_of(matrix))
        else:
            shared = precisions_of(matrix[rows])
        precisions[group] = shared
        _add_moments(cells, shared, targets, group, weights, scratch, moments)

    missing, sums, squares = np.ascontiguousarray(moments.swapaxes(2, 3))
    known = totals[:, None, :] - missing
    known = np.where(known > 0, known, np.inf)
    means = sums / known
    spread = np.sqrt(np.abs(squares - means * sums) / known)
    spread = np.where(spread > _LEAST_DEVIATION, spread, 0)
    return Normals(precisions, means, np.maximum(spread, precisions[..., None] / 6))


def labelled_groups(targets: Ints) -> list[tuple[Ints, Ints]]:
    """The targets that have the same labelled rows, and so the same precisions, with those rows."""
    labelled = targets >= 0
    return [
        (np.array(group), np.flatnonzero(labelled[group[0]])) for group in equal_groups(labelled)
    ]


@uncounted
def _add_moments(
    rows: Rows,
    precisions: Floats,
    targets: Ints,
    group: Ints,
    weights: Floats,
    rounded: Floats,
    moments: Floats,
) -> None:
    """Add up the weights of missing cells, the rounded cells and their squares, row after row.

    `moments` is those three x targets x classes x columns, and `rounded` is scratch.
    """
    work = 0
    for row, weight in enumerate(weights):
        own = slice(rows.starts[row], rows.starts[row + 1])
        cells, columns, n_missing = rows.values[own], rows.columns[own], 0
        work = paced(work + len(cells) * len(group))
        for place in range(len(cells)):
            precision = precisions[place if rows.is_dense else np.int64(columns[place])]
            value = np.rint(cells[place] / precision) * precision
            rounded[place] = 0.0 if math.isnan(cells[place]) else value
            n_missing += math.isnan(cells[place])
        for target in group:
            k = targets[target, row]
            if k < 0:
                continue
            sums, squares = moments[1, target, k], moments[2, target, k]
            for place in range(len(cells)):
                column = place if rows.is_dense else np.int64(columns[place])
                sums[column] += weight * rounded[place]
                squares[column] += weight * (rounded[place] * rounded[place])
            for place in range(len(cells) if n_missing else 0):
                if math.isnan(cells[place]):
                    column = place if rows.is_dense else np.int64(columns[place])
                    moments[0, target, k, column] += weight


def precisions_of(matrix: Matrix) -> Floats:
    """Each column's mean gap between distinct values."""
    spans, n_gaps = _sparse_gaps(matrix) if sparse.issparse(matrix) else _dense_gaps(matrix)
    return np.where(n_gaps > 0, spans / np.maximum(n_gaps, 1), _DEFAULT_PRECISION)


def _dense_gaps(matrix: Floats) -> tuple[Floats, Ints]:
    """For each column the ascending sum of the gaps between distinct values, and their number."""
    spans, n_gaps = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1], dtype=np.int64)
    for start in range(0, matrix.shape[1], _COLUMNS_SORTED_AT_ONCE):
        part = slice(start, start + _COLUMNS_SORTED_AT_ONCE)
        columns = matrix[:, part].T.copy()
        columns.sort()
        _add_gaps(columns, spans[part], n_gaps[part])
    return spans, n_gaps


@uncounted
def _add_gaps(ascending: Floats, spans: Floats, n_gaps: Ints) -> None:
    for column in range(len(spans)):
        span, count = 0.0, 0
        for row in range(1, ascending.shape[1]):
            gap = ascending[column, row] - ascending[column, row - 1]
            span += gap if gap > 0 else 0.0
            count += gap > 0
        spans[column], n_gaps[column] = span, count


def _sparse_gaps(matrix: Matrix) -> tuple[Floats, Ints]:
    n_rows, width = matrix.shape
    with_zero = np.flatnonzero(np.bincount(matrix.indices, minlength=width) < n_rows)
    columns = np.concatenate([matrix.indices, with_zero])
    values = np.concatenate([matrix.data, np.zeros(len(with_zero))])
    order = np.lexsort((values, columns))
    columns, gaps = columns[order], np.diff(values[order])
    counted = (np.diff(columns) == 0) & (gaps > 0)
    columns = columns[1:][counted]
    spans = np.bincount(columns, gaps[counted], width).astype(np.float64)
    return spans, np.bincount(columns, minlength=width)
