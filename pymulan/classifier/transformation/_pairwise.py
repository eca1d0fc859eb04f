"""Ranking labels by the votes of pairwise models, with or without a cut."""

from dataclasses import replace

import numpy as np

from ..._util import CLASSIFIER, FLAG, JOBS, Estimator, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from .._base import MultiLabelLearner
from .._offers import Offers
from .._output import MultiLabelOutput
from ._binary_relevance import BinaryRelevance
from ._pairs import fit_pairs


@with_parameters
class _PairwiseVoting(MultiLabelLearner):
    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    soft: bool = parameter(FLAG, default=False)
    corrected: bool = parameter(FLAG, default=True)
    n_jobs: int | None = parameter(JOBS, default=None)

    def _fit(self, data: MultiLabelInstances) -> None:
        self.pairs_ = fit_pairs(self.estimator, data, self.n_jobs, stop_at_empty=not self.corrected)


class Pairwise(_PairwiseVoting):
    """Ranks the labels by the votes of one binary classifier per pair; predicts no labelset.

    A pair's model learns from the rows that have exactly one of its labels, and on a tie votes for
    the earlier label. The confidence is the share of its matches that a label wins. From
    Hüllermeier, Fürnkranz, Cheng and Brinker, "Label ranking by learning pairwise preferences"
    (2008).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    soft : bool, default=False
        Split each vote by the model's probabilities.
    corrected : bool, default=True
        Skip only the pairs without training rows. In Mulan the first such pair silences every later
        one.
    n_jobs : int or None, default=None
        The number of pairs fitted at once.

    Attributes
    ----------
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> output = pm.Pairwise(pm.NaiveBayes()).build(data).make_prediction(data)
    >>> output.bipartition is None, output.ranking.shape
    (True, (360, 5))
    """

    offers = Offers(decisions=False)

    def _predict(self, features: Features) -> MultiLabelOutput:
        votes = self.pairs_.votes(features, self.soft)
        return MultiLabelOutput(confidences=votes / max(votes.shape[1] - 1, 1))


class CalibratedLabelRanking(_PairwiseVoting):
    """`Pairwise` with a virtual label, which cuts the ranking into predicted and rejected labels.

    Binary relevance plays each label against the virtual one. A label is predicted when it has at
    least as many votes, and its confidence is its votes over the number of labels. From Fürnkranz,
    Hüllermeier, Loza Mencía and Brinker, "Multilabel classification via calibrated label ranking"
    (2008).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    soft : bool, default=False
        Split each vote by the model's probabilities.
    corrected : bool, default=True
        Skip only the pairs without training rows. In Mulan the first such pair silences every later
        one, and `soft` splits only the virtual label's votes.
    n_jobs : int or None, default=None
        The number of models fitted at once.

    Attributes
    ----------
    pairs_ : fitted models
        The pairs' models, whose form is internal.
    relevance_ : BinaryRelevance
        The models that play each label against the virtual one.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> pm.CalibratedLabelRanking(pm.NaiveBayes()).build(data).predict(data).shape
    (360, 5)
    """

    def _fit(self, data: MultiLabelInstances) -> None:
        super()._fit(data)
        self.pairs_ = replace(self.pairs_, splits_votes=self.corrected)
        self.relevance_ = BinaryRelevance(self.estimator, self.n_jobs).build(data)

    def _predict(self, features: Features) -> MultiLabelOutput:
        relevance = self.relevance_.make_prediction(features)
        against_virtual = np.asarray(relevance.confidences if self.soft else relevance.bipartition)
        votes = self.pairs_.votes(features, self.soft) + against_virtual
        virtual_votes = (1.0 - against_virtual).sum(axis=1, keepdims=True)
        return MultiLabelOutput(votes >= virtual_votes, votes / votes.shape[1])
