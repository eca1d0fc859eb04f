"""The labels of the nearest training rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._util import Bools, Floats, Matrix
from ._inputs import Table
from ._spaces import Metric, Space, distances, seconds_per_distance
from ._task import Fitted, Task, blocks, known_shares

_NEIGHBOURS = 15
_MOST_ROWS = 25_000
# Rounding depends on the batch, and must not choose between rows that are equally near.
_STEPS_PER_UNIT = 2.0**20


@dataclass(frozen=True, eq=False)
class NeighbourScores:
    """The nearest rows vote with 1/3, 1/4 and so on of their weights. Earlier ones win ties."""

    space: Space
    points: Matrix
    marks: sparse.csr_array
    weights: Floats
    frequencies: Floats

    def scores(self, table: Table, is_barred: Bools | None = None) -> Floats:
        """`is_barred` is rows x training rows, and says which may not vote."""
        n_points = len(self.weights)
        keys = distances(self.space.points(table), self.points, _metric(self.points))
        keys *= _STEPS_PER_UNIT
        np.rint(keys, out=keys)
        keys += np.arange(n_points) / n_points
        if is_barred is not None:
            keys[is_barred] = np.inf
        k = min(_NEIGHBOURS, n_points - 1)
        nearest = np.argpartition(keys, k - 1, axis=1)[:, :k]
        their_keys = np.take_along_axis(keys, nearest, axis=1)
        ranks = their_keys.argsort(axis=1).argsort(axis=1)
        votes = np.isfinite(their_keys) * self.weights[nearest] / (ranks + 3)
        votes /= votes.sum(axis=1, keepdims=True)
        cells = votes.ravel(), nearest.ravel(), k * np.arange(len(keys) + 1)
        mean_marks = sparse.csr_array(cells, keys.shape) @ self.marks
        return known_shares(mean_marks.toarray(), self.frequencies)


def neighbours(task: Task) -> Fitted | None:
    sample = task.sample
    if len(sample) > _MOST_ROWS:
        return None
    space = Space.ranked(sample.table)
    points = space.points(sample.table)
    n_distances = len(task.held_out) * len(sample)
    if n_distances * seconds_per_distance(points, _metric(points)) > task.seconds:
        return None
    model = NeighbourScores(space, points, sample.marks, sample.weights, sample.frequencies)
    held_out = np.empty((len(task.held_out), sample.n_labels), np.float32)
    for block in blocks(len(held_out)):
        rows = task.held_out[block]
        is_own_unit = task.units[rows, None] == task.units
        held_out[block] = model.scores(sample.table.take(rows), is_barred=is_own_unit)
    return Fitted("neighbours", model, held_out)


def _metric(points: Matrix) -> Metric:
    return "squared" if sparse.issparse(points) else "manhattan"
