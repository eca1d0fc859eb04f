"""From features with a schema to bags of plain numbers, on a scale learned in training."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler, normalize

from .._util import NONE, Floats, Matrix, column_ranges, first_cell, one_of, stacked, stored_cells
from ..data import DataError, Features
from ..singlelabel import PlainEncoding, one_hot
from ._bags import Bags, scaled_columns

PREPROCESS = one_of("auto", "standard", "whiten", "min-max", "l2", "sqrt-l2") | NONE

_SPARSE_BELOW_DENSITY = 0.05
# Variances and distances are sums of squares, which must not overflow.
_LARGEST = 1e100


@dataclass(frozen=True)
class Preprocessing:
    """One-hot encodes nominal columns, imputes means, and rescales as `preprocess` asks."""

    encoding: PlainEncoding
    takes_roots: bool = False
    centre: Floats | None = None
    factors: Floats | None = None
    whitening: Floats | None = None
    normalizes: bool = False

    @classmethod
    def fitted(cls, features: Features, preprocess: str | None) -> "Preprocessing":
        check_magnitudes(features)
        features = without_empty_bags(features)
        # The values decide the storage, so that a sparse file and its dense copy give one model.
        keeps_sparse = preprocess != "whiten" and mostly_zero(features)
        encoding = replace(PlainEncoding.imputing(features), keeps_sparse=keeps_sparse)
        if preprocess == "auto":
            preprocess = "l2" if _are_like_counts(encoding.transform(features)) else "min-max"
        if preprocess in (None, "l2", "sqrt-l2"):
            return cls(encoding, takes_roots=preprocess == "sqrt-l2", normalizes=preprocess == "l2")
        if preprocess == "min-max":
            lows, highs = column_ranges(encoding.transform(features))
            factors = 1 / np.where(highs > lows, highs - lows, np.inf)
            # A shift changes no distance, and would make sparse instances dense.
            return cls(encoding, centre=None if keeps_sparse else lows, factors=factors)
        scaler = StandardScaler(with_mean=False).fit(encoding.transform(features))
        centre = None if keeps_sparse else scaler.mean_
        standard = cls(encoding, centre=centre, factors=1 / scaler.scale_)
        if preprocess == "standard":
            return standard
        instances = standard.bags(features).instances
        return replace(standard, whitening=inverse_root(instances.T @ instances / len(instances)))

    def bags(self, features: Features) -> Bags:
        check_magnitudes(features)
        features = without_empty_bags(features)
        assert features.offsets is not None
        instances = self.encoding.transform(features)
        if self.takes_roots and len(features):
            instances = normalize(_signed_roots(instances))
        if self.normalizes and len(features):
            instances = normalize(instances)
        if self.centre is not None:
            instances -= self.centre
        if self.factors is not None:
            instances = scaled_columns(instances, self.factors)
        if self.whitening is not None:
            instances = instances @ self.whitening
        return Bags(instances, features.offsets)


def check_magnitudes(features: Features) -> None:
    if cell := first_cell(features.matrix, lambda cells: (cells > _LARGEST) | (cells < -_LARGEST)):
        raise DataError(
            f"column {features.names[cell[1]]!r} holds {features.matrix[cell]:g}, but bags may "
            f"hold no number beyond ±{_LARGEST:g}; rescale it, or write NaN for a missing value"
        )


def without_empty_bags(features: Features) -> Features:
    """The same bags, each empty one given a single instance whose values are all missing."""
    assert features.offsets is not None
    empty = np.diff(features.offsets) == 0
    if not empty.any():
        return features
    n_instances, width = features.matrix.shape
    padded = stacked([features.matrix, np.full((1, width), np.nan)])
    rows = np.insert(np.arange(n_instances), features.offsets[:-1][empty], n_instances)
    offsets = features.offsets + np.concatenate([[0], np.cumsum(empty)])
    return Features(padded[rows], features.attributes, offsets)


def instance_rows(features: Features) -> Features:
    """The instances as rows, with one of missing values for each empty bag."""
    if not features.is_bags:
        return features
    return Features(without_empty_bags(features).matrix, features.attributes)


def mostly_zero(features: Features) -> bool:
    """Whether the encoded instances are better held in a sparse matrix."""
    encoded = one_hot(features)
    stored = encoded.nnz if sparse.issparse(encoded) else np.count_nonzero(encoded)
    return bool(stored < _SPARSE_BELOW_DENSITY * encoded.shape[0] * encoded.shape[1])


def _are_like_counts(instances: Matrix) -> bool:
    """Whether most cells are 0, and no column has over half the variance."""
    n_zeros = np.prod(instances.shape) - (instances != 0).sum()
    variances = StandardScaler(with_mean=False).fit(instances).var_
    return bool(2 * n_zeros > np.prod(instances.shape) and 2 * variances.max() <= variances.sum())


def inverse_root(matrix: Floats) -> Floats:
    """The symmetric M^(-1/2) of a positive semi-definite M, dropping its null directions."""
    values, vectors = np.linalg.eigh(matrix)
    kept = values > 1e-10 * values[-1]
    return (vectors[:, kept] / np.sqrt(values[kept])) @ vectors[:, kept].T


def _signed_roots(instances: Matrix) -> Matrix:
    cells = stored_cells(instances)
    np.copysign(np.sqrt(np.abs(cells)), cells, out=cells)
    return instances
