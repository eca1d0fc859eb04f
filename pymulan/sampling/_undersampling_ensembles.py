"""Ensembles whose members each learn from equally many rows of every class."""

from dataclasses import replace
from functools import reduce

import numpy as np

from .._util import (
    CLASSIFIER,
    JOBS,
    NONE,
    SEED,
    Array,
    Estimator,
    Floats,
    Ints,
    JavaRandom,
    integer,
    one_of,
    parallel_map,
    parameter,
    with_parameters,
)
from ..classifier import (
    BinaryChain,
    ChainLayout,
    MultiLabelLearner,
    MultiLabelOutput,
    bootstrap_rows,
    declared_codes,
    predict_declared,
    random_order,
)
from ..data import Features, MultiLabelInstances, unambiguous
from ..measures import balanced_accuracy, f_measure, g_mean
from ..singlelabel import MISSING_CLASS, ClassModels, fit_targets

_TUNED_FOR = {"f-measure": f_measure, "g-mean": g_mean, "balanced-accuracy": balanced_accuracy}
_CANDIDATES = np.arange(1, 20) / 20

_TUNE_FOR = one_of(*_TUNED_FOR) | NONE


@with_parameters
class ECCRU(MultiLabelLearner):
    """An ensemble of classifier chains whose every link learns from undersampled rows.

    Each chain has a random order and a bootstrap sample. Later links train on the earlier links'
    decisions, most of them for rows those never saw. A label is predicted when its mean confidence
    reaches its threshold. The draws are not Mulan's. From Liu and Tsoumakas, "Making Classifier
    Chains Resilient to Class Imbalance" (2018).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    n_estimators : int, default=10
        The number of chains.
    tune_for : {"f-measure", "g-mean", "balanced-accuracy"} or None, default="f-measure"
        Each label's threshold is the one of 0.05, 0.1, ..., 0.95 that is best on the training rows
        in `"f-measure"`, `"g-mean"` or `"balanced-accuracy"`; None means 0.5.
    random_state : int or None, default=1
        The seed of the draws.
    n_jobs : int or None, default=None
        The number of chains fitted at once.

    Attributes
    ----------
    thresholds_ : ndarray of shape (n_labels,)
        The least confidence at which each label is predicted. If tuned, it is the lowest on a tie,
        and infinite for a label that no training row has.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> ECCRU(pm.NaiveBayes(), n_estimators=3).build(pm.load("outings")).thresholds_.shape
    (5,)
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    n_estimators: int = parameter(integer(1), default=10)
    tune_for: str | None = parameter(_TUNE_FOR, default="f-measure")
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = data.without_weightless_rows()
        randoms = _generators(self._seed, self.n_estimators)
        self.chains_ = list(parallel_map(lambda r: self._fit_chain(data, r), randoms, self.n_jobs))
        self.thresholds_ = _tune(self.tune_for, data.Y, self._confidences(data.features))

    def _fit_chain(self, data: MultiLabelInstances, random: JavaRandom) -> BinaryChain:
        rows = bootstrap_rows(np.arange(len(data)), data.weights, random)
        sample = replace(data.take(rows), weights=np.ones(len(rows)))
        layout, order = ChainLayout.of(data, self.estimator), random_order(data.n_labels, random)
        codes = declared_codes(sample.Y, layout.is_reversed)
        decided, links = np.zeros(sample.Y.shape, dtype=bool), []
        for step, label in enumerate(order):
            inputs = layout.inputs(sample.features, decided, order[:step])
            link = _fit_balanced(self.estimator, inputs, codes[:, label], 2, sample.weights, random)
            is_reversed = layout.is_reversed[[label]]
            decided[:, [label]], _ = predict_declared(link, inputs, is_reversed)
            links.append(link)
        return BinaryChain(layout, order, links)

    def _confidences(self, features: Features) -> Floats:
        outputs = (chain.predict(features) for chain in self.chains_)
        return reduce(np.add, (np.asarray(o.confidences) for o in outputs)) / len(self.chains_)

    def _predict(self, features: Features) -> MultiLabelOutput:
        confidences = self._confidences(features)
        return MultiLabelOutput(confidences >= self.thresholds_, confidences)


@with_parameters
class COCOA(MultiLabelLearner):
    """For each label, averages a binary model and models that couple it with other labels.

    A coupling has three classes: the label, only the other label, and neither. Every model learns
    from undersampled rows. A label is predicted when its mean confidence reaches its threshold.
    The draws are not Mulan's. From Zhang, Li and Liu, "Towards Class-Imbalance Aware Multi-Label
    Learning" (2015).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    n_couplings : int, default=10
        The number of other labels drawn for each label, or all if they are fewer.
    tune_for : {"f-measure", "g-mean", "balanced-accuracy"} or None, default="f-measure"
        What each label's threshold is tuned for, as in `ECCRU`; None means 0.5.
    random_state : int or None, default=1
        The seed of the draws.
    n_jobs : int or None, default=None
        The number of labels fitted at once.

    Attributes
    ----------
    models_ : list of list
        For each label, its binary model and then one for each coupling.
    thresholds_ : ndarray of shape (n_labels,)
        The least confidence at which each label is predicted. If tuned, it is the lowest on a tie,
        and infinite for a label that no training row has.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> [len(models) for models in COCOA(pm.NaiveBayes(), 2).build(pm.load("outings")).models_]
    [3, 3, 3, 3, 3]
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    n_couplings: int = parameter(integer(0), default=10)
    tune_for: str | None = parameter(_TUNE_FOR, default="f-measure")
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = data.without_weightless_rows()
        jobs = enumerate(_generators(self._seed, data.n_labels))
        self.models_ = list(parallel_map(lambda j: self._fit_label(data, *j), jobs, self.n_jobs))
        self.thresholds_ = _tune(self.tune_for, data.Y, self._confidences(data.features))

    def _fit_label(
        self, data: MultiLabelInstances, label: int, random: JavaRandom
    ) -> list[ClassModels]:
        """Models in which the last class means that the label applies."""
        own, others = data.Y[:, label], random.permutation(data.n_labels)
        problems = [(own, 2)]
        for other in others[others != label][: self.n_couplings]:
            problems.append((np.select([own == 1, own == 0], [2, data.Y[:, other]], own), 3))
        return [
            _fit_balanced(self.estimator, data.features, classes, n_classes, data.weights, random)
            for classes, n_classes in problems
        ]

    def _confidences(self, features: Features) -> Floats:
        def mean_of(models: list[ClassModels]) -> Floats:
            return np.mean([model.distributions(features)[:, 0, -1] for model in models], axis=0)

        return np.column_stack([mean_of(models) for models in self.models_])

    def _predict(self, features: Features) -> MultiLabelOutput:
        confidences = self._confidences(features)
        return MultiLabelOutput(confidences >= self.thresholds_, confidences)


