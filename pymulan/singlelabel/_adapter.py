"""The one way in which multi-label learners fit their base learner, whoever wrote it."""

import numpy as np

from .._util import Array, Bools, Estimator, Floats, count_workers, parallel_map
from ..data import Features
from ._least_squares import fit_least_squares
from ._models import ClassModels, JoinedModels, ValueModels
from ._scikit import ScikitClassifiers, fit_scikit_classifiers, fit_scikit_regressors


def base_or_default(estimator: Estimator | None) -> Estimator:
    """The base learner given, or Mulan's default, J48."""
    if estimator is not None:
        return estimator
    from ._j48 import J48

    return J48()


def fit_targets(
    estimator: Estimator | None,
    features: Features,
    targets: Array,
    n_classes: int,
    weights: Floats,
    n_jobs: int | None = None,
) -> ClassModels:
    """Fit a classifier to each column of `targets` (rows x targets; -1 for a missing class).

    The estimator is left unchanged; None means J48.
    """
    estimator = base_or_default(estimator)
    by_target = np.array(targets.T, dtype=np.int32, order="C")
    weights = np.array(weights, dtype=np.float64)

    def fit(part: Array) -> ClassModels:
        if hasattr(estimator, "_fit_targets"):
            return estimator._fit_targets(features, part, n_classes, weights)
        return fit_scikit_classifiers(estimator, features, part, n_classes, weights)

    n_parts = min(count_workers(n_jobs), len(by_target))
    if n_parts <= 1:
        return fit(by_target)
    return JoinedModels(list(parallel_map(fit, np.array_split(by_target, n_parts), n_jobs)))


def fit_values(
    estimator: Estimator | None, features: Features, targets: Floats, weights: Floats
) -> ValueModels:
    """Fit a regressor to each column of `targets` (rows x targets; NaN for a missing value).

    None means least squares.
    """
    by_target = np.array(targets.T, dtype=np.float64, order="C")
    if estimator is None:
        return fit_least_squares(features, by_target, weights)
    if hasattr(estimator, "_fit_values"):
        return estimator._fit_values(features, by_target, weights)
    return fit_scikit_regressors(estimator, features, by_target, weights)


def binary_decisions(distributions: Floats) -> Bools:
    """Mulan's decision from two-class distributions: positive unless class 0 is more probable."""
    return distributions[..., 1] >= distributions[..., 0]


def predict_binary(models: ClassModels, features: Features) -> tuple[Bools, Floats]:
    """Where two-class models choose class 1, and their distributions.

    A base learner that has a threshold of its own decides by it.
    """
    if isinstance(models, JoinedModels):
        chosen, parts = zip(*(predict_binary(part, features) for part in models.parts), strict=True)
        return np.hstack(chosen), np.concatenate(parts, axis=1)
    distributions = models.distributions(features)
    if isinstance(models, ScikitClassifiers) and models.decides:
        return models.decisions(features), distributions
    return binary_decisions(distributions), distributions
