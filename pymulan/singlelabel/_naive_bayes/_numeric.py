"""Each class's normal distributions for numeric columns."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._util import Floats, Ints, Matrix, as_dense, compiled, inlined
from ...data import Features
from .._grouping import equal_groups

_DEFAULT_PRECISION = 0.01
_LEAST_DEVIATION = 1e-10
_SQRT_HALF = math.sqrt(0.5)


class Normals(NamedTuple):
    """`precisions` is targets x numeric columns; the others are those x classes."""

    precisions: Floats
    means: Floats
    deviations: Floats


@dataclass(frozen=True)
class _RoundedColumns:
    """Numeric columns rounded to their precisions. Missing cells are 0, and marked in `missing`."""

    precisions: Floats
    values: Matrix
    squares: Matrix
    missing: Matrix | None


@np.errstate(over="ignore", invalid="ignore")
def fit_normals(features: Features, targets: Ints, weights: Floats, totals: Floats) -> Normals:
    numeric = np.flatnonzero(features.n_values == 0)
    precisions = np.empty((len(targets), len(numeric)))
    means = np.empty((*precisions.shape, totals.shape[1]))
    deviations = np.empty_like(means)
    if not len(numeric):
        return Normals(precisions, means, deviations)

    matrix = features.matrix[:, numeric] if features.n_values.any() else features.matrix
    for group, rows in labelled_groups(targets):
        if len(rows) == len(features):
            columns = features.cached("rounded_columns", lambda: _round_columns(matrix))
        else:
            columns = _round_columns(matrix[rows])
        precisions[group] = columns.precisions
        means[group], deviations[group] = _moments(
            columns, targets[group][:, rows], weights[rows], totals[group]
        )
    return Normals(precisions, means, deviations)


def labelled_groups(targets: Ints) -> list[tuple[Ints, Ints]]:
    """The targets that have the same labelled rows, and so the same precisions, with those rows."""
    labelled = targets >= 0
    return [
        (np.array(group), np.flatnonzero(labelled[group[0]])) for group in equal_groups(labelled)
    ]


def _moments(
    columns: _RoundedColumns, targets: Ints, weights: Floats, totals: Floats
) -> tuple[Floats, Floats]:
    (n_targets, n_rows), n_classes = targets.shape, totals.shape[1]
    classes = targets + n_classes * np.arange(n_targets)[:, None]
    # A sparse product adds each class's rows in order, however the columns are stored.
    members = sparse.csc_array(
        (np.repeat(weights, n_targets), classes.T.ravel(), np.arange(n_rows + 1) * n_targets),
        shape=(totals.size, n_rows),
    ).tocsr()

    def class_sums(cells: Matrix) -> Floats:
        return as_dense(members @ cells).reshape(n_targets, n_classes, -1).transpose(0, 2, 1)

    known = totals[:, None, :]
    if columns.missing is not None:
        known = known - class_sums(columns.missing)
    known = np.where(known > 0, known, np.inf)
    sums = class_sums(columns.values)
    means = sums / known
    spread = np.sqrt(np.abs(class_sums(columns.squares) - means * sums) / known)
    spread = np.where(spread > _LEAST_DEVIATION, spread, 0)
    return means, np.maximum(spread, columns.precisions[:, None] / 6)


def precisions_of(matrix: Matrix) -> Floats:
    """Each column's mean gap between distinct values."""
    spans, n_gaps = _sparse_gaps(matrix) if sparse.issparse(matrix) else _dense_gaps(matrix)
    return np.where(n_gaps > 0, spans / np.maximum(n_gaps, 1), _DEFAULT_PRECISION)


def _round_columns(matrix: Matrix) -> _RoundedColumns:
    is_sparse, precisions = sparse.issparse(matrix), precisions_of(matrix)
    cells, steps = (matrix.data, precisions[matrix.indices]) if is_sparse else (matrix, precisions)
    values = cells / steps
    np.rint(values, out=values)
    values *= steps
    missing = np.isnan(cells)
    values[missing] = 0

    def shaped(content: Floats) -> Matrix:
        if not is_sparse:
            return content
        return sparse.csr_array((content, matrix.indices, matrix.indptr), shape=matrix.shape)

    marks = shaped(missing.astype(np.float64)) if missing.any() else None
    return _RoundedColumns(precisions, shaped(values), shaped(values * values), marks)


def _dense_gaps(matrix: Floats) -> tuple[Floats, Ints]:
    """For each column the ascending sum of the gaps between distinct values, and their number."""
    spans, n_gaps = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1], dtype=np.int64)
    _add_gaps(np.ascontiguousarray(np.sort(matrix, axis=0)), spans, n_gaps)
    return spans, n_gaps


@compiled
def _add_gaps(ascending: Floats, spans: Floats, n_gaps: Ints) -> None:
    for row in range(1, len(ascending)):
        for column in range(len(spans)):
            gap = ascending[row, column] - ascending[row - 1, column]
            spans[column] += gap if gap > 0 else 0.0
            n_gaps[column] += gap > 0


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


@inlined
def normal_mass(offset: float, width: float, deviation: float) -> float:
    """The mass within half the width of `offset` from the mean, by subtraction as in Weka."""
    upper = _normal_below((offset + width / 2) / deviation)
    return upper - _normal_below((offset - width / 2) / deviation)


@inlined
def _normal_below(z: float) -> float:
    tail = 0.5 * math.erfc(abs(z) * _SQRT_HALF)
    return 1 - tail if z > 0 else tail
