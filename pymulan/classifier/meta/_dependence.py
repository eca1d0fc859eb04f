"""How far the dependence within each pair of labels exceeds what chance would give."""

from functools import partial

import numpy as np

from ..._util import Estimator, Floats, Ints, JavaRandom, one_of, parallel_map
from ...data import MultiLabelInstances, Split, chi_squared, consecutive_folds, out_of_fold
from ...singlelabel import fit_targets
from ..transformation import ChainLayout

DEPENDENCE = one_of("conditional", "chi-squared")

# Both are 1% points: of t with 9 degrees of freedom, and of χ² with one.
_CRITICAL_VALUES = {"conditional": 3.25, "chi-squared": 6.635}
_DEFAULT_FOLDS = 10
_SEED = 0


def fold_count(folds: int | None, n_rows: int) -> int:
    return folds or min(_DEFAULT_FOLDS, n_rows)


def excess_dependence(
    data: MultiLabelInstances,
    dependence: str,
    critical_value: float | None,
    estimator: Estimator | None,
    folds: int | None,
    n_jobs: int | None,
) -> Floats:
    """Labels x labels: off the diagonal, each pair's statistic less the critical value."""
    if dependence == "chi-squared":
        statistics = chi_squared(data.Y)
    else:
        statistics = conditional_dependence(data, estimator, fold_count(folds, len(data)), n_jobs)
    return statistics - (_CRITICAL_VALUES[dependence] if critical_value is None else critical_value)


def conditional_dependence(
    data: MultiLabelInstances, estimator: Estimator | None, folds: int, n_jobs: int | None = None
) -> Floats:
    """Labels x labels: the paired t statistic of the accuracy that one label gains from the other.

    Accuracy is cross-validated with and without the other label among the features. A loss scores
    -1, a gain that never varies 0, and a pair takes the greater of its two directions.
    """
    if len(data) == 1 or data.n_labels == 1:
        return np.zeros((data.n_labels, data.n_labels))
    random = JavaRandom(_SEED)
    splits = [
        (train[random.permutation(len(train))], test)
        for train, test in consecutive_folds(random.permutation(len(data)), folds)
    ]
    helpers = [[], *([label] for label in range(data.n_labels))]
    by_helper = parallel_map(partial(_accuracies, data, estimator, splits), helpers, n_jobs)
    by_fold = np.stack(list(by_helper), axis=1)
    # Equal scores are common and their last bits order them, so do not rearrange this arithmetic.
    means = by_fold.mean(axis=0)
    deviations = by_fold - means
    gain = means[1:] - means[0]
    squares = ((deviations[:, 1:] - deviations[:, :1]) ** 2).sum(axis=0)
    t = gain * np.sqrt(folds * (folds - 1) / np.where(squares > 0, squares, np.inf))
    t[gain < 0] = -1
    return np.maximum(t, t.T)


def _accuracies(
    data: MultiLabelInstances, estimator: Estimator | None, splits: list[Split], shown: list[int]
) -> Floats:
    """Folds x labels: each label's percentage right, when the labels `shown` are features too."""
    inputs = ChainLayout.of(data).inputs(data.features, data.Y, shown)

    def classes(train: Ints, test: Ints) -> Ints:
        models = fit_targets(estimator, inputs.take(train), data.Y[train], 2, data.weights[train])
        return models.distributions(inputs.take(test)).argmax(axis=-1)

    counted = data.known * data.weights[:, None]
    right = (out_of_fold(splits, classes) == data.Y) * counted
    totals = np.array([counted[test].sum(axis=0) for _, test in splits])
    hits = np.array([right[test].sum(axis=0) for _, test in splits])
    return 100 * hits / np.where(totals, totals, 1)
