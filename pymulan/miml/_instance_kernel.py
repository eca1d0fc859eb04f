"""The Gaussian kernel of two instances, with its widths fitted to the training data."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TypeAlias

import numpy as np
from scipy import sparse

from .._util import POSITIVE, Bools, Estimator, Floats, Ints, Matrix, one_of, side_by_side, unknown
from ..data import DataError, Features
from ._bags import Bags, scaled_columns
from ._draws import sample_instances
from ._preprocessing import Preprocessing

Columns: TypeAlias = Sequence[int | str] | None

GAMMA = POSITIVE | one_of("median")
NORMALIZATION = one_of("sum", "mean", "cosine")

_MEDIAN_SAMPLE = 1000


@dataclass(frozen=True)
class ColumnGroup:
    """Columns that share a preprocessing and a γ."""

    columns: Ints
    preprocessing: Preprocessing
    gamma: float


@dataclass(frozen=True)
class InstanceKernel:
    """Stretches instances so that their kernel is exp(-‖x - x'‖²), whatever its γs and power.

    Attributes
    ----------
    groups : list of ColumnGroup
        The ordinary columns, then the spatial ones if there are any.
    stretch : ndarray
        Each preprocessed column's factor.
    """

    groups: list[ColumnGroup]
    stretch: Floats

    @classmethod
    def fitted(
        cls,
        features: Features,
        gamma: float | str,
        preprocess: str | None,
        power: float = 1,
        spatial_features: Columns = None,
        spatial_gamma: float | str = "median",
    ) -> "InstanceKernel":
        is_spatial = _column_mask(features.names, spatial_features)
        settings = [(~is_spatial, gamma, preprocess), (is_spatial, spatial_gamma, None)]
        groups, stretches = [], []
        for mask, asked, scaling in settings:
            if mask.any():
                chosen = features if mask.all() else features.select(np.flatnonzero(mask))
                preprocessing = Preprocessing.fitted(chosen, scaling)
                instances = preprocessing.bags(chosen).instances
                value = gamma_value(asked, instances)
                groups.append(ColumnGroup(np.flatnonzero(mask), preprocessing, value))
                stretches.append(np.full(instances.shape[1], np.sqrt(value * power)))
        return cls(groups, np.concatenate(stretches))

    @classmethod
    def of_learner(cls, learner: Estimator, features: Features) -> "InstanceKernel":
        """Fitted with the learner's parameters of the same names."""
        names = ("gamma", "preprocess", "power", "spatial_features", "spatial_gamma")
        return cls.fitted(features, **{name: getattr(learner, name) for name in names})

    @property
    def gamma(self) -> float:
        return self.groups[0].gamma

    def bags(self, features: Features) -> Bags:
        if len(self.groups) == 1:
            parts = [self.groups[0].preprocessing.bags(features)]
        else:
            parts = [g.preprocessing.bags(features.select(g.columns)) for g in self.groups]
        instances = side_by_side([part.instances for part in parts])
        return Bags(scaled_columns(instances, self.stretch), parts[0].offsets)

    def codes(self) -> Bags:
        """The two instances that stand for a label in a chain: all 0, and all 1."""
        codes = np.outer([0.0, 1.0], self.stretch)
        is_sparse = any(group.preprocessing.encoding.keeps_sparse for group in self.groups)
        return Bags.singletons(sparse.csr_array(codes) if is_sparse else codes)


def gamma_value(gamma: float | str, instances: Matrix) -> float:
    """`gamma` itself, or for "median" 1 / the median squared distance of distinct instances."""
    if not isinstance(gamma, str):
        return float(gamma)
    sample = sample_instances(instances, _MEDIAN_SAMPLE, seed=0)
    blocks = list(sample.blocks(sample.centre()))
    distances = -np.block([[rows.closeness(columns) for columns in blocks] for rows in blocks])
    # Copies of an instance come out as rounding error, which the diagonal measures.
    rounding = max(1e-14 * distances.max(), 10 * np.abs(distances.diagonal()).max())
    distinct = distances[distances > rounding]
    return float(1 / np.median(distinct)) if distinct.size else 1.0


def _column_mask(names: Sequence[str], columns: Columns) -> Bools:
    mask = np.zeros(len(names), dtype=bool)
    for column in () if columns is None else columns:
        if isinstance(column, str) and column in names:
            mask[names.index(column)] = True
        elif isinstance(column, bool) or not isinstance(column, Integral):
            raise DataError(f"spatial_features: {unknown('column', str(column), names)}")
        elif -len(names) <= int(column) < len(names):
            mask[int(column)] = True
        else:
            raise DataError(f"spatial_features: there is no column {column} among {len(names)}")
    return mask
