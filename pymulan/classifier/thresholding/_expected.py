"""Cuts that need no tuning: each row gets the labels that are best if its confidences are true."""

import numpy as np

from ..._util import FLAG, LEARNER, Bools, Floats, Ints, compiled, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from ...measures import ROW_MEASURE, Objective, find_objective
from .._base import MultiLabelLearner
from .._offers import Part
from .._output import MultiLabelOutput
from ._base import ThresholdingLearner

_CHANCES_IN_BLOCK = 1 << 23


class _ExpectedCut(ThresholdingLearner):
    _needs: Part = "probabilities"

    def _tune(self, data: MultiLabelInstances) -> None:
        self.saw_empty_rows_ = data.has_empty_rows

    @property
    def _may_predict_none(self) -> bool:
        return self.corrected and self.saw_empty_rows_


@with_parameters
class ExampleBasedFMeasureOptimizer(_ExpectedCut):
    """Predicts the top m labels, for the m that maximises an estimate of the row's F measure.

    The estimate is twice their summed confidence, over m plus the sum of all confidences. On
    a tie the fewest are predicted, and of equal confidences the later label wins.

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The source of probabilities; None means `BinaryRelevance(J48())`.
    corrected : bool, default=True
        If some training row has no label, predict none where the chance of that beats the best
        estimate. Mulan always predicts a label.

    Attributes
    ----------
    learner_ : MultiLabelLearner
        The fitted member.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> learner = pm.ExampleBasedFMeasureOptimizer(pm.BinaryRelevance(pm.NaiveBayes())).build(data)
    >>> learner.predict(data).shape
    (360, 5)
    """

    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        descending = _descending(output)
        hits = np.cumsum(descending, axis=1)
        estimates = 2 * hits / (hits[:, -1:] + np.arange(1, hits.shape[1] + 1))
        # The estimates rise and then fall, so the number of rises is the place of the peak.
        rises = np.diff(np.maximum.accumulate(estimates, axis=1), axis=1) > 0
        sizes = 1 + rises.sum(axis=1)
        if self._may_predict_none:
            # Predicting nothing scores 1 if the row has no label, and otherwise 0.
            sizes[(1 - descending).prod(axis=1) >= estimates.max(axis=1)] = 0
        return np.asarray(output.ranking) <= sizes[:, None]


@with_parameters
class MLPTO(_ExpectedCut):
    """Predicts the top m labels, for the m with the best expected value of a measure.

    Labels are taken to be independent, with the confidences as their probabilities. On a tie the
    fewest are predicted, and of equal confidences the later label wins. The time for a row grows
    with the cube of the number of labels. From Quevedo, Luaces and Bahamonde, "Multilabel
    classifiers with a probabilistic thresholding strategy" (2012).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The source of probabilities; None means `BinaryRelevance(J48())`.
    measure : str, default="Hamming Loss"
        The name of an example-based measure of decisions.
    corrected : bool, default=True
        Let m be 0 if some training row has no label. Mulan always predicts a label, and with it all
        that are as confident: every label, where all confidences are 0.

    Attributes
    ----------
    learner_ : MultiLabelLearner
        The fitted member.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> learner = pm.MLPTO(pm.BinaryRelevance(pm.NaiveBayes()), "Example-Based Accuracy")
    >>> learner.build(data).predict(data).shape
    (360, 5)
    """

    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)
    measure: str = parameter(ROW_MEASURE, default="Hamming Loss")
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        objective, descending = find_objective(self.measure), _descending(output)
        n_rows, n_labels = descending.shape
        sizes = np.empty((n_rows, 1), dtype=np.int64)
        step = max(2 * _CHANCES_IN_BLOCK // n_labels**2, 1)
        for start in range(0, n_rows, step):
            block = slice(start, start + step)
            sizes[block, 0] = _best_sizes(objective, descending[block].T, self._may_predict_none)
        if self.corrected:
            return np.asarray(output.ranking) <= sizes
        padded = np.column_stack([descending, np.zeros(n_rows)])
        neighbours = np.take_along_axis(padded, np.hstack([sizes - 1, sizes]), axis=1)
        return np.asarray(output.confidences) >= neighbours.mean(axis=1, keepdims=True)


def _descending(output: MultiLabelOutput) -> Floats:
    return np.sort(np.asarray(output.confidences), axis=1)[:, ::-1]


def _best_sizes(objective: Objective, probabilities: Floats, allows_none: bool) -> Ints:
    """How many labels each row should get, from descending labels x rows."""
    n_labels, n_rows = probabilities.shape
    among_last = [np.ones((1, n_rows))]
    for probability in probabilities[::-1]:
        among_last.append(_with_label(among_last[-1], probability))
    among_first, expected = np.ones((1, n_rows)), np.zeros((n_labels + 1, n_rows))
    for size in range(n_labels + 1):
        if size:
            among_first = _with_label(among_first, probabilities[size - 1])
        tp, fn = np.indices((size + 1, n_labels - size + 1))
        values = objective.formula(tp, size - tp, fn, n_labels - size - fn)
        distances = np.abs(objective.measure.ideal - values)
        _add_expectation(distances, among_first, among_last.pop(), expected[size])
    fewest = 0 if allows_none else 1
    return fewest + expected[fewest:].argmin(axis=0)


def _with_label(chances: Floats, probability: Floats) -> Floats:
    """The chances of 0, 1, 2, ... true labels (x rows), once one more label is counted."""
    extended = np.zeros((len(chances) + 1, chances.shape[1]))
    extended[:-1] = (1 - probability) * chances
    extended[1:] += probability * chances
    return extended


@compiled
def _add_expectation(distances: Floats, hits: Floats, misses: Floats, expected: Floats) -> None:
    """A matrix product would do, but a confidence of one half makes a tie that rounding settles."""
    for tp in range(len(hits)):
        for fn in range(len(misses)):
            distance = distances[tp, fn]
            for row in range(len(expected)):
                expected[row] += distance * misses[fn, row] * hits[tp, row]
