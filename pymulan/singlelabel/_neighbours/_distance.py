"""Weka's Euclidean distance, and a quick lower bound on it."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..._util import Bools, Floats, Ints, Matrix, compiled
from ...data import Features, column_ranges


class ScaledRows(NamedTuple):
    """The cells that were not 0 before scaling, in CSR form; `zeros` is what the others became."""

    starts: Ints
    columns: Ints
    values: Floats
    zeros: Floats
    is_nominal: Bools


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

    def apply(self, matrix: Matrix) -> ScaledRows:
        cells = sparse.csr_array(matrix)
        columns = cells.indices.astype(np.int64)
        return ScaledRows(
            cells.indptr.astype(np.int64),
            columns,
            (cells.data - self.lows[columns]) / self.widths[columns],
            -self.lows / self.widths,
            self.n_values > 0,
        )

    def embed(self, rows: ScaledRows) -> Matrix:
        """Sparse points whose squared distances, weighted by `axis_weights`, bound the true ones.

        They are equal, but for rounding, when no value is missing. A missing value is put at an
        end of the range, where it is no farther from any other than Weka takes it to be.
        """
        values = np.nan_to_num(rows.values, nan=0, posinf=np.inf, neginf=-np.inf)
        # A column of many values gets an axis for each, and also one that is set for all but
        # the first value, in place of the first value's own.
        is_coded = (self.n_values > 2)[rows.columns]
        first_axes = np.cumsum(self._n_axes) - self._n_axes
        axes = first_axes[rows.columns]
        shape = (len(rows.starts) - 1, int(self._n_axes.sum()))
        plain = np.where(is_coded, values != 0, values - rows.zeros[rows.columns])
        points = sparse.csr_array((plain, axes, rows.starts), shape=shape)
        if not is_coded.any():
            return points
        codes = np.where(is_coded, values, 0).astype(np.int64)
        return points + sparse.csr_array((codes > 0, axes + codes, rows.starts), shape=shape)

    @property
    def axis_weights(self) -> Floats:
        """Two values of a many-valued column differ on two axes, which count half each."""
        return np.repeat(np.where(self.n_values > 2, 0.5, 1.0), self._n_axes)

    @property
    def _n_axes(self) -> Ints:
        return np.where(self.n_values > 2, self.n_values, 1)


@compiled
def squared_distance(ours: ScaledRows, our_row: int, theirs: ScaledRows, their_row: int) -> float:
    """The sum of squared differences, added in column order so that ties fall as in Weka."""
    i, our_end = ours.starts[our_row], ours.starts[our_row + 1]
    j, their_end = theirs.starts[their_row], theirs.starts[their_row + 1]
    width, total = len(ours.zeros), 0.0
    while i < our_end or j < their_end:
        our_column = ours.columns[i] if i < our_end else width
        their_column = theirs.columns[j] if j < their_end else width
        column = min(our_column, their_column)
        a = b = ours.zeros[column]
        if our_column == column:
            a = ours.values[i]
            i += 1
        if their_column == column:
            b = theirs.values[j]
            j += 1
        difference = a - b
        if ours.is_nominal[column]:
            difference = 0.0 if a == b else 1.0
        elif math.isnan(difference):
            known = b if math.isnan(a) else a
            difference = 1.0 if math.isnan(known) else max(known, 1 - known)
        total += difference * difference
    return total
