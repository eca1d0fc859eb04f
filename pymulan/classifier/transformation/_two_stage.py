"""Calibrated label ranking in which binary relevance decides which pairs are worth asking."""

from typing import ClassVar

import numpy as np

from ..._util import CLASSIFIER, JOBS, Estimator, number, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._binary_relevance import BinaryRelevance
from ._pairs import Hints, fit_pairs


@with_parameters
class _TwoStage(MultiLabelLearner):
    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    threshold: float = parameter(number(0, 1), default=0.2)
    n_jobs: int | None = parameter(JOBS, default=None)

    _hints: ClassVar[Hints]

    def _fit(self, data: MultiLabelInstances) -> None:
        self.relevance_ = BinaryRelevance(self.estimator, self.n_jobs).build(data)
        confidences = None if self._hints == "none" else self.relevance_.predict_proba(data)
        self.pairs_ = fit_pairs(
            self.estimator, data, self.n_jobs, hints=self._hints, confidences=confidences
        )

    def _predict(self, features: Features) -> MultiLabelOutput:
        relevance = self.relevance_.make_prediction(features)
        relevant, confidences = np.asarray(relevance.bipartition), np.asarray(relevance.confidences)
        forwarded = confidences > self.threshold
        votes = relevant + self.pairs_.votes(features, confidences=confidences, forwarded=forwarded)
        chosen = votes >= (~relevant).sum(axis=1, keepdims=True)
        n_labels = votes.shape[1]
        matches = n_labels - self.pairs_.abstentions(forwarded)
        return MultiLabelOutput(chosen, np.where(chosen, votes / matches, confidences / n_labels))


class TwoStageVotingArchitecture(_TwoStage):
    """Calibrated label ranking that asks a pair's model only if both labels pass a first stage.

    The first stage is binary relevance. A label that passes beats one that does not. A label with
    at least as many votes as the virtual one is predicted, with the share of its matches won as
    confidence; the others get their first-stage confidence over the number of labels. From
    Madjarov, Gjorgjevikj and Džeroski, "Two stage architecture for multi-label learning" (2012).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner of both stages; None means `J48()`.
    threshold : float, default=0.2
        The first-stage confidence that a label must exceed to pass.
    n_jobs : int or None, default=None
        The number of models fitted at once.

    Attributes
    ----------
    relevance_ : BinaryRelevance
        The first stage.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> learner = pm.TwoStageVotingArchitecture(pm.NaiveBayes())
    >>> learner.build(data).predict(data).shape
    (360, 5)
    """

    _hints = "none"


class TwoStageClassifierChainArchitecture(_TwoStage):
    """`TwoStageVotingArchitecture` whose pair models also see every first-stage confidence.

    In training those are the first stage's predictions for its own training rows. From Madjarov,
    Gjorgjevikj and Džeroski, "Two stage architecture for multi-label learning" (2012).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner of both stages; None means `J48()`.
    threshold : float, default=0.2
        The first-stage confidence that a label must exceed to pass.
    n_jobs : int or None, default=None
        The number of models fitted at once.

    Attributes
    ----------
    relevance_ : BinaryRelevance
        The first stage.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> learner = pm.TwoStageClassifierChainArchitecture(pm.NaiveBayes())
    >>> learner.build(data).predict(data).shape
    (360, 5)
    """

    _hints = "all"


class TwoStagePrunedClassifierChainArchitecture(_TwoStage):
    """`TwoStageVotingArchitecture` whose pair models also see their two labels' confidences.

    In training those are the first stage's predictions for its own training rows. From Madjarov,
    Gjorgjevikj and Džeroski, "Two stage architecture for multi-label learning" (2012).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner of both stages; None means `J48()`.
    threshold : float, default=0.2
        The first-stage confidence that a label must exceed to pass.
    n_jobs : int or None, default=None
        The number of models fitted at once.

    Attributes
    ----------
    relevance_ : BinaryRelevance
        The first stage.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> learner = pm.TwoStagePrunedClassifierChainArchitecture(pm.NaiveBayes())
    >>> learner.build(data).predict(data).shape
    (360, 5)
    """

    _hints = "pair"
