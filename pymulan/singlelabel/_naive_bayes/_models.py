"""Fitted naive Bayes models, for many targets at once."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ..._util import (
    WORD,
    Floats,
    Ints,
    check_interrupt,
    read_only,
    require,
    require_indices,
    require_offsets,
    require_shape,
)
from ...data import Features
from .._base import MISSING_CLASS, ClassModels
from ._densities import Densities, fit_densities
from ._intervals import Intervals, fit_intervals
from ._logarithms import distributions_by_logarithms
from ._nominal import slots_of, value_probabilities
from ._nominal_product import nominal_distributions
from ._numeric import Normals, fit_normals
from ._product import fill_distributions, scratch_for

Estimate: TypeAlias = Literal["normals", "densities", "intervals", "logarithms"]
"""How numeric columns are modelled; or that there are none, and logarithms may be added."""

_MOST_PARAMETERS = 1 << 20
_SCORES_IN_FIRST_CACHE, _SCORES_IN_SECOND_CACHE = 1 << 12, 1 << 17
_CELLS_IN_BLOCK = 1 << 23
_MOST_ROWS = 640


@dataclass(frozen=True)
class _NominalTables:
    """What every model has; a subclass adds the fields of its model of numeric columns.

    Attributes
    ----------
    priors : ndarray
        Targets x classes.
    probabilities : ndarray
        Targets x the values of all nominal columns x classes.
    """

    priors: Floats
    probabilities: Floats

    def _check_state(self) -> None:
        n_targets, n_classes = self.priors.shape
        require_shape(self.probabilities, n_targets, self.probabilities.shape[1], n_classes)

    def _check_columns(self, features: Features, n_numeric: int) -> None:
        features.check_for_kernels()
        require(self.probabilities.shape[1] == features.n_values.sum(), "columns")
        require(n_numeric == np.count_nonzero(features.n_values == 0), "columns")

    def _distributions(
        self,
        features: Features,
        n_numeric: int,
        normals: Normals | None = None,
        densities: Densities | None = None,
        intervals: Intervals | None = None,
    ) -> Floats:
        self._check_columns(features, n_numeric)
        n_targets, n_classes = self.priors.shape
        if len(features.n_values) and not n_numeric:
            return nominal_distributions(slots_of(features), self.priors, self.probabilities)
        distributions = np.empty((len(features), n_targets, n_classes))
        step = _rows_in_block(features.n_values, n_classes)
        for start in range(0, len(features), step):
            check_interrupt()
            rows = features.matrix[start : start + step]
            fill_distributions(
                rows.T.toarray(order="C") if features.is_sparse else rows.T.copy(),
                features.n_values,
                read_only(self.priors),
                read_only(self.probabilities),
                normals,
                densities,
                intervals,
                scratch_for(rows.shape[0], n_classes),
                distributions[start : start + step],
            )
        return distributions


def _rows_in_block(n_values: Ints, n_classes: int) -> int:
    """Nominal columns are quickest on scores in the first cache, numeric ones on many rows."""
    is_mostly_nominal = np.count_nonzero(n_values) > 0.75 * len(n_values)
    n_scores = _SCORES_IN_FIRST_CACHE if is_mostly_nominal else _SCORES_IN_SECOND_CACHE
    n_rows = min(n_scores // n_classes, _CELLS_IN_BLOCK // max(len(n_values), 1), _MOST_ROWS)
    return max(n_rows // WORD, 1) * WORD


@dataclass(frozen=True)
class LogarithmTables(_NominalTables):
    """Each target's model of nominal columns, which predicts by adding logarithms."""

    def distributions(self, features: Features) -> Floats:
        self._check_columns(features, n_numeric=0)
        return distributions_by_logarithms(features, self.priors, self.probabilities)


@dataclass(frozen=True)
class Tables(_NominalTables):
    """Each target's model, with `Normals`."""

    precisions: Floats
    means: Floats
    deviations: Floats

    def _check_state(self) -> None:
        super()._check_state()
        require_shape(self.precisions, len(self.priors), self.precisions.shape[1])
        require_shape(self.means, *self.precisions.shape, self.priors.shape[1])
        require_shape(self.deviations, *self.means.shape)

    def distributions(self, features: Features) -> Floats:
        normals = Normals(*map(read_only, (self.precisions, self.means, self.deviations)))
        return self._distributions(features, self.precisions.shape[1], normals=normals)


