"""The one way in which multi-label learners fit their base learner, whoever wrote it."""

import math

import numpy as np
from scipy import sparse

from .._util import (
    Bools,
    Estimator,
    Floats,
    Ints,
    Matrix,
    as_dense,
    check_sparse,
    count_workers,
    parallel_map,
    stored_cells,
)
from ..data import Features
from ._base import (
    LAST_COLUMN,
    MISSING_CLASS,
    ClassColumn,
    ClassModels,
    JoinedModels,
    SchemaClassifier,
    SchemaRegressor,
    Traits,
    ValueModels,
)
from ._least_squares import fit_least_squares
from ._scikit import ScikitClassifiers, fit_scikit_classifiers, fit_scikit_regressors

_SPARSE_CELLS_AT_ONCE = 1 << 22


def base_or_default(estimator: Estimator | None) -> Estimator:
    """The base learner given, or Mulan's default, J48."""
    if estimator is not None:
        return estimator
    from ._j48 import J48

    return J48()


def traits_of(estimator: Estimator | None) -> Traits:
    estimator = base_or_default(estimator)
    return estimator.traits if isinstance(estimator, SchemaClassifier) else Traits()


def fit_targets(
    estimator: Estimator | None,
    features: Features,
    targets: Matrix,
    n_classes: int = 2,
    weights: Floats | None = None,
    n_jobs: int | None = None,
    *,
    column: ClassColumn = LAST_COLUMN,
) -> ClassModels:
    """Fit a single-label classifier to each of many targets on the same features.

    This is how a multi-label learner fits its base learner. Targets that are fitted in one call, or
    on one `Features` object, share such work as sorting the columns.

    Parameters
    ----------
    estimator : estimator or None
        A classifier of pymulan's or scikit-learn's, which is left unchanged; None means `J48()`.
    features : Features
        The training rows, such as `data.features`.
    targets : ndarray or sparse matrix of int of shape (n_rows, n_targets)
        Classes from 0 to `n_classes` - 1, or -1 for a missing one. Sparse targets are made dense a
        block at a time.
    n_classes : int, default=2
        The number of classes of each target, with or without rows.
    weights : array-like of shape (n_rows,) or None, default=None
        The weight of each row; None means 1.
    n_jobs : int or None, default=None
        The number of threads that share the targets.
    column : ClassColumn, default=the last, with classes named by their numbers
        How the targets stand in Weka's table, from whose text some learners take their seeds.

    Returns
    -------
    fitted models
        Their method `distributions(features)` gives the probabilities, as an array of shape
        (n_rows, n_targets, n_classes).

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> models = pm.fit_targets(pm.NaiveBayes(), data.features, data.Y, 2, data.weights)
    >>> models.distributions(data.features).shape
    (360, 5, 2)
    """
    estimator = base_or_default(estimator)
    weights = np.ones(len(features)) if weights is None else np.array(weights, dtype=np.float64)
    if targets.ndim != 2 or (targets.shape[0],) != weights.shape or len(weights) != len(features):
        raise ValueError(f"{len(features)} rows need a weight and a row of targets each")
    check_sparse(targets)
    cells = stored_cells(targets)
    if not np.isin(cells, np.arange(MISSING_CLASS, n_classes)).all():
        raise ValueError(f"a class must be 0 to {n_classes - 1}, or -1 if it is missing")
    features.check_no_text()
    n_parts = count_workers(n_jobs)
    if sparse.issparse(targets):
        targets = sparse.csc_array(targets)
        n_parts = max(n_parts, 1 + math.prod(targets.shape) // _SPARSE_CELLS_AT_ONCE)

    def fit(columns: Ints) -> ClassModels:
        part = np.array(as_dense(targets[:, columns]).T, dtype=np.int32, order="C")
        if isinstance(estimator, SchemaClassifier):
            return estimator._fit_targets(features, part, n_classes, weights, column)
        return fit_scikit_classifiers(estimator, features, part, n_classes, weights)

    parts = np.array_split(np.arange(targets.shape[1]), min(n_parts, targets.shape[1]))
    if len(parts) == 1:
        return fit(parts[0])
    return JoinedModels(list(parallel_map(fit, parts, n_jobs)))


def fit_values(
    estimator: Estimator | None,
    features: Features,
    targets: Floats,
    weights: Floats,
    *,
    column: ClassColumn = LAST_COLUMN,
) -> ValueModels:
    """Fit a regressor to each column of `targets` (rows x targets; NaN for a missing value).

    None means least squares.
    """
    by_target = np.array(targets.T, dtype=np.float64, order="C")
    if estimator is None:
        return fit_least_squares(features, by_target, weights)
    if isinstance(estimator, SchemaRegressor):
        return estimator._fit_values(features, by_target, weights, column)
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
