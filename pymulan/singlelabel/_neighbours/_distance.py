"""Weka's Euclidean distance, and a quick lower bound on it."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..._util import Bools, Floats, Ints, Matrix, Rows, column_ranges, compiled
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

    @property
    def zeros(self) -> Floats:
        """What 0 becomes in each column."""
        return -self.lows / self.widths

    def apply(self, matrix: Matrix) -> Matrix:
        """CSR rows that store the cells which were not 0. The others are `zeros`."""
        cells = sparse.csr_array(matrix)
        scaled = (cells.data - self.lows[cells.indices]) / self.widths[cells.indices]
        return sparse.csr_array((scaled, cells.indices, cells.indptr), shape=cells.shape)

    def embed(self, rows: Matrix) -> Matrix:
        """Sparse points whose squared distances, weighted by `axis_weights`, bound the true ones.

        They are equal, but for rounding, when no value is missing. A missing value is put at an
        end of the range, where it is no farther from any other than Weka takes it to be.
        """
        values = np.nan_to_num(rows.data, nan=0, posinf=np.inf, neginf=-np.inf)
        # A column of many values gets an axis for each, and also one that is set for all but
        # the first value, in place of the first value's own.
        is_coded = (self.n_values > 2)[rows.indices]
        first_axes = np.cumsum(self._n_axes) - self._n_axes
        axes = first_axes[rows.indices]
        shape = (rows.shape[0], int(self._n_axes.sum()))
        plain = np.where(is_coded, values != 0, values - self.zeros[rows.indices])
        points = sparse.csr_array((plain, axes, rows.indptr), shape=shape)
        if not is_coded.any():
            return points
        codes = np.where(is_coded, values, 0).astype(np.int64)
        return points + sparse.csr_array((codes > 0, axes + codes, rows.indptr), shape=shape)

    @property
    def axis_weights(self) -> Floats:
        """Two values of a many-valued column differ on two axes, which count half each."""
        return np.repeat(np.where(self.n_values > 2, 0.5, 1.0), self._n_axes)

    @property
    def _n_axes(self) -> Ints:
        return np.where(self.n_values > 2, self.n_values, 1)


@compiled
def squared_distance(
    ours: Rows, our_row: int, theirs: Rows, their_row: int, zeros: Floats, is_nominal: Bools
) -> float:
    """The sum of squared differences, added in column order so that ties fall as in Weka."""
    i, our_end = np.int64(ours.starts[our_row]), np.int64(ours.starts[our_row + 1])
    j, their_end = np.int64(theirs.starts[their_row]), np.int64(theirs.starts[their_row + 1])
    width, total = ours.width, 0.0
    while i < our_end or j < their_end:
        our_column = ours.columns[i] if i < our_end else width
        their_column = theirs.columns[j] if j < their_end else width
        column = min(our_column, their_column)
        a = b = zeros[column]
        if our_column == column:
            a = ours.values[i]
            i += 1
        if their_column == column:
            b = theirs.values[j]
            j += 1
        difference = a - b
        if is_nominal[column]:
            difference = 0.0 if a == b else 1.0
        elif math.isnan(difference):
            known = b if math.isnan(a) else a
            difference = 1.0 if math.isnan(known) else max(known, 1 - known)
        total += difference * difference
    return total
