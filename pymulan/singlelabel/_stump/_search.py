"""The loss of every possible split, in time proportional to the cells that are not zero."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._util import Bools, Floats, Ints, hot_subroutine, paced, sort_as_weka, subroutine, uncounted
from ...data import Features
from ._losses import FAILING, MISSING, PASSING, Loss, loss_of, most_gain
from ._models import NO_SPLIT, Split

# The work of a cell, in `paced`'s steps: to sort it, and to score one of its sums.
_SORTING_WORK = 100
_SCORING_WORK = 20
# An entropy that must exceed the least so far by this many bits is not worth its logarithms.
_MARGIN = 1e-6


class _Cells(NamedTuple):
    """Column c is `starts[c]:starts[c + 1]`, by rising value. A missing value is infinite.

    One cell stands for all the zeros of a column. Its row is one past the last.
    """

    starts: Ints
    values: Floats
    rows: Ints
    n_values: Ints
    has_zeros: Bools


class SplitSearch:
    """Sorts the columns once, to score their splits for any target and any weights.

    There is a split at the last cell of each distinct value, but for a numeric column's highest.
    """

    def __init__(self, features: Features) -> None:
        by_column = features.csc()
        has_zeros = np.diff(by_column.indptr) < len(features)
        cells = sparse.vstack([by_column, sparse.csc_array(has_zeros[None])], format="csc")
        values = np.where(np.isnan(cells.data), np.inf, cells.data)
        values[cells.indices == len(features)] = 0
        starts, rows = cells.indptr.astype(np.int64), cells.indices.astype(np.int32)
        self._cells = _Cells(starts, values, rows, features.n_values.astype(np.int64), has_zeros)
        _sort_columns(self._cells)

    @classmethod
    def of(cls, features: Features) -> "SplitSearch":
        return features.cached("split_search", lambda: cls(features))

    def losses(self, loss: Loss, terms: Floats) -> Floats:
        """For each cell the loss of its split, or infinity if it has none that can win.

        `terms` is what each row adds to the sums of its branch.
        """
        total = terms.sum(axis=0)
        losses = np.full(len(self._cells.rows), np.inf)
        with_zeros = np.vstack([terms, total])
        _score(self._cells, int(loss), with_zeros, total, np.zeros((4, len(total))), losses)
        return losses

    def columns_at(self, cells: Ints) -> Ints:
        return np.searchsorted(self._cells.starts, cells, side="right") - 1

    def split_at(self, cell: int) -> Split:
        column, values = int(self.columns_at(np.array(cell))), self._cells.values
        if self._cells.n_values[column]:
            return Split(column, float(values[cell]))
        return Split.between(column, values[cell], values[cell + 1])

    def first_best(self, losses: Floats, tolerance: float) -> Split:
        """The first split whose loss is within the tolerance of the least."""
        cells = nearly_least(losses, tolerance)
        return self.split_at(cells[0]) if len(cells) else NO_SPLIT


def nearly_least(losses: Floats, tolerance: float) -> Ints:
    return np.flatnonzero(losses < losses.min(initial=np.inf) + tolerance)


@uncounted
def _sort_columns(cells: _Cells) -> None:
    work = 0
    for column in range(len(cells.n_values)):
        start, stop = cells.starts[column], cells.starts[column + 1]
        sort_as_weka(cells.values[start:stop], cells.rows[start:stop])
        work = paced(work + (stop - start) * _SORTING_WORK)


@uncounted
def _score(
    cells: _Cells, loss: int, terms: Floats, total: Floats, room: Floats, losses: Floats
) -> None:
    branches, known = room[:3], room[3]
    _add(branches[PASSING], total)
    unsplit = least = loss_of(loss, branches)
    work = 0
    for column in range(len(cells.n_values)):
        start, is_nominal = cells.starts[column], cells.n_values[column] > 0
        stop = _open_column(cells, column, terms, total, branches, known)
        for cell in range(start, stop if is_nominal else stop - 1):
            _add(branches[PASSING], terms[cells.rows[cell]])
            if cell + 1 < stop and cells.values[cell] == cells.values[cell + 1]:
                continue
            _subtract(known, branches[PASSING], branches[FAILING])
            if loss != Loss.ENTROPY or unsplit - most_gain(branches, total) < least + _MARGIN:
                losses[cell] = loss_of(loss, branches)
                least = min(least, losses[cell])
            if is_nominal:
                _clear(branches[PASSING])
        work = paced(work + (stop - start) * len(total) * _SCORING_WORK)


@subroutine
def _open_column(
    cells: _Cells, column: int, terms: Floats, total: Floats, branches: Floats, known: Floats
) -> int:
    """Sum the missing cells, the known ones and, in the last row of `terms`, the zeros.

    Returns where the known cells stop.
    """
    start, stop = cells.starts[column], cells.starts[column + 1]
    stored, missing, zeros = branches[PASSING], branches[MISSING], terms[-1]
    _clear(missing)
    while stop > start and cells.values[stop - 1] == np.inf:
        stop -= 1
        _add(missing, terms[cells.rows[stop]])
    _subtract(total, missing, known)
    if cells.has_zeros[column]:
        _clear(stored)
        _clear(zeros)
        for cell in range(start, stop):
            _add(stored, terms[cells.rows[cell]])
        _subtract(known, stored, zeros)
    _clear(branches[PASSING])
    return stop


@hot_subroutine
def _add(sums: Floats, terms: Floats) -> None:
    for place in range(len(sums)):
        sums[place] += terms[place]


@hot_subroutine
def _subtract(whole: Floats, part: Floats, rest: Floats) -> None:
    for place in range(len(rest)):
        rest[place] = whole[place] - part[place]


@hot_subroutine
def _clear(sums: Floats) -> None:
    for place in range(len(sums)):
        sums[place] = 0
