"""The nearest training rows, with Weka's distance and its order among ties.

Matrix products give a lower bound on every distance. The distance itself is worked out only for
the few rows that the bound cannot rule out, so rounding in the products never changes the result.
"""

from collections.abc import Iterator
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
    as_rows,
    check_interrupt,
    compiled,
    inlined,
    paced,
    require,
    require_shape,
    uncounted,
)
from ...data import MISSING_LABEL, DataError, Features
from ._distance import Scaling, squared_distance

_PAIRS_IN_BLOCK = 1 << 20
# An axis that more than this share of the rows use is multiplied as a dense one.
_DENSE_SHARE = 0.2


class Neighbours(NamedTuple):
    """The result for a block of queries.

    Attributes
    ----------
    rows : ndarray
        Queries x k, in no useful order.
    distances : ndarray
        Queries x training rows, squared. Up to the k-th smallest they are exact; of the others it
        is only known that they are greater.
    """

    rows: Ints
    distances: Floats


@dataclass(frozen=True)
class NeighbourSearch:
    """An exhaustive search of `training`, a block of queries at a time.

    Queries of None are the training rows, each of which then leaves out itself alone.
    """

    training: Features
    scaling: Scaling

    @classmethod
    def over(cls, training: Features) -> Self:
        return cls(training, Scaling.of(training))

    def _check_state(self) -> None:
        require(np.array_equal(self.scaling.n_values, self.training.n_values), "columns")
        require_shape(self.scaling.lows, len(self.scaling.n_values))
        require_shape(self.scaling.widths, len(self.scaling.n_values))

    def nearest(self, queries: Features | None, k: int) -> tuple[Ints, Floats]:
        """The k nearest rows and their squared distances, both queries x k, nearest first."""
        rows: list[Ints] = [np.empty((0, k), dtype=np.int64)]
        distances = [np.empty((0, k))]
        for block in self.blocks(queries, k):
            found = np.take_along_axis(block.distances, block.rows, axis=1)
            order = np.lexsort((block.rows, found), axis=1)
            rows.append(np.take_along_axis(block.rows, order, axis=1))
            distances.append(np.take_along_axis(found, order, axis=1))
        return np.vstack(rows), np.vstack(distances)

    def label_shares(
        self, queries: Features | None, k: int, labels: Ints, weights: Floats | None
    ) -> Floats:
        """Queries x labels: the share, by weight, of the k nearest rows that have each label.

        Only rows that know a label count. If no neighbour does, all training rows stand in.
        """
        rows, _ = self.nearest(queries, k)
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

    def blocks(self, queries: Features | None, k: int) -> Iterator[Neighbours]:
        n_rows, needed = len(self.training), k + (queries is None)
        require(k > 0, "neighbours")
        if n_rows < needed:
            raise DataError(f"k={k} needs at least {needed} training rows, but there are {n_rows}")
        asked = self.training if queries is None else queries
        self.training.check_for_kernels()
        asked.check_for_kernels()
        index = self.training.cached("neighbour_index", lambda: _index(self.training, self.scaling))
        require(np.array_equal(asked.n_values, self.scaling.n_values), "columns")
        # Mismatches of nominal values are counted without rounding: the bound is the distance.
        is_exact = asked.n_values.all() and not (asked.has_missing or self.training.has_missing)
        slack = 0.0 if is_exact else 4 * (len(index.weights) + 16) * np.finfo(np.float64).eps
        zeros, is_nominal = self.scaling.zeros, self.scaling.n_values > 0
        step = max(_PAIRS_IN_BLOCK // n_rows, 16)
        for start in range(0, len(asked), step):
            check_interrupt()
            scaled = self.scaling.apply(asked.matrix[start : start + step])
            distances = index.lower_bounds(self.scaling.embed(scaled), slack)
            rows = np.empty((len(distances), k), dtype=np.int64)
            own_start = start if queries is None else n_rows
            _scan(
                as_rows(scaled),
                index.scaled,
                zeros,
                is_nominal,
                own_start,
                bool(is_exact),
                distances,
                rows,
            )
            yield Neighbours(rows, distances)


@dataclass(frozen=True)
class _Index:
    """The training rows, scaled; and their points times -2, split into common and rare axes."""

    scaled: Rows
    weights: Floats
    norms: Floats
    is_common: Bools
    common: Floats
    rare: Rows

    @np.errstate(over="ignore", invalid="ignore")
    def lower_bounds(self, points: Matrix, slack: float) -> Floats:
        """Points x training rows. `slack` is the share of the norms that rounding might add."""
        bounds = points[:, self.is_common].toarray() @ self.common
        _add_product(as_rows(points), self.rare, bounds)
        bounds += (1 - slack) * self.norms
        bounds += (1 - slack) * (points.power(2) @ self.weights)[:, None]
        return bounds


def _index(training: Features, scaling: Scaling) -> _Index:
    scaled, weights = scaling.apply(training.matrix), scaling.axis_weights
    points = scaling.embed(scaled)
    is_common = np.bincount(points.indices, minlength=len(weights)) > _DENSE_SHARE * len(training)
    common = points[:, is_common].toarray() * (-2 * weights[is_common])
    rare = sparse.csr_array(sparse.diags_array(-2 * weights * ~is_common) @ points.T)
    rare.eliminate_zeros()
    return _Index(
        as_rows(scaled), weights, points.power(2) @ weights, is_common, common.T, as_rows(rare)
    )


@compiled
def _add_product(points: Rows, by_axis: Rows, sums: Floats) -> None:
    """Add the product of two sparse matrices to a dense one."""
    for query in range(len(sums)):
        for cell in range(points.starts[query], points.starts[query + 1]):
            axis, value = points.columns[cell], points.values[cell]
            for other in range(by_axis.starts[axis], by_axis.starts[axis + 1]):
                sums[query, by_axis.columns[other]] += value * by_axis.values[other]


@uncounted
def _scan(
    queries: Rows,
    training: Rows,
    zeros: Floats,
    is_nominal: Bools,
    own_start: int,
    is_exact: bool,
    distances: Floats,
    heaps: Ints,
) -> None:
    """Offer the training rows in order to each query's heap, refining bounds to distances.

    Which of several equally distant rows stay depends on the heap's layout, so it is Weka's.
    """
    k, work = heaps.shape[1], 0
    pair_work = 16 + 4 * len(training.values) // distances.shape[1]
    for query in range(len(heaps)):
        heap, keys = heaps[query], distances[query]
        size, farthest = 0, np.inf
        for row in range(len(keys)):
            if keys[row] > farthest:
                continue
            if row == own_start + query:
                keys[row] = np.nan
                continue
            if not is_exact:
                work = paced(work + pair_work)
                keys[row] = squared_distance(queries, query, training, row, zeros, is_nominal)
            if size < k:
                _push(heap, size, row, keys)
                size += 1
            elif keys[row] < farthest:
                _drop_farthest(heap, keys)
                _push(heap, k - 1, row, keys)
            if size == k:
                farthest = keys[heap[0]]


@inlined
def _push(heap: Ints, place: int, row: int, keys: Floats) -> None:
    while place > 0 and keys[row] > keys[heap[(place - 1) // 2]]:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = row


@inlined
def _drop_farthest(heap: Ints, keys: Floats) -> None:
    size, row, place = len(heap) - 1, heap[-1], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and keys[heap[child + 1]] >= keys[heap[child]]:
            child += 1
        if keys[row] >= keys[heap[child]]:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = row