def balanced_rows(classes: Ints, random: JavaRandom) -> Ints:
    """As many random rows of each class as the smallest class that occurs has, in row order."""
    shuffled = random.permutation(len(classes))
    groups = [shuffled[classes[shuffled] == c] for c in np.unique(classes) if c != MISSING_CLASS]
    if not groups:
        return np.arange(len(classes))
    size = min(map(len, groups))
    return np.sort(np.concatenate([group[:size] for group in groups]))


def _fit_balanced(
    estimator: Estimator | None,
    features: Features,
    classes: Ints,
    n_classes: int,
    weights: Floats,
    random: JavaRandom,
) -> ClassModels:
    rows = balanced_rows(classes, random)
    targets = classes[rows, None]
    return fit_targets(estimator, features.take(rows), targets, n_classes, weights[rows])


def _generators(seed: int, count: int) -> list[JavaRandom]:
    """One for each member, so that members can be fitted in any order."""
    random = JavaRandom(seed)
    return [JavaRandom(random.signed_int()) for _ in range(count)]


def _tune(tune_for: str | None, Y: Array, confidences: Floats) -> Floats:
    """Each label's best threshold, the lowest on a tie. A label that never occurs gets none."""
    if tune_for is None:
        return np.full(Y.shape[1], 0.5)
    measure, truth = _TUNED_FOR[tune_for], unambiguous(Y)
    merits = [measure(truth, confidences >= t, None) for t in _CANDIDATES]  # type: ignore[operator]
    return np.where((Y == 1).any(axis=0), _CANDIDATES[np.argmax(merits, axis=0)], np.inf)
