"""The two tests of how far the labels of a pair depend on one another."""

from abc import ABC, abstractmethod
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from ..._util import (
    CLASSIFIER,
    FLAG,
    JOBS,
    SEED,
    Estimator,
    Floats,
    Ints,
    JavaRandom,
    check_parameters,
    integer,
    number,
    one_of,
    parallel_map,
    parameter,
    seed_of,
    with_parameters,
)
from ...data import (
    DataError,
    MultiLabelInstances,
    Split,
    chi_squared,
    consecutive_folds,
    inner_folds,
)
from ...singlelabel import ClassModels, JoinedModels, fit_targets
from ..transformation import ChainLayout, declared_codes, is_reseeded, reseeded_on

DEPENDENCE = one_of("conditional", "chi-squared")

_DEFAULT_FOLDS = 10
_SCORE_OF_A_CONSTANT = 0.0001


class DependenceIdentifier(BaseEstimator, ABC):
    """Scores every pair of labels. A subclass has `critical_value`, and supplies `_scores`."""

    critical_value: float

    @abstractmethod
    def _scores(self, data: MultiLabelInstances) -> Floats:
        """Labels x labels: how far the row's label depends on the column's."""

    def calculate_dependence(self, data: MultiLabelInstances) -> pd.DataFrame:
        """Test every pair of labels.

        Parameters
        ----------
        data : MultiLabelInstances
            The rows, with their labels.

        Returns
        -------
        DataFrame
            A row for each pair, the most dependent first and equals in column order. It has the
            names `label` and `other`, their `score`, and `dependent`, which says whether the score
            reaches the critical value.
        """
        name = type(self).__name__
        check_parameters(self)
        if not isinstance(data, MultiLabelInstances):
            raise TypeError(f"{name} takes MultiLabelInstances; for arrays use its from_arrays")
        if data.task != "classification":
            raise DataError(f"{name} needs labels, not regression targets")
        scores = self._scores(data)
        pairs = np.array(np.triu_indices(data.n_labels, 1))
        labels, others = np.where(scores[*pairs] >= scores.T[*pairs], pairs, pairs[::-1])
        names, score = np.array(data.label_names), scores[labels, others]
        table = pd.DataFrame({"label": names[labels], "other": names[others], "score": score})
        table["dependent"] = score >= self.critical_value
        return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


@with_parameters
class UnconditionalChiSquareIdentifier(DependenceIdentifier):
    """Tests whether two labels occur together more or less often than chance would have it.

    The score is the χ² statistic of their 2 x 2 table, over the rows that know both. Features and
    weights play no part. As in Mulan, a pair with a constant label scores 0.0001. From
    Tenenboim-Chekina, Rokach and Shapira, "Identification of Label Dependencies for Multi-label
    Classification" (2010).

    Parameters
    ----------
    critical_value : float, default=6.635
        The least score of a dependent pair. The default is the 1% point.

    Examples
    --------
    >>> import pymulan as pm
    >>> Y = [[1, 1, 1], [1, 1, 0], [0, 0, 1], [0, 0, 0]] * 5
    >>> data = pm.MultiLabelInstances.from_arrays(np.eye(20), Y)
    >>> UnconditionalChiSquareIdentifier().calculate_dependence(data).score.tolist()
    [20.0, 0.0, 0.0]
    """

    critical_value: float = parameter(number(), default=6.635)

    def _scores(self, data: MultiLabelInstances) -> Floats:
        varies = (data.Y == 1).any(axis=0) & (data.Y == 0).any(axis=0)
        return np.where(np.outer(varies, varies), chi_squared(data.Y), _SCORE_OF_A_CONSTANT)


