"""A tuned threshold for each label."""

from collections.abc import Callable

import numpy as np

from ..._util import FLAG, LEARNER, Array, Bools, Floats, Ints, parameter, with_parameters
from ...data import MISSING_LABEL, Features, MultiLabelInstances
from ...measures import MEASURE, Objective, count_outcomes, find_objective, mean
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._base import FOLDS, ThresholdingLearner, candidate_thresholds

_MOST_SWEEPS = 100
_SETTLED = 0.001
_NEAR_TIE = 1e-9


@with_parameters
class SCut(ThresholdingLearner):
    """Predicts each label when its confidence reaches that label's own threshold.

    Starting from 0.5, each label in turn gets the best of the midpoints between its sorted
    confidences, the lowest on a tie. Sweeps repeat until the measure settles, at most 100 times
    (Mulan's can go on for ever), and the folds' thresholds are averaged. From Yang, "A study of
    thresholding strategies for text categorization" (2001).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The source of confidences; None means `BinaryRelevance(J48())`.
    measure : str, default="Hamming Loss"
        The name of a measure of decisions.
    folds : int or None, default=3
        The number of inner folds; None tunes on the training rows.
    corrected : bool, default=True
        Shuffle the inner folds, and tune on the known cells of rows that have weight. Also try a
        threshold that no row reaches: in Mulan, a label whose confidence is 0 in every row is
        predicted for all of them.

    Attributes
    ----------
    thresholds_ : ndarray of shape (n_labels,)
        Each label's tuned threshold.
    learner_ : MultiLabelLearner
        The fitted member.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.SCut(pm.BinaryRelevance(pm.NaiveBayes())).build(pm.load("outings")).thresholds_.shape
    (5,)
    """

    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)
    measure: str = parameter(MEASURE, default="Hamming Loss")
    folds: int | None = parameter(FOLDS, default=3)
    corrected: bool = parameter(FLAG, default=True)

    def _tune(self, data: MultiLabelInstances) -> None:
        objective = find_objective(self.measure)
        scores, folds = self._held_out(data, self.folds)
        by_fold = [_sweep(objective, data.Y[rows], scores[rows], self.corrected) for rows in folds]
        self.thresholds_ = np.mean(by_fold, axis=0)

    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        return np.asarray(output.confidences) >= self.thresholds_


def _sweep(objective: Objective, truth: Ints, confidences: Floats, allows_none: bool) -> Floats:
    """Tune the labels in turn, until each one's sum of the measure over its candidates settles."""
    candidates = candidate_thresholds(confidences, allows_none)
    thresholds = np.full(truth.shape[1], 0.5)
    by_row = objective.average == "example"
    counts = count_outcomes(truth, confidences >= thresholds, axis=int(by_row))
    sums = np.zeros((_MOST_SWEEPS, len(thresholds)))
    for sweep in range(_MOST_SWEEPS):
        for label in np.flatnonzero((truth != MISSING_LABEL).any(axis=0)).tolist():
            column, scores, tried = truth[:, label], confidences[:, label], candidates[:, label]
            if by_row:
                counts -= _row_outcomes(column, scores >= thresholds[label])
                values = _row_means(objective, counts, column, scores, tried)
            else:
                counts[:, label] = 0
                values = _label_means(objective, counts, column, scores, tried, label)
            thresholds[label] = tried[np.abs(objective.measure.ideal - values).argmin()]
            sums[sweep, label] = values.sum()
            if by_row:
                counts += _row_outcomes(column, scores >= thresholds[label])
            else:
                counts[:, label] = count_outcomes(column, scores >= thresholds[label], axis=0)
        change = np.abs(sums[sweep] - sums[sweep - 1])
        if sweep > 0 and ((change < _SETTLED * sums[0]) | (change == 0)).all():
            break
    return thresholds


def _row_outcomes(column: Ints, decisions: Bools) -> Array:
    return count_outcomes(column[:, None], decisions[:, None], axis=1)


def _row_means(
    objective: Objective, others: Array, column: Ints, scores: Floats, tried: Floats
) -> Floats:
    """An example-based measure at each threshold, given each row's counts for the other labels."""
    always = np.ones(len(column), dtype=bool)
    if_on = objective.formula(*(others + _row_outcomes(column, always)))
    if_off = objective.formula(*(others + _row_outcomes(column, ~always)))
    values = (if_on.sum() + _sums_below(if_off - if_on, scores, tried)) / len(scores)
    return _with_best_exact(
        objective, values, tried, lambda t: np.where(scores >= t, if_on, if_off)
    )


def _label_means(
    objective: Objective, others: Array, column: Ints, scores: Floats, tried: Floats, label: int
) -> Floats:
    """A micro or macro measure at each threshold, given the other labels' counts."""
    present, absent = column == 1, column == 0
    fn, tn = _sums_below(present, scores, tried), _sums_below(absent, scores, tried)
    own = np.array([present.sum() - fn, absent.sum() - tn, fn, tn])
    if objective.average == "micro":
        return objective.formula(*(own + others.sum(axis=1, keepdims=True)))
    by_threshold = objective.formula(*own)
    rest = objective.formula(*np.delete(others, label, axis=1))
    values = (by_threshold + rest.sum()) / others.shape[1]
    return _with_best_exact(objective, values, by_threshold, lambda v: np.insert(rest, label, v))


def _with_best_exact(
    objective: Objective, means: Floats, keys: Floats, terms_of: Callable[[float], Floats]
) -> Floats:
    """In Mulan the rounding of a sum settles ties, so the best means are added up its way."""
    distances = np.abs(objective.measure.ideal - means)
    contenders = distances <= distances.min() + _NEAR_TIE
    distinct, places = np.unique(keys[contenders], return_inverse=True)
    means[contenders] = np.array([mean(terms_of(key)) for key in distinct])[places]
    return means


def _sums_below(amounts: Array, scores: Floats, thresholds: Floats) -> Array:
    """For each threshold, the sum of the amounts of the rows that score less."""
    order = np.argsort(scores, kind="stable")
    running = np.concatenate([[0], np.cumsum(amounts[order])])
    return running[np.searchsorted(scores[order], thresholds)]
