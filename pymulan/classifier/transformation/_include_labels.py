"""One binary model for all labels, told which label it is asked about."""

import numpy as np

from ..._util import CLASSIFIER, Estimator, parameter, with_parameters
from ...data import Attribute, Features, MultiLabelInstances
from ...singlelabel import fit_targets, predict_binary
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput


@with_parameters
class IncludeLabelsClassifier(MultiLabelLearner):
    """Fits one binary classifier on a copy of each row per label, with the label's name added.

    The confidence is P(1), and a tie predicts the label. A missing label makes no copy, where
    Mulan reads it as 0. The training table is as many times larger as there are labels. Described
    in Tsoumakas, Katakis and Vlahavas, "Mining Multi-label Data" (2010).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.

    Attributes
    ----------
    label_column_ : Attribute
        The nominal feature that is added, whose values are the labels' names.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.IncludeLabelsClassifier().build(pm.load("outings")).label_column_.values[:2]
    ('hiking', 'swimming')
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)

    def _fit(self, data: MultiLabelInstances) -> None:
        self.label_column_ = Attribute("Label", "nominal", tuple(data.label_names))
        rows, labels = np.nonzero(data.known)
        copies = data.features.take(rows).extended(labels[:, None], [self.label_column_])
        targets = data.Y[rows, labels, None]
        self.model_ = fit_targets(self.estimator, copies, targets, 2, data.weights[rows])

    def _predict(self, features: Features) -> MultiLabelOutput:
        questions = (
            features.extended(np.full((len(features), 1), label), [self.label_column_])
            for label in range(len(self.label_names_))
        )
        decisions, parts = zip(*(predict_binary(self.model_, q) for q in questions), strict=True)
        return MultiLabelOutput(np.hstack(decisions), np.hstack([part[..., 1] for part in parts]))
