"""Binary relevance in two levels, the second seeing the first one's confidences."""

import numpy as np

from ..._util import (
    CLASSIFIER,
    FLAG,
    JOBS,
    SEED,
    Estimator,
    Floats,
    Ints,
    JavaRandom,
    integer,
    number,
    parallel_map,
    parameter,
    with_parameters,
)
from ...data import (
    Attribute,
    Features,
    MultiLabelInstances,
    binary_attribute,
    chi_squared,
    consecutive_folds,
    out_of_fold,
    stratified_order,
)
from ...singlelabel import ClassModels, JoinedModels, fit_targets, traits_of
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._declared_order import declared_codes, declared_confidences, predict_declared, reversed_labels

_DEFAULT_FOLDS = 10


@with_parameters
class MultiLabelStacking(MultiLabelLearner):
    """Fits binary relevance, then a second classifier per label on all the labels' confidences.

    The second level learns from out-of-fold confidences. Its P(1) is the confidence, and a tie goes
    to the label's second declared value: 1, unless the file says `{1,0}`. From Tsoumakas, Dimou,
    Spyromitros-Xioufis, Mezaris, Kompatsiaris and Vlahavas, "Correlation-Based Pruning of Stacked
    Binary Relevance Models for Multi-Label Learning" (2009).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The first level's base learner; None means `J48()`.
    final_estimator : estimator or None, default=None
        The second level's; None means `J48()`.
    folds : int or None, default=None
        The number of stratified folds; None means 10, or one per row if that is fewer.
    include_features : bool, default=True
        Whether the second level also sees the features.
    label_share : float, default=1.0
        The share of the labels whose confidences a second-level model sees: its own and those most
        correlated with it.
    normalize : bool, default=False
        Stretch each label's out-of-fold confidences to reach from 0 to 1.
    corrected : bool, default=True
        Declare the confidences numeric, and keep the row weights at the second level. Mulan
        declares them `{0,1}`, so `J48` and `NaiveBayes` read anything below 1 as 0.
    random_state : int or None, default=1
        The seed for the folds.
    n_jobs : int or None, default=None
        The number of labels fitted at once.

    Attributes
    ----------
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> stack = pm.MultiLabelStacking(pm.NaiveBayes(), pm.J48(), folds=3)
    >>> stack.build(pm.load("outings")).predict(pm.load("outings")).shape
    (360, 5)
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    final_estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    folds: int | None = parameter(integer(2), default=None)
    include_features: bool = parameter(FLAG, default=True)
    label_share: float = parameter(number(0, 1, closed="right"), default=1.0)
    normalize: bool = parameter(FLAG, default=False)
    corrected: bool = parameter(FLAG, default=True)
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)

    def _fit(self, data: MultiLabelInstances) -> None:
        self.is_reversed_ = reversed_labels(data, self.final_estimator)
        codes = declared_codes(data.Y, self.is_reversed_)
        first_level = parallel_map(lambda y: self._fit_first_level(data, y), codes.T, self.n_jobs)
        models, held_out = zip(*first_level, strict=True)
        self.first_level_ = JoinedModels(list(models))
        confidences = declared_confidences(np.stack(held_out, axis=1), self.is_reversed_)
        self.lowest_, self.highest_ = confidences.min(axis=0), confidences.max(axis=0)

        self.shown_ = _most_correlated(data, max(1, int(self.label_share * data.n_labels)))
        weights = data.weights if self.corrected else np.ones(len(data))
        self.second_level_ = []
        for shown, targets in zip(self.shown_, np.hsplit(codes, len(self.shown_)), strict=True):
            inputs = self._second_inputs(data.features, confidences, shown)
            fitted = fit_targets(self.final_estimator, inputs, targets, 2, weights, self.n_jobs)
            self.second_level_.append(fitted)

    def _fit_first_level(self, data: MultiLabelInstances, y: Ints) -> tuple[ClassModels, Floats]:
        """One label's model, and its out-of-fold distribution for each row."""

        def fit(rows: Ints) -> ClassModels:
            features = data.features.take(rows)
            return fit_targets(self.estimator, features, y[rows, None], 2, data.weights[rows])

        folds = self.folds or min(_DEFAULT_FOLDS, len(data))
        order = stratified_order(JavaRandom(self._seed).permutation(len(data)), y, folds)
        held_out = out_of_fold(
            consecutive_folds(order, folds) if folds > 1 else [(order, order)],
            lambda training, tested: fit(training).distributions(data.features.take(tested)),
        )
        return fit(order), held_out[:, 0]

    def _second_inputs(self, features: Features, confidences: Floats, shown: Ints) -> Features:
        if self.normalize:
            spans = self.highest_ - self.lowest_
            confidences = np.clip((confidences - self.lowest_) / np.where(spans, spans, 1), 0, 1)
        cells = confidences[:, shown]
        declare = Attribute if self.corrected else binary_attribute
        if traits_of(self.final_estimator).truncates_nominal and not self.corrected:
            cells = np.floor(cells)
        attributes = [declare(f"confidence {label}") for label in shown]
        if self.include_features:
            return features.extended(cells, attributes)
        return Features(cells, attributes)

    def _predict(self, features: Features) -> MultiLabelOutput:
        first = declared_confidences(self.first_level_.distributions(features), self.is_reversed_)
        declarations = np.split(self.is_reversed_, len(self.shown_))
        groups = zip(self.shown_, self.second_level_, declarations, strict=True)
        parts = [
            predict_declared(models, self._second_inputs(features, first, shown), is_reversed)
            for shown, models, is_reversed in groups
        ]
        decisions, confidences = zip(*parts, strict=True)
        return MultiLabelOutput(np.hstack(decisions), np.hstack(confidences))


def _most_correlated(data: MultiLabelInstances, count: int) -> Ints:
    """For each label, itself and the labels of largest |φ| with it, the later first on ties.

    When every label sees all the labels, one row stands for them all.
    """
    if count == data.n_labels:
        return np.arange(count)[None, :]
    strength = chi_squared(data.Y)
    np.fill_diagonal(strength, np.inf)
    return np.sort(np.argsort(strength, axis=1, kind="stable")[:, -count:], axis=1)
