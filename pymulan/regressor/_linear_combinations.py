"""Regression on random mixtures of the targets."""

import numpy as np
from scipy import sparse

from .._util import (
    FLAG,
    REGRESSOR,
    SEED,
    Estimator,
    Floats,
    JavaRandom,
    column_ranges,
    integer,
    parameter,
    with_parameters,
)
from ..classifier import MultiLabelOutput, in_blocks, widens_ranges
from ..data import DataError, Features, MultiLabelInstances
from ._base import MultiTargetRegressor
from ._stages import fit_reseeded

_COMBINATIONS_PER_TARGET = 10


@with_parameters
class RandomLinearCombinations(MultiTargetRegressor):
    """Predicts random mixtures of a few targets each, and solves for the targets by least squares.

    Every target takes part equally often, with coefficients uniform in [0, 1). A row is left out
    of the mixtures whose targets it lacks. From Tsoumakas, Spyromitros-Xioufis, Vrekou and
    Vlahavas, "Multi-target regression via random linear target combinations" (2014).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base regressor; None means least squares.
    n_estimators : int or None, default=None
        The number of mixtures, at least one per target; None means ten per target.
    k : int, default=2
        The number of targets in a mixture.
    normalize : bool, default=True
        Scale the targets to [0, 1] first, so that none drowns the others.
    random_state : int or None, default=1
        The seed for the mixtures.
    corrected : bool, default=True
        Let the base regressor's seed count. False also leaves a row that lacks any target out of
        every mixture, as Mulan does.

    Attributes
    ----------
    coefficients_ : ndarray of shape (n_targets, n_mixtures)
        Each target's coefficient in each mixture.
    target_means_ : ndarray of shape (n_targets,)
        The targets' training means, with which relative errors compare.
    label_names_ : list of str
        The targets' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> model = RandomLinearCombinations().fit([[0], [1], [2]], [[1, 0], [3, -1], [5, -2]])
    >>> model.predict([[3]]).round(6).tolist()
    [[7.0, -3.0]]
    """

    estimator: Estimator | None = parameter(REGRESSOR, default=None)
    n_estimators: int | None = parameter(integer(1), default=None)
    k: int = parameter(integer(1), default=2)
    normalize: bool = parameter(FLAG, default=True)
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        coefficients = self._draw_coefficients(data.n_labels)
        lows, highs = column_ranges(data.Y)
        self.offsets_ = lows * self.normalize
        self.scales_ = np.where((highs > lows) & self.normalize, highs - lows, 1.0)
        scaled = (data.Y - self.offsets_) / self.scales_
        # A sparse product adds the targets in order, as Mulan does, and skips those left out.
        mixtures = (sparse.csr_array(coefficients.T) @ scaled.T).T
        if not self.corrected:
            mixtures[~data.is_complete] = np.nan
        is_learnable = data.weights @ ~np.isnan(mixtures) > 0
        if not is_learnable.all():
            mixed = np.flatnonzero(coefficients[:, is_learnable.argmin()])
            names = " and ".join(repr(data.labels[target].name) for target in mixed)
            raise DataError(f"no training row has all of the targets {names}; use a smaller k")

        def table(mixture: Floats) -> Features:
            """Mulan writes the mixture over the first target."""
            return data.features.extended(np.hstack([mixture, scaled[:, 1:]]), data.labels)

        self.models_ = fit_reseeded(self, data.features, mixtures, data.weights, table)
        self.coefficients_ = coefficients

    def _predict(self, features: Features) -> MultiLabelOutput:
        if widens_ranges(self):
            return self._predict_block(features)
        return in_blocks(self._predict_block, features, self.coefficients_.shape[1])

    def _predict_block(self, features: Features) -> MultiLabelOutput:
        scaled = self.models_.values(features) @ np.linalg.pinv(self.coefficients_)
        return MultiLabelOutput(values=scaled * self.scales_ + self.offsets_)

    def _draw_coefficients(self, n_targets: int) -> Floats:
        """Targets x mixtures. Each mixture draws its targets among the least used."""
        n_mixtures = self.n_estimators or _COMBINATIONS_PER_TARGET * n_targets
        if self.k > n_targets or n_mixtures < n_targets:
            raise ValueError(
                f"RandomLinearCombinations: {n_targets} targets need k <= {n_targets} and "
                f"n_estimators >= {n_targets}, not k={self.k} and n_estimators={n_mixtures}"
            )
        random = JavaRandom(self._seed)
        coefficients, uses = np.zeros((n_targets, n_mixtures)), np.zeros(n_targets)
        for mixture in coefficients.T:
            chosen: list[int] = []
            while len(chosen) < self.k:
                target = random.below(n_targets)
                if uses[target] == uses.min() and target not in chosen:
                    chosen.append(target)
                    uses[target] += 1
            mixture[chosen] = random.reals(self.k)
        return coefficients
