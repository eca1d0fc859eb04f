"""A column's branch sums, added in Weka's order.

Rounding settles which of two equally good splits Weka takes, and boosting meets many such ties.
"""

import math

import numpy as np

from ..._util import Floats, Ints, check_interrupt, sort_as_weka
from ...data import Features
from .._rounding import sum_in_order

_ALWAYS_AFFORDABLE = 1 << 22


class RowOrders:
    """Weka sorts the rows by each numeric column in turn, so each order depends on all before it.

    For sparse features only some orders are kept, and the others are found again from those.
    """

    def __init__(self, features: Features) -> None:
        self._numeric = np.flatnonzero(features.n_values == 0)
        room = max(features.matrix.size, _ALWAYS_AFFORDABLE)
        self._step = max(1, math.ceil(len(features) * len(self._numeric) / room))
        self._kept: list[Ints] = [np.arange(len(features), dtype=np.int32)]
        for stop in range(self._step, len(self._numeric) + 1, self._step):
            self._kept.append(self._advanced(features, len(self._kept) - 1, stop))

    @classmethod
    def of(cls, features: Features) -> "RowOrders":
        return features.cached("stump_row_orders", lambda: cls(features))

    def on_reaching(self, features: Features, column: int) -> Ints:
        n_sorts = int(np.searchsorted(self._numeric, column))
        return self._advanced(features, n_sorts // self._step, n_sorts)

    def _advanced(self, features: Features, kept: int, n_sorts: int) -> Ints:
        order = self._kept[kept]
        for column in self._numeric[kept * self._step : n_sorts]:
            check_interrupt()
            order = _sorted_by(features.column(column), order)
        return order


def nominal_branches(cells: Floats, n_values: int, terms: Floats, order: Ints) -> Floats:
    """Values x branches x sums."""
    by_value = np.zeros((n_values + 1, terms.shape[1]))
    codes = np.where(np.isnan(cells), n_values, cells).astype(np.intp)
    np.add.at(by_value, codes[order], terms[order])
    passing, missing = by_value[:-1], by_value[-1]
    return _stacked(passing, sum_in_order(passing) - passing, missing)


def numeric_branches(cells: Floats, terms: Floats, order: Ints) -> tuple[Floats, Floats]:
    """The distinct values, and for the cut above each but the last, branches x sums."""
    is_missing = np.isnan(cells[order])
    known, missing = sum_in_order(terms[order[~is_missing]]), sum_in_order(terms[order[is_missing]])
    rows = _sorted_by(cells, order)[: np.count_nonzero(~is_missing)]
    values, moving = cells[rows], terms[rows]
    cuts = np.flatnonzero(values[:-1] < values[1:])
    passing = np.cumsum(moving, axis=0)[cuts]
    failing = np.subtract.accumulate(np.vstack([known, moving]))[cuts + 1]
    return np.append(values[cuts], values[-1:]), _stacked(passing, failing, missing)


def _stacked(passing: Floats, failing: Floats, missing: Floats) -> Floats:
    return np.stack([passing, failing, np.broadcast_to(missing, passing.shape)], axis=1)


def _sorted_by(cells: Floats, order: Ints) -> Ints:
    keys, rows = cells[order], order.copy()
    keys[np.isnan(keys)] = np.inf
    sort_as_weka(keys, rows)
    return rows
