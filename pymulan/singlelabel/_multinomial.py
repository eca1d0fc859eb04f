"""Naive Bayes for counts of words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import Tags

from .._util import (
    ANYTHING,
    Floats,
    Ints,
    Matrix,
    check_interrupt,
    first_cell,
    parameter,
    require_shape,
    with_parameters,
)
from ..data import DataError, Features
from ._base import MISSING_CLASS, ClassColumn
from ._encoding import one_hot
from ._rounding import logarithms, shares_from_logs
from ._weka_learner import WekaClassLearner
from ._zero_r import priors

_CELLS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class WordCounts:
    """How often each word came with each class.

    Attributes
    ----------
    counts : sparse array
        Words x the classes of all targets.
    priors : ndarray
        Targets x classes.
    """

    counts: Matrix
    priors: Floats

    def _check_state(self) -> None:
        require_shape(self.counts, self.counts.shape[0], self.priors.size)

    def distributions(self, features: Features) -> Floats:
        scores = self._log_likelihoods(_words(features)).reshape(len(features), *self.priors.shape)
        return shares_from_logs(scores, self.priors)

    def _log_likelihoods(self, words: Matrix) -> Floats:
        """Only the words at hand are looked up, for a few classes at a time."""
        used = np.unique(words.indices)
        words, counts = words[:, used], self.counts[used]
        log_totals = logarithms(self.counts.sum(axis=0) + max(self.counts.shape[0], 1))
        scores = np.empty((words.shape[0], self.priors.size))
        step = max(1, _CELLS_AT_ONCE // max(len(used), 1))
        for start in range(0, self.priors.size, step):
            check_interrupt()
            block = slice(start, start + step)
            logs = counts[:, block]
            logs.data = logarithms(logs.data + 1)
            scores[:, block] = words @ (logs.toarray() - log_totals[block])
        return scores


@with_parameters
class NaiveBayesMultinomial(WekaClassLearner):
    """Naive Bayes for text, whose features count words, with the probabilities of Weka's.

    Priors and words use Laplace's correction. Counts may be fractions, but not negative. Of equally
    probable classes the first is predicted. From McCallum and Nigam, "A Comparison of Event Models
    for Naive Bayes Text Classification" (1998).

    It also takes what Weka's refuses. A missing count is 0. A nominal column of two values is one
    word, which the second value counts once; a longer one has a word for each value.

    Parameters
    ----------
    categorical_features : array-like of int, str or bool, or None, default=None
        The nominal columns of a plain array or frame, as positions, names or a mask.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes: sorted, or as a categorical `y` declares them.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> model = pm.NaiveBayesMultinomial().fit([[3, 0], [0, 3]], ["sport", "weather"])
    >>> model.predict_proba([[2, 1]]).round(2).tolist()
    [[0.8, 0.2]]
    """

    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.bayes.NaiveBayesMultinomial"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True
        return tags

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> WordCounts:
        self._check_training(features, n_classes, weights)
        if negative := first_cell(features.matrix, lambda cells: cells < 0):
            raise DataError(
                "Negative values in data passed to NaiveBayesMultinomial, which takes counts: "
                f"column {features.names[negative[1]]!r} holds {features.matrix[negative]:g}"
            )
        owners, rows = np.nonzero(targets != MISSING_CLASS)
        by_class = sparse.csr_array(
            (weights[rows], (owners * n_classes + targets[owners, rows], rows)),
            shape=(len(targets) * n_classes, len(features)),
        )
        return WordCounts(
            sparse.csr_array((by_class @ _words(features)).T),
            np.array([priors(target, n_classes, weights) for target in targets]),
        )


def _words(features: Features) -> Matrix:
    """Rows x words, sparse."""
    words = sparse.csr_array(one_hot(features), copy=True)
    words.data[np.isnan(words.data)] = 0
    return words
