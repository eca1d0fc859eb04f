"""Fitted naive Bayes models, for many targets at once."""

from dataclasses import dataclass

import numpy as np

from ..._util import Floats, Ints, check_interrupt, require, require_indices, require_shape
from ...data import Features
from .._base import MISSING_CLASS, ClassModels
from ._nominal import value_probabilities
from ._numeric import fit_normals
from ._product import fill_distributions

_MOST_PARAMETERS = 1 << 20
# Rows are scored in blocks whose class scores fit the processor's first cache.
_SCORES_IN_BLOCK = 4096


@dataclass(frozen=True)
class Tables:
    """The parameters of each target's model.

    Attributes
    ----------
    priors : ndarray
        Targets x classes.
    probabilities : ndarray
        Targets x the values of all nominal columns x classes.
    precisions : ndarray
        Targets x numeric columns.
    means, deviations
        Targets x numeric columns x classes.
    """

    priors: Floats
    probabilities: Floats
    precisions: Floats
    means: Floats
    deviations: Floats

    def _check_state(self) -> None:
        n_targets, n_classes = self.priors.shape
        require_shape(self.probabilities, n_targets, self.probabilities.shape[1], n_classes)
        require_shape(self.precisions, n_targets, self.precisions.shape[1])
        require_shape(self.means, *self.precisions.shape, n_classes)
        require_shape(self.deviations, *self.means.shape)

    def distributions(self, features: Features) -> Floats:
        features.check_for_kernels()
        n_targets, n_classes = self.priors.shape
        require(self.probabilities.shape[1] == features.n_values.sum(), "columns")
        require(self.precisions.shape[1] == np.count_nonzero(features.n_values == 0), "columns")
        distributions = np.empty((len(features), n_targets, n_classes))
        step = 64 * min(max(_SCORES_IN_BLOCK // (64 * n_classes), 1), 4)
        for start in range(0, len(features), step):
            check_interrupt()
            rows = features.matrix[start : start + step]
            fill_distributions(
                rows.T.toarray(order="C") if features.is_sparse else rows.T.copy(),
                features.n_values,
                self.priors,
                self.probabilities,
                self.precisions,
                self.means,
                self.deviations,
                np.zeros((n_classes + 3, rows.shape[0])),
                distributions[start : start + step],
            )
        return distributions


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

    def _check_state(self) -> None:
        require_shape(self.weights, len(self.training))
        require_shape(self.targets, len(self.targets), len(self.training))
        require_indices(self.targets, self.n_classes, MISSING_CLASS)

    def distributions(self, features: Features) -> Floats:
        distributions = np.empty((len(features), len(self.targets), self.n_classes))
        for start in range(0, len(self.targets), self.group_size):
            group = slice(start, start + self.group_size)
            tables = _fit_tables(self.training, self.targets[group], self.n_classes, self.weights)
            distributions[:, group] = tables.distributions(features)
        return distributions


def fit_models(features: Features, targets: Ints, n_classes: int, weights: Floats) -> ClassModels:
    """A model for each row of `targets`."""
    per_target = n_classes * (1 + int(np.where(features.n_values, features.n_values, 2).sum()))
    budget = max(_MOST_PARAMETERS, features.matrix.size + targets.size)
    group_size = max(budget // per_target, 1)
    if len(targets) > group_size:
        return DeferredTables(features, targets, n_classes, weights, group_size)
    return _fit_tables(features, targets, n_classes, weights)


def _fit_tables(features: Features, targets: Ints, n_classes: int, weights: Floats) -> Tables:
    # Writable copies, so that the kernels are compiled for one type of array.
    targets, weights = np.array(targets, dtype=np.int32), np.array(weights)
    totals = np.array([np.bincount(row + 1, weights, n_classes + 1)[1:] for row in targets], float)
    return Tables(
        (totals + 1) / (totals.sum(axis=1, keepdims=True) + n_classes),
        value_probabilities(features, targets, weights, totals),
        *fit_normals(features, targets, weights, totals),
    )
