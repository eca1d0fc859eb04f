"""One binary model for each label."""

from ..._util import CLASSIFIER, JOBS, NONE, Estimator, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from ...singlelabel import fit_targets, predict_binary
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput


@with_parameters
class BinaryRelevance(MultiLabelLearner):
    """Fits one binary classifier per label, each ignoring the other labels.

    The confidence is P(1), and a tie between 0 and 1 predicts the label, unless the base learner
    has a threshold of its own. A row whose label is missing is left out of that label's model
    alone. Described in Tsoumakas, Katakis and Vlahavas, "Mining Multi-label Data" (2010).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    n_jobs : int or None, default=None
        The number of threads that share the labels.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("outings", split="train"), pm.load("outings", split="test")
    >>> BinaryRelevance(pm.NaiveBayes()).build(train).make_prediction(test).confidences.shape[1]
    5
    """

    estimator: Estimator | None = parameter(CLASSIFIER | NONE, default=None)
    n_jobs: int | None = parameter(JOBS, default=None)

    def _fit(self, data: MultiLabelInstances) -> None:
        self.models_ = fit_targets(
            self.estimator, data.features, data.targets.cells, 2, data.weights, self.n_jobs
        )

    def _predict(self, features: Features) -> MultiLabelOutput:
        decisions, distributions = predict_binary(self.models_, features)
        return MultiLabelOutput(decisions, distributions[..., 1].copy())