@with_parameters
class ConditionalDependenceIdentifier(DependenceIdentifier):
    """Tests whether one label helps to predict another beyond what the features do.

    A label's accuracy is cross-validated with and without the other among the features, and the
    score is the paired t statistic of the gain. A loss scores -1, and a gain that never varies 0.
    A pair is listed in its better direction, with `other` helping `label`. From the same paper as
    `UnconditionalChiSquareIdentifier`.

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    critical_value : float, default=3.25
        The least score of a dependent pair. The default is the 1% point for ten folds.
    folds : int or None, default=None
        The number of folds; None means 10, or one for each row if they are fewer.
    random_state : int or None, default=0
        The seed of the folds.
    n_jobs : int or None, default=None
        The number of helping labels tried at once.
    corrected : bool, default=True
        False ignores the base learner's own seed, as Mulan does.

    Examples
    --------
    >>> import pymulan as pm
    >>> test = ConditionalDependenceIdentifier(pm.NaiveBayes(), folds=5)
    >>> test.calculate_dependence(pm.load("outings")).columns.tolist()
    ['label', 'other', 'score', 'dependent']
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    critical_value: float = parameter(number(), default=3.25, kw_only=True)
    folds: int | None = parameter(integer(2), default=None, kw_only=True)
    random_state: int | None = parameter(SEED, default=0, kw_only=True)
    n_jobs: int | None = parameter(JOBS, default=None, kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _scores(self, data: MultiLabelInstances) -> Floats:
        if data.is_bags:
            raise DataError(f"{type(self).__name__} takes one row per example, but these are bags")
        if len(data) == 1 or data.n_labels == 1:
            return np.zeros((data.n_labels, data.n_labels))
        random, folds = JavaRandom(seed_of(self)), fold_count(self.folds, len(data))
        drawn = [
            (train[random.permutation(len(train))], test)
            for train, test in consecutive_folds(random.permutation(len(data)), folds)
        ]
        splits = inner_folds(data, folds, seed_of(self), of_rows=drawn)
        helpers = [[], *([label] for label in range(data.n_labels))]
        accuracies = partial(self._accuracies, data.with_shares_as_rows(), splits)
        by_fold = np.stack(list(parallel_map(accuracies, helpers, self.n_jobs)), axis=1)
        # Equal scores are common and their last bits order them, so keep this arithmetic as it is.
        means = by_fold.mean(axis=0)
        deviations = by_fold - means
        gain = means[1:] - means[0]
        squares = ((deviations[:, 1:] - deviations[:, :1]) ** 2).sum(axis=0)
        n_folds = len(splits)
        t = gain * np.sqrt(n_folds * (n_folds - 1) / np.where(squares > 0, squares, np.inf))
        return np.where(gain < 0, -1, t).T

    def _accuracies(
        self, data: MultiLabelInstances, splits: list[Split], shown: list[int]
    ) -> Floats:
        """Folds x labels: each label's percentage right, when those `shown` are features too."""
        layout = ChainLayout.of(data, self.estimator)
        inputs = layout.inputs(data.features, data.Y, shown)
        codes = declared_codes(data.Y, layout.is_reversed)

        def fit(rows: Ints) -> ClassModels:
            if not is_reseeded(self.estimator):
                weights = data.weights[rows]
                return fit_targets(self.estimator, inputs.take(rows), codes[rows], 2, weights)
            # Its draws depend on where each label stands in the table.
            train, labels = data.take(rows), range(data.n_labels)
            estimator = reseeded_on(self.estimator, train, self.corrected)
            return JoinedModels([layout.fit_link(estimator, train, j, shown) for j in labels])

        def accuracies(train: Ints, test: Ints) -> Floats:
            is_right = fit(train).distributions(inputs.take(test)).argmax(axis=-1) == codes[test]
            counted = data.known[test] * data.weights[test, None]
            totals = counted.sum(axis=0)
            return 100 * (is_right * counted).sum(axis=0) / np.where(totals, totals, 1)

        return np.array([accuracies(*split) for split in splits])


def fold_count(folds: int | None, n_rows: int) -> int:
    return folds or min(_DEFAULT_FOLDS, n_rows)


def excess_dependence(
    data: MultiLabelInstances,
    dependence: str,
    critical_value: float | None,
    estimator: Estimator | None,
    folds: int | None,
    n_jobs: int | None,
    corrected: bool = True,
) -> Floats:
    """Labels x labels: off the diagonal, each pair's score less the critical value."""
    test: DependenceIdentifier = (
        UnconditionalChiSquareIdentifier()
        if dependence == "chi-squared"
        else ConditionalDependenceIdentifier(
            estimator, folds=folds, n_jobs=n_jobs, corrected=corrected
        )
    )
    scores = test._scores(data)
    least = test.critical_value if critical_value is None else critical_value
    return np.maximum(scores, scores.T) - least
