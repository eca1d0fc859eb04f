"""Learners that apply a resampler to their training rows alone."""

from dataclasses import replace
from functools import reduce

import numpy as np
from sklearn.base import clone

from .._util import (
    FLAG,
    JOBS,
    LEARNER,
    SEED,
    Constraint,
    Floats,
    integer,
    parallel_map,
    parameter,
    with_parameters,
)
from ..classifier import (
    PROBABILISTIC_LEARNER,
    MultiLabelLearner,
    MultiLabelOutput,
    Offers,
    member_or_default,
    offers_of,
)
from ..data import Features, MultiLabelInstances
from ._base import Resampler
from ._local import MLSOL
from ._random import MLROS
from ._tuned import TUNE_FOR, TunedEnsemble

_RESAMPLER = Constraint(lambda value: isinstance(value, Resampler), "a resampler such as MLROS()")


@with_parameters
class Resampled(MultiLabelLearner):
    """Resamples its training rows, then fits a learner on them. Test rows are never resampled.

    Parameters
    ----------
    sampler : resampler or None, default=None
        `MLROS()`, `MLSMOTE()` or the like; None means `MLROS()`. To apply two, nest:
        `Resampled(REMEDIAL(), Resampled(MLROS(), learner))`.
    learner : MultiLabelLearner or None, default=None
        None means `BinaryRelevance(J48())`.

    Attributes
    ----------
    learner_ : MultiLabelLearner
        The learner, fitted on the resampled rows.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> learner = Resampled(pm.MLSOL(), pm.BinaryRelevance(pm.NaiveBayes()))
    >>> len(pm.Evaluator().cross_validate(learner, pm.load("outings"), 3).per_fold)
    3
    """

    sampler: Resampler | None = parameter(_RESAMPLER, default=None)
    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)

    @property
    def offers(self) -> Offers:
        return offers_of(self.learner)

    def _fit(self, data: MultiLabelInstances) -> None:
        sampler = MLROS() if self.sampler is None else self.sampler
        resampled = sampler.resample(data.without_weightless_rows())
        self.learner_ = member_or_default(self.learner).build(resampled)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self.learner_.make_prediction(features)

    def _instance_scores(self, features: Features) -> Floats:
        return self.learner_.instance_scores(features)


@with_parameters
class EnsembleOfSampling(TunedEnsemble):
    """Averages copies of a learner, each fitted on its own resampling of the training rows.

    A label is predicted when its mean confidence reaches its threshold. With `MLSOL` this is EMLSOL
    of Liu and Tsoumakas, "Synthetic Oversampling of Multi-Label Data based on Local Label
    Distribution" (2019).

    Parameters
    ----------
    sampler : resampler or None, default=None
        None means `MLSOL(ratio=0.3)`. Its `ratio` counts, whereas Mulan's ensemble sets its own.
    learner : MultiLabelLearner or None, default=None
        It must give probabilities. None means `BinaryRelevance(J48())`.
    n_estimators : int, default=5
        The number of members.
    tune_for : {"f-measure", "g-mean", "balanced-accuracy"} or None, default="f-measure"
        What each label's threshold is tuned for, on the rows as given, as in `ECCRU`; None means
        0.5.
    random_state : int or None, default=1
        Member i, from 0, is resampled with this seed plus i, in place of the sampler's own.
    n_jobs : int or None, default=None
        The number of members fitted at once.
    corrected : bool, default=True
        False gives Mulan's thresholds, as in `ECCRU`, and is handed on to the default sampler.

    Attributes
    ----------
    members_ : list of Resampled
        The fitted members.
    thresholds_ : ndarray of shape (n_labels,)
        The least confidence at which each label is predicted, as in `ECCRU`.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> ensemble = EnsembleOfSampling(pm.MLROS(0.25), pm.BinaryRelevance(pm.NaiveBayes()))
    >>> [member.sampler.random_state for member in ensemble.build(pm.load("outings")).members_]
    [1, 2, 3, 4, 5]
    """

    sampler: Resampler | None = parameter(_RESAMPLER, default=None)
    learner: MultiLabelLearner | None = parameter(PROBABILISTIC_LEARNER, default=None)
    n_estimators: int = parameter(integer(1), default=5)
    tune_for: str | None = parameter(TUNE_FOR, default="f-measure", kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)
    n_jobs: int | None = parameter(JOBS, default=None, kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    @property
    def offers(self) -> Offers:
        return replace(offers_of(self.learner), decisions=True)

    def _fit_members(self, data: MultiLabelInstances) -> None:
        def fit_member(seed: int) -> Resampled:
            return Resampled(self._sampler_with(seed), self.learner).build(data)

        seeds = range(self._seed, self._seed + self.n_estimators)
        self.members_ = list(parallel_map(fit_member, seeds, self.n_jobs))

    def _sampler_with(self, seed: int) -> Resampler:
        if self.sampler is None:
            return MLSOL(0.3, random_state=seed, corrected=self.corrected)
        sampler = clone(self.sampler)
        is_random = "random_state" in sampler.get_params()
        return sampler.set_params(random_state=seed) if is_random else sampler

    def _confidences(self, features: Features) -> Floats:
        confidences = (member.predict_proba(features) for member in self.members_)
        return reduce(np.add, confidences) / len(self.members_)
