"""Lower bounds on many distances at once, from matrix products."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..._util import Floats, Ints, Matrix, Rows, as_dense, as_rows, compiled
from ...data import Features
from ._distance import Scaling

# An axis that more than this share of the rows use is multiplied as a dense one.
_DENSE_SHARE = 0.2


@dataclass(frozen=True)
class Index:
    """The training rows; and their points times -2, split into common and rare axes.

    Attributes
    ----------
    places : ndarray
        For each axis its row of `common`, or -1 if it is rare.
    rare : Rows
        Axes x training rows.
    """

    scaling: Scaling
    rows: Rows
    norms: Floats
    places: Ints
    common: Floats
    rare: Rows

    @classmethod
    def of(cls, training: Features, scaling: Scaling) -> Self:
        points, weights = scaling.embed(training.matrix), scaling.axis_weights
        n_uses = np.bincount(points.columns, minlength=points.width)
        is_common = n_uses > _DENSE_SHARE * len(training)
        places = np.where(is_common, np.cumsum(is_common) - 1, -1)
        common, norms = _common_part(points, places, weights)
        common *= -2 * weights[is_common]

        cells = np.flatnonzero(~is_common[points.columns])
        axes, owners = points.columns[cells], np.searchsorted(points.starts[1:], cells, "right")
        rare = sparse.csr_array(
            (-2 * weights[axes] * points.values[cells], (axes, owners)),
            shape=(points.width, len(training)),
        )
        matrix = training.matrix
        if len(points.values) < _DENSE_SHARE * np.prod(matrix.shape):
            matrix = sparse.csr_array(matrix)
        return cls(scaling, as_rows(matrix), norms, places, common.T, as_rows(rare))

    def stored_alike(self, matrix: Matrix) -> Rows:
        """Queries as dense or sparse as `rows`."""
        return as_rows(as_dense(matrix) if self.rows.is_dense else sparse.csr_array(matrix))

    @np.errstate(over="ignore", invalid="ignore")
    def lower_bounds(self, matrix: Matrix, is_exact: bool) -> Floats:
        """Queries x training rows. Unless `is_exact`, they are less what rounding might add."""
        slack = 0.0 if is_exact else 4 * (len(self.places) + 16) * np.finfo(np.float64).eps
        points = self.scaling.embed(matrix)
        common, norms = _common_part(points, self.places, self.scaling.axis_weights)
        bounds = common @ self.common
        our_terms, their_terms = (side - slack * (side + 1) for side in (norms, self.norms))
        _add_the_rest(points, self.rare, our_terms, their_terms, bounds)
        return bounds


def _common_part(points: Rows, places: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """The points on the common axes, and their squared lengths on all."""
    n_points = len(points.starts) - 1
    common, norms = np.zeros((n_points, places.max(initial=-1) + 1)), np.zeros(n_points)
    _spread(points, places, weights, common, norms)
    return common, norms


@compiled
def _spread(points: Rows, places: Ints, weights: Floats, common: Floats, norms: Floats) -> None:
    for point in range(len(norms)):
        norm = 0.0
        for cell in range(points.starts[point], points.starts[point + 1]):
            axis, value = points.columns[cell], points.values[cell]
            norm += weights[axis] * value * value
            if places[axis] >= 0:
                common[point, places[axis]] = value
        norms[point] = norm


@compiled
def _add_the_rest(
    points: Rows, rare: Rows, our_terms: Floats, their_terms: Floats, bounds: Floats
) -> None:
    """Add the products on the rare axes, and a term for each side."""
    for query in range(len(bounds)):
        sums, our_term = bounds[query], our_terms[query]
        for cell in range(points.starts[query], points.starts[query + 1]):
            axis, value = points.columns[cell], points.values[cell]
            for other in range(rare.starts[axis], rare.starts[axis + 1]):
                sums[rare.columns[other]] += value * rare.values[other]
        for row in range(len(sums)):
            sums[row] += their_terms[row] + our_term
