"""Weka's Euclidean distance, and the columns' ranges by which it scales."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..._util import (
    Bools,
    Floats,
    Ints,
    Matrix,
    Rows,
    Whole,
    as_rows,
    column_of,
    column_ranges,
    compiled,
    hot_subroutine,
    read_only,
    subroutine,
)
from ...data import Features


@dataclass(frozen=True)
class Scaling:
    """Maps each numeric column's training range to [0, 1], and a constant column to 0."""

    lows: Floats
    widths: Floats
    n_values: Ints

    @classmethod
    def of(cls, features: Features) -> Self:
        lows, highs = column_ranges(features.matrix)
        is_nominal = features.n_values > 0
        widths = np.where(highs > lows, highs - lows, np.inf)
        return cls(
            np.where(is_nominal, 0, lows), np.where(is_nominal, 1, widths), features.n_values
        )

    def embed(self, matrix: Matrix) -> Rows:
        """Sparse points whose squared distances, weighted by `axis_weights`, bound the true ones.

        They are equal, but for rounding, when no value is missing. A missing value is put at an
        end of the range, where it is no farther from any other than Weka takes it to be.
        """
        rows, n_axes = as_rows(matrix), self._n_axes
        room = np.count_nonzero(rows.values != 0) * (2 if (n_axes > 1).any() else 1)
        starts = np.zeros(len(rows.starts), dtype=np.uint64)
        axes, values = np.empty(room, dtype=np.uint32), np.empty(room)
        first_axes = np.cumsum(n_axes) - n_axes
        lows, widths = read_only(self.lows), read_only(self.widths)
        _embed(rows, lows, widths, n_axes, first_axes, starts, axes, values)
        axes, values = axes[: starts[-1]], read_only(values[: starts[-1]])
        return Rows(starts, axes, values, int(n_axes.sum()), is_dense=False, is_binary=False)

    @property
    def axis_weights(self) -> Floats:
        """Two values of a many-valued column differ on two axes, which count half each."""
        return np.repeat(np.where(self.n_values > 2, 0.5, 1.0), self._n_axes)

    @property
    def _n_axes(self) -> Ints:
        return np.where(self.n_values > 2, self.n_values, 1)


@compiled
def _embed(
    rows: Rows,
    lows: Floats,
    widths: Floats,
    n_axes: Ints,
    first_axes: Ints,
    starts: Ints,
    axes: Ints,
    values: Floats,
) -> None:
    """The origin is a row of zeros, so that only the other cells need a place."""
    end = 0
    for row in range(len(starts) - 1):
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            value, column = rows.values[cell], column_of(rows, row, cell)
            if value == 0:
                continue
            if n_axes[column] == 1:
                low, width = lows[column], widths[column]
                value = low if math.isnan(value) else value
                axes[end], values[end] = first_axes[column], (value - low) / width + low / width
                end += 1
            elif value >= 1:
                # Each value has an axis, but the first one's is set for all the others instead.
                axes[end], values[end] = first_axes[column], 1.0
                axes[end + 1], values[end + 1] = first_axes[column] + int(value), 1.0
                end += 2
        starts[row + 1] = end


class Ranges(NamedTuple):
    """What scales each column. A constant one is infinitely wide; a nominal one is not scaled."""

    lows: Floats
    highs: Floats
    widths: Floats
    is_nominal: Bools

    @classmethod
    def fixed(cls, scaling: Scaling) -> Self:
        lows, widths = np.array([scaling.lows, scaling.widths], dtype=np.float64)
        return cls(lows, lows + widths, widths, scaling.n_values > 0)

    @classmethod
    def to_widen(cls, scaling: Scaling, training: Features) -> Self:
        """With the greatest values unrounded, and with no range yet where no value is known."""
        ranges = cls.fixed(scaling)
        ranges.highs[:] = column_ranges(training.matrix)[1]
        if training.has_missing:
            is_unknown = _count_missing(training.matrix) == len(training)
            ranges.lows[is_unknown], ranges.highs[is_unknown] = np.inf, -np.inf
        return ranges

    def widest(self, queries: Features) -> Floats:
        """Widths that `widen` does not pass on these queries."""
        lows, highs = column_ranges(queries.matrix)
        widths = np.maximum(self.highs, highs) - np.minimum(self.lows, lows)
        has_range = (self.highs >= self.lows) & (widths > 0)
        return np.where(self.is_nominal, 1, np.where(has_range, widths, np.inf))


def _count_missing(matrix: Matrix) -> Ints:
    if sparse.issparse(matrix):
        return np.bincount(matrix.indices[np.isnan(matrix.data)], minlength=matrix.shape[1])
    return np.isnan(matrix).sum(axis=0)


@subroutine
def widen(ranges: Ranges, rows: Rows, row: int) -> None:
    """Stretch the numeric columns' ranges to take in a row."""
    cell, end = np.int64(rows.starts[row]), np.int64(rows.starts[row + 1])
    for column in range(rows.width):
        value = 0.0
        if rows.is_dense or (cell < end and rows.columns[cell] == column):
            value = rows.values[cell]
            cell += 1
        if ranges.is_nominal[column] or math.isnan(value):
            continue
        low, high = min(ranges.lows[column], value), max(ranges.highs[column], value)
        ranges.lows[column], ranges.highs[column] = low, high
        ranges.widths[column] = high - low if high > low else np.inf


@subroutine
def squared_distance(
    ours: Rows, our_row: int, theirs: Rows, their_row: int, ranges: Ranges
) -> float:
    """The sum of squared differences, added in column order so that ties fall as in Weka.

    Both sides are dense, or both sparse.
    """
    i, our_end = np.int64(ours.starts[our_row]), np.int64(ours.starts[our_row + 1])
    j, their_end = np.int64(theirs.starts[their_row]), np.int64(theirs.starts[their_row + 1])
    width, total = ours.width, 0.0
    if ours.is_dense:
        for column in range(np.uint64(width)):
            a, b = ours.values[np.uint64(i) + column], theirs.values[np.uint64(j) + column]
            total += _difference(a, b, ranges, column) ** 2
        return total
    while i < our_end or j < their_end:
        our_column = ours.columns[i] if i < our_end else width
        their_column = theirs.columns[j] if j < their_end else width
        place = np.uint64(min(our_column, their_column))
        a = b = 0.0
        if our_column == place:
            a = ours.values[i]
            i += 1
        if their_column == place:
            b = theirs.values[j]
            j += 1
        total += _difference(a, b, ranges, place) ** 2
    return total


@hot_subroutine
def _difference(a: float, b: float, ranges: Ranges, column: Whole) -> float:
    if ranges.is_nominal[column]:
        return 0.0 if a == b else 1.0
    low, width = float(ranges.lows[column]), float(ranges.widths[column])
    a, b = (a - low) / width, (b - low) / width
    if not math.isnan(a - b):
        return a - b
    known = b if math.isnan(a) else a
    return 1.0 if math.isnan(known) else max(known, 1 - known)