@dataclass(frozen=True)
class DensityTables(_NominalTables):
    """Each target's model, with `Densities`."""

    precisions: Floats
    starts: Ints
    steps: Floats
    weights: Floats

    def _check_state(self) -> None:
        super()._check_state()
        require_shape(self.precisions, len(self.priors), self.precisions.shape[1])
        require_shape(self.starts, self.precisions.size * self.priors.shape[1] + 1)
        require_offsets(self.starts, len(self.steps))
        require_shape(self.weights, *self.steps.shape)

    def distributions(self, features: Features) -> Floats:
        arrays = self.precisions, self.starts, self.steps, self.weights
        densities = Densities(*map(read_only, arrays))
        return self._distributions(features, self.precisions.shape[1], densities=densities)


@dataclass(frozen=True)
class IntervalTables(_NominalTables):
    """Each target's model, with `Intervals`."""

    starts: Ints
    cuts: Floats
    by_interval: Floats

    def _check_state(self) -> None:
        super()._check_state()
        require_offsets(self.starts, len(self.cuts))
        require_shape(self.by_interval, len(self.cuts) + len(self.starts) - 1, self.priors.shape[1])

    def distributions(self, features: Features) -> Floats:
        intervals = Intervals(*map(read_only, (self.starts, self.cuts, self.by_interval)))
        n_numeric = (len(self.starts) - 1) // len(self.priors)
        return self._distributions(features, n_numeric, intervals=intervals)


@dataclass(frozen=True)
class DeferredTables:
    """Models larger than their training data, fitted a few at a time whenever they predict.

    Counting is cheap beside predicting a batch, and ensembles of such tables would fill memory.
    """

    training: Features
    targets: Ints
    n_classes: int
    weights: Floats
    group_size: int
    estimate: Estimate = "normals"

    def _check_state(self) -> None:
        require_shape(self.weights, len(self.training))
        require_shape(self.targets, len(self.targets), len(self.training))
        require_indices(self.targets, self.n_classes, MISSING_CLASS)

    def distributions(self, features: Features) -> Floats:
        distributions = np.empty((len(features), len(self.targets), self.n_classes))
        for start in range(0, len(self.targets), self.group_size):
            group = slice(start, start + self.group_size)
            tables = _fit_tables(
                self.training, self.targets[group], self.n_classes, self.weights, self.estimate
            )
            distributions[:, group] = tables.distributions(features)
        return distributions


def fit_models(
    features: Features, targets: Ints, n_classes: int, weights: Floats, estimate: Estimate
) -> ClassModels:
    """A model for each row of `targets`."""
    per_target = n_classes * (1 + int(np.where(features.n_values, features.n_values, 2).sum()))
    if estimate == "densities":
        per_target += 2 * features.matrix.size
    budget = max(_MOST_PARAMETERS, features.matrix.size + targets.size)
    group_size = max(budget // per_target, 1)
    if len(targets) > group_size:
        return DeferredTables(features, targets, n_classes, weights, group_size, estimate)
    return _fit_tables(features, targets, n_classes, weights, estimate)


def _fit_tables(
    features: Features, targets: Ints, n_classes: int, weights: Floats, estimate: Estimate
) -> ClassModels:
    # Writable copies, so that the kernels are compiled for one type of array.
    targets, weights = np.array(targets, np.int32, order="C"), np.array(weights)
    totals = np.array([np.bincount(row + 1, weights, n_classes + 1)[1:] for row in targets], float)
    priors = (totals + 1) / (totals.sum(axis=1, keepdims=True) + n_classes)
    probabilities = value_probabilities(features, targets, weights, totals)
    if estimate == "logarithms":
        return LogarithmTables(priors, probabilities)
    if estimate == "densities":
        densities = fit_densities(features, targets, n_classes, weights)
        return DensityTables(priors, probabilities, *densities)
    if estimate == "intervals":
        intervals = fit_intervals(features, targets, n_classes, weights)
        return IntervalTables(priors, probabilities, *intervals)
    return Tables(priors, probabilities, *fit_normals(features, targets, weights, totals))
