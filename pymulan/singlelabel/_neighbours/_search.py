"""The nearest training rows, with Weka's distance and its order among ties.

Matrix products give a lower bound on every distance. The distance itself is worked out only for
the few rows that the bound cannot rule out, so rounding in the products never changes the result.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..._util import (
    Floats,
    Ints,
    Rows,
    check_interrupt,
    hot_subroutine,
    paced,
    require,
    require_shape,
    uncounted,
)
from ...data import MISSING_LABEL, DataError, Features
from ._bounds import Index
from ._distance import Ranges, Scaling, squared_distance, widen

_PAIRS_IN_BLOCK = 1 << 20


class Neighbours(NamedTuple):
    """The result for a block of queries.

    Attributes
    ----------
    rows : ndarray
        Queries x training rows. Each query's first `counts` are its k nearest rows, nearest first,
        and then all others that are as near as the k-th. Ties stand in Weka's order.
    distances : ndarray
        Queries x training rows, squared. Up to the k-th smallest they are exact; of the others it
        is only known that they are greater.
    """

    rows: Ints
    counts: Ints
    distances: Floats


@dataclass(frozen=True)
class NeighbourSearch:
    """An exhaustive search of `training`, a block of queries at a time.

    Queries of None are the training rows, each of which then leaves out itself alone.
    """

    training: Features
    scaling: Scaling
    skips_dates: bool = False

    @classmethod
    def over(cls, training: Features, *, skips_dates: bool = False) -> Self:
        """With `skips_dates`, date columns add nothing to a distance, as in Weka."""
        training = _with_equal_dates(training) if skips_dates else training
        return cls(training, Scaling.of(training), skips_dates)

    def _check_state(self) -> None:
        require(np.array_equal(self.scaling.n_values, self.training.n_values), "columns")
        require_shape(self.scaling.lows, len(self.scaling.n_values))
        require_shape(self.scaling.widths, len(self.scaling.n_values))

    def per_column(self, squared: Floats) -> Floats:
        """Squared distances as the root of the mean over the columns, rounded as in Weka."""
        return np.sqrt(np.sqrt(squared) ** 2 / max(len(self.scaling.n_values), 1))

    def nearest(
        self, queries: Features | None, k: int, *, skips_identical: bool = False
    ) -> tuple[Ints, Floats]:
        """The k nearest rows and their squared distances, both queries x k, nearest first."""
        rows: list[Ints] = [np.empty((0, k), dtype=np.int64)]
        distances = [np.empty((0, k))]
        for block in self.blocks(queries, k, skips_identical=skips_identical):
            found = np.take_along_axis(block.distances, block.rows[:, :k], axis=1)
            order = np.lexsort((block.rows[:, :k], found), axis=1)
            rows.append(np.take_along_axis(block.rows, order, axis=1))
            distances.append(np.take_along_axis(found, order, axis=1))
        return np.vstack(rows), np.vstack(distances)

    def label_shares(
        self,
        queries: Features | None,
        k: int,
        labels: Ints,
        weights: Floats | None,
        *,
        skips_identical: bool = False,
    ) -> Floats:
        """Queries x labels: the share, by weight, of the k nearest rows that have each label.

        Only rows that know a label count. If no neighbour does, all training rows stand in.
        """
        rows, _ = self.nearest(queries, k, skips_identical=skips_identical)
        weights = np.ones(len(labels)) if weights is None else weights
        starts, shape = np.arange(len(rows) + 1) * k, (len(rows), len(labels))
        voters = sparse.csr_array((weights[rows].ravel(), rows.ravel(), starts), shape)
        present, missing = labels == 1, labels == MISSING_LABEL
        if not missing.any():
            return (voters @ sparse.csr_array(present)).toarray() / weights[rows].sum(1)[:, None]
        shares = np.tile(weights @ present / (weights @ ~missing), (len(rows), 1))
        cast = voters @ ~missing
        return np.divide(voters @ present, cast, out=shares, where=cast > 0)

    def label_counts(
        self, queries: Features | None, k: int, labels: Ints, weights: Floats | None
    ) -> Ints:
        """`label_shares` as whole numbers of the k neighbours."""
        return np.rint(k * self.label_shares(queries, k, labels, weights)).astype(np.int32)

    def blocks(
        self,
        queries: Features | None,
        k: int,
        *,
        widens: bool = False,
        skips_identical: bool = False,
    ) -> Iterator[Neighbours]:
        """The neighbours of a block of queries at a time.

        With `widens`, each query first stretches the ranges, for itself and all later ones. With
        `skips_identical`, a row at distance 0 is no neighbour, unless it is the last and is needed.
        """
        n_rows, needed = len(self.training), k + (queries is None)
        require(k > 0, "neighbours")
        if n_rows < needed:
            raise DataError(f"k={k} needs at least {needed} training rows, but there are {n_rows}")
        if self.skips_dates and queries is not None:
            queries = _with_equal_dates(queries)
        asked = self.training if queries is None else queries
        self.training.check_for_kernels()
        asked.check_for_kernels()
        require(np.array_equal(asked.n_values, self.scaling.n_values), "columns")
        is_all_nominal = bool(asked.n_values.all())
        widens = widens and not is_all_nominal and len(asked) > 0
        if widens:
            ranges = Ranges.to_widen(self.scaling, self.training)
            # Distances only shrink as the ranges grow, so those of the widest are a bound.
            index = Index.of(self.training, replace(self.scaling, widths=ranges.widest(asked)))
        else:
            ranges = Ranges.fixed(self.scaling)
            index = self.training.cached("index", lambda: Index.of(self.training, self.scaling))
        # Mismatches of nominal values are counted without rounding: the bound is the distance.
        is_exact = is_all_nominal and not (asked.has_missing or self.training.has_missing)
        step = max(_PAIRS_IN_BLOCK // n_rows, 16)
        for start in range(0, len(asked), step):
            check_interrupt()
            matrix = asked.matrix[start : start + step] if len(asked) > step else asked.matrix
            distances = index.lower_bounds(matrix, is_exact)
            rows = np.empty(distances.shape, dtype=np.int32)
            found = Neighbours(rows, np.empty(len(rows), dtype=np.int64), distances)
            own_start = start if queries is None else n_rows
            task = _Task(int(k), own_start, is_exact, bool(widens), bool(skips_identical))
            _scan(index.stored_alike(matrix), index.rows, ranges, task, found)
            if (found.counts < k).any():
                raise DataError(f"k={k} needs {k} training rows that differ from each query")
            yield found


def _with_equal_dates(features: Features) -> Features:
    attributes, zeros = features.attributes, np.zeros(len(features))
    dates = np.flatnonzero(attributes.each(lambda attribute: attribute.kind == "date"))
    return features.with_columns({date: (attributes[date], zeros) for date in dates.tolist()})


class _Task(NamedTuple):
    k: int
    own_start: int  # the training row that the first query is, if it is one
    is_exact: bool
    widens: bool
    skips_identical: bool


@uncounted
def _scan(queries: Rows, training: Rows, ranges: Ranges, task: _Task, found: Neighbours) -> None:
    """Offer the training rows in order to each query's heap, refining bounds to distances.

    Which of several equally distant rows stay depends on the heap's layout, so it is Weka's.
    The rows that tie with its farthest are listed behind it.
    """
    k, work = task.k, 0
    pair_work = 16 + 4 * len(training.values) // found.distances.shape[1]
    for query in range(len(found.rows)):
        if task.widens:
            widen(ranges, queries, query)
        rows, keys = found.rows[query], found.distances[query]
        count, farthest = 0, np.inf
        for row in range(len(keys)):
            if keys[row] > farthest:
                continue
            if row == task.own_start + query:
                keys[row] = np.nan
                continue
            if not task.is_exact:
                work = paced(work + pair_work)
                keys[row] = squared_distance(queries, query, training, row, ranges)
            if task.skips_identical and keys[row] == 0 and (count >= k or row < len(keys) - 1):
                keys[row] = np.nan
            elif count < k:
                _push(rows, count, row, keys)
                count += 1
            elif keys[row] == farthest:
                rows[count] = row
                count += 1
            elif keys[row] < farthest:
                rows[count] = _pop(rows, k, keys)
                _push(rows, k - 1, row, keys)
                count = count + 1 if keys[rows[0]] == farthest else k
            if count >= k:
                farthest = keys[rows[0]]
        found.counts[query] = count
        for size in range(min(count, k), 1, -1):
            rows[size - 1] = _pop(rows, size, keys)


@hot_subroutine
def _push(heap: Ints, place: int, row: int, keys: Floats) -> None:
    while place > 0 and keys[row] > keys[heap[(place - 1) // 2]]:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = row


@hot_subroutine
def _pop(heap: Ints, size: int, keys: Floats) -> int:
    """Take the farthest row from a heap of this size."""
    size -= 1
    farthest, row, place = heap[0], heap[size], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and keys[heap[child + 1]] >= keys[heap[child]]:
            child += 1
        if keys[row] >= keys[heap[child]]:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = row
    return farthest
