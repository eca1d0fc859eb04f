"""Models for each label that learn from equally many rows of every class."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from .._util import (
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
from ..classifier import MultiLabelLearner, MultiLabelOutput
from ..data import Features, MultiLabelInstances
from ..singlelabel import ClassModels, JoinedModels, fit_targets, member_seeds, predict_binary
from ._balancing import balanced_sample
from ._tuned import TUNE_FOR, TunedEnsemble


@with_parameters
class BinaryRelevanceUnderSampling(MultiLabelLearner):
    """Binary relevance in which each label's model learns from undersampled rows.

    Random rows of the label's commoner value are dropped until both values have equally many. It
    finds more of a rare label's rows than `BinaryRelevance` does, and raises more false alarms.

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    ratio : float, default=1.0
        The most rows of the commoner value to drop, as a share of them.
    random_state : int or None, default=1
        The seed of the draws.
    n_jobs : int or None, default=None
        The number of labels fitted at once.
    corrected : bool, default=True
        False gives Mulan's results. There a label that is constant in training is learnt from no
        rows, and `J48` then predicts it for every row.

    Attributes
    ----------
    models_ : fitted models
        The models of all labels.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> BinaryRelevanceUnderSampling(pm.NaiveBayes()).build(data).predict(data).shape
    (360, 5)
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    ratio: float = parameter(number(0, 1), default=1.0)
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None, kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = data.without_weightless_rows()

        def fit_label(classes: Ints) -> ClassModels:
            return _fit_balanced(self, data, classes, 2, self._seed, self.ratio)

        self.models_ = JoinedModels(list(parallel_map(fit_label, data.Y.T, self.n_jobs)))

    def _predict(self, features: Features) -> MultiLabelOutput:
        decisions, distributions = predict_binary(self.models_, features)
        return MultiLabelOutput(decisions, distributions[..., 1].copy())


@with_parameters
class COCOA(TunedEnsemble):
    """For each label, averages a binary model and models that couple it with other labels.

    A coupling has three classes: the label, only the other label, and neither. Every model learns
    from undersampled rows. A label is predicted when its mean confidence reaches its threshold.
    From Zhang, Li and Liu, "Towards Class-Imbalance Aware Multi-Label Learning" (2015).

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
    corrected : bool, default=True
        False gives Mulan's results, with the faults named under `ECCRU`. A coupling that lacks one
        of its classes is then learnt from no rows, and a confidence must exceed the threshold,
        though that was tuned for reaching it. Every model's sample starts from the same seed.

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
    tune_for: str | None = parameter(TUNE_FOR, default="f-measure")
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit_members(self, data: MultiLabelInstances) -> None:
        n_models = 1 + min(self.n_couplings, data.n_labels - 1)
        seeds = member_seeds(self._seed, n_models) if self.corrected else [self._seed] * n_models

        def fit_label(job: tuple[int, Ints]) -> list[ClassModels]:
            """Models in which the last class means that the label applies."""
            label, others = job
            own = data.Y[:, label]
            models = [_fit_balanced(self, data, own, 2, seeds[0])]
            for other, seed in zip(others, seeds[1:], strict=True):
                classes = np.select([own == 1, own == 0], [2, data.Y[:, other]], own)
                models.append(_fit_balanced(self, data, classes, 3, seed))
            return models

        jobs = enumerate(self._couplings(data.n_labels))
        self.models_ = list(parallel_map(fit_label, jobs, self.n_jobs))

    def _couplings(self, n_labels: int) -> Iterator[Ints]:
        random, labels = JavaRandom(self._seed), np.arange(n_labels)
        for label in range(n_labels):
            labels = labels[random.permutation(n_labels)]
            yield labels[labels != label][: self.n_couplings]

    def _confidences(self, features: Features) -> Floats:
        def mean_of(models: list[ClassModels]) -> Floats:
            confidences = (model.distributions(features)[:, 0, -1] for model in models)
            return reduce(np.add, confidences) / len(models)

        return np.column_stack([mean_of(models) for models in self.models_])

    def _predict(self, features: Features) -> MultiLabelOutput:
        if self.corrected:
            return super()._predict(features)
        confidences = self._confidences(features)
        return MultiLabelOutput(confidences > self.thresholds_, confidences)


def _fit_balanced(
    learner: BinaryRelevanceUnderSampling | COCOA,
    data: MultiLabelInstances,
    classes: Ints,
    n_classes: int,
    seed: int,
    ratio: float = 1.0,
) -> ClassModels:
    rows, targets = balanced_sample(
        classes, n_classes, seed, corrected=learner.corrected, ratio=ratio
    )
    features, weights = data.features.take(rows), data.weights[rows]
    return fit_targets(learner.estimator, features, targets[:, None], n_classes, weights)
