"""How far the dependence within each pair of labels exceeds what chance would give."""

import numpy as np

from ..._util import NONE, Estimator, Floats, JavaRandom, integer, number, one_of, parallel_map
from ...data import Features, MultiLabelInstances, Split, chi_squared, consecutive_folds
from ...singlelabel import fit_targets
from ..transformation import ChainLayout

DEPENDENCE_CONSTRAINTS = {
    "dependence": one_of("conditional", "chi-squared"),
    "critical_value": number() | NONE,
    "folds": integer(2) | NONE,
}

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
    by_fold = np.array(
        list(parallel_map(lambda s: _accuracies(data, estimator, s), splits, n_jobs))
    )
    # Equal scores are common and their last bits order them, so do not rearrange this arithmetic.
    means = by_fold.mean(axis=0)
    deviations = by_fold - means
    gain = means[1:] - means[0]
    squares = ((deviations[:, 1:] - deviations[:, :1]) ** 2).sum(axis=0)
    t = gain * np.sqrt(folds * (folds - 1) / np.where(squares > 0, squares, np.inf))
    t[gain < 0] = -1
    return np.maximum(t, t.T)


def _accuracies(data: MultiLabelInstances, estimator: Estimator | None, split: Split) -> Floats:
    """On one fold, each label's percentage right: unaided, then knowing each label in turn."""
    train, test = data.take(split[0]), data.take(split[1])
    counted = test.known * test.weights[:, None]
    totals = np.where(counted.any(axis=0), counted.sum(axis=0), 1)

    def accuracies(train_inputs: Features, test_inputs: Features) -> Floats:
        models = fit_targets(estimator, train_inputs, train.Y, 2, train.weights)
        is_right = models.distributions(test_inputs).argmax(axis=-1) == test.Y
        return 100 * (is_right * counted).sum(axis=0) / totals

    layout = ChainLayout.of(data)
    helped = [
        accuracies(*(layout.inputs(part.features, part.Y, [label]) for part in (train, test)))
        for label in range(data.n_labels)
    ]
    return np.array([accuracies(train.features, test.features), *helped])
