"""Binary relevance in two levels, the second seeing the first one's confidences."""

from functools import partial

import numpy as np
from scipy import sparse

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
    MISSING_LABEL,
    Attribute,
    Features,
    MultiLabelInstances,
    chi_squared,
    consecutive_folds,
    inner_folds,
    out_of_fold,
    stratified_order,
)
from ...singlelabel import (
    ClassColumn,
    ClassModels,
    JoinedModels,
    NeighbourSearch,
    fit_targets,
    traits_of,
)
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._chain import ChainLayout
from ._declared_order import declared_codes, declared_confidences, declared_values, predict_declared
from ._neighbour_shares import NeighbourShares, neighbour_count
from ._seeds import is_reseeded, numbered, reseeded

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
        Declare the confidences numeric, keep the row weights at the second level, and let the base
        learners' seeds count. Mulan declares them `{0,1}`, so `J48` and `NaiveBayes` read anything
        below 1 as 0. And of an `IBk` it uses only k: a confidence is then the label's share among
        the k nearest rows that differ from the one in question.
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
        layout = ChainLayout.of(data, self.final_estimator)
        self.is_reversed_ = layout.is_reversed
        codes = declared_codes(data.Y, self.is_reversed_)
        self.first_level_, held_out = self._fit_first_level(data, layout, codes)
        confidences = declared_confidences(held_out, self.is_reversed_)
        self.lowest_, self.highest_ = confidences.min(axis=0), confidences.max(axis=0)

        self.shown_ = _most_correlated(data, max(1, int(self.label_share * data.n_labels)))
        if is_reseeded(self.final_estimator):  # Each label then has a seed, and a fit, of its own.
            self.shown_ = np.resize(self.shown_, (data.n_labels, self.shown_.shape[1]))
        fit_group = partial(self._fit_second_level, data, confidences, codes)
        self.second_level_ = list(parallel_map(fit_group, range(len(self.shown_)), self.n_jobs))

    def _fit_first_level(
        self, data: MultiLabelInstances, layout: ChainLayout, codes: Ints
    ) -> tuple[ClassModels, Floats]:
        """The labels' models, and each training row's held-out distributions."""
        if not self.corrected and (k := neighbour_count(self.estimator)):
            search = NeighbourSearch.over(data.features, skips_dates=True)
            shares = NeighbourShares(search, k, data.Y, layout.is_reversed)
            return shares, shares.distributions(None)
        fit_label = partial(self._fit_label, data, layout, codes)
        fitted = parallel_map(fit_label, range(data.n_labels), self.n_jobs)
        models, held_out = zip(*fitted, strict=True)
        return JoinedModels(list(models)), np.stack(held_out, axis=1)

    def _fit_label(
        self, data: MultiLabelInstances, layout: ChainLayout, codes: Ints, label: int
    ) -> tuple[ClassModels, Floats]:
        """One label's model, and its out-of-fold distribution for each row."""
        y, column = codes[:, label], layout.column(label)

        def table(rows: Ints) -> Features:
            return numbered(layout.inputs(data.features.take(rows), data.Y[rows], [label]), rows)

        def fit(rows: Ints, seeding_rows: Ints) -> ClassModels:
            estimator = reseeded(self.estimator, partial(table, seeding_rows), self.corrected)
            features, weights = data.features.take(rows), data.weights[rows]
            return fit_targets(estimator, features, y[rows, None], 2, weights, column=column)

        def distributions(training: Ints, tested: Ints) -> Floats:
            return fit(training, training).distributions(data.features.take(tested))

        folds = self.folds or min(_DEFAULT_FOLDS, len(data))
        order = stratified_order(JavaRandom(self._seed).permutation(len(data)), y, folds)
        splits = [(order, order)]
        if folds > 1:
            splits = inner_folds(data, folds, self._seed, of_rows=consecutive_folds(order, folds))
        # Mulan's final model keeps the seed of the last fold.
        return fit(order, splits[-1][0]), out_of_fold(splits, distributions)[:, 0]

    def _fit_second_level(
        self, data: MultiLabelInstances, confidences: Floats, codes: Ints, group: int
    ) -> ClassModels:
        """The models of the labels that see one row of `shown_`: all of them, or label `group`."""
        inputs = self._second_inputs(data.features, confidences, self.shown_[group])
        targets = np.hsplit(codes, len(self.shown_))[group]
        values, is_sparse = declared_values(self.is_reversed_[group]), data.features.is_sparse

        def table() -> Features:
            classes = np.where(targets == MISSING_LABEL, np.nan, targets)
            cells = sparse.csr_array(classes) if is_sparse else classes
            return inputs.extended(cells, [Attribute("class", "nominal", values)])

        estimator = reseeded(self.final_estimator, table, self.corrected)
        weights = data.weights if self.corrected else np.ones(len(data))
        column = ClassColumn(values, is_sparse=is_sparse)
        return fit_targets(estimator, inputs, targets, 2, weights, self.n_jobs, column=column)

    def _second_inputs(self, features: Features, confidences: Floats, shown: Ints) -> Features:
        if self.normalize:
            spans = self.highest_ - self.lowest_
            confidences = np.clip((confidences - self.lowest_) / np.where(spans, spans, 1), 0, 1)
        cells = confidences[:, shown]
        if not self.corrected:
            # Rounding can leave a tree's probability just below 0, which Weka reads as code 0 too.
            truncates = traits_of(self.final_estimator).truncates_nominal
            cells = np.trunc(np.abs(cells)) if truncates else np.abs(cells)
        attributes = [self._declared_confidence(label) for label in shown]
        if self.include_features:
            return features.extended(cells, attributes)
        return Features(cells, attributes)

    def _declared_confidence(self, label: int) -> Attribute:
        name = f"confidence {label}"
        if self.corrected:
            return Attribute(name)
        return Attribute(name, "nominal", declared_values(self.is_reversed_[label]))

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
