"""Dependent ML-kNN: Bayes' rule on the neighbour counts of all labels."""

import numpy as np

from ..._util import (
    FLAG,
    Floats,
    Ints,
    integer,
    number,
    paced,
    parameter,
    require_shape,
    uncounted,
    with_parameters,
)
from ...data import Features, MultiLabelInstances
from .._output import MultiLabelOutput
from ._base import NeighbourLearner
from ._mlknn import label_posterior, label_priors


@with_parameters
class DMLkNN(NeighbourLearner):
    """`MLkNN` that learns only from training rows whose neighbourhoods resemble the query's.

    A row is evidence about a label if as many of its neighbours have that label as the query's
    do, and its counts of all other labels are within `delta` of the query's. A tie predicts the
    label. From Younes, Abdallah and Denoeux, "Multi-label classification algorithm derived from
    k-nearest neighbor rule with label dependencies" (2008).

    Mulan resets `delta` to 6 whatever it is given. Each label learns from its known cells.

    Parameters
    ----------
    k : int, default=10
        The number of neighbours.
    smoothing : float, default=1.0
        The count added to every frequency.
    delta : int, default=6
        How far two counts of another label may differ.
    corrected : bool, default=True
        Use the row weights, which Mulan ignores: in the neighbours' votes, and in all that is
        learnt from them. Also count dates in the distance.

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
    >>> pm.DMLkNN(delta=3).build(data).make_prediction(data).bipartition.shape[1]
    5
    """

    k: int = parameter(integer(1), default=10)
    smoothing: float = parameter(number(0), default=1.0)
    delta: int = parameter(integer(0), default=6)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = self._keep(data)
        self.counts_ = self.search_.label_counts(None, self.k, data.Y, data.weights)

    def _check_state(self) -> None:
        require_shape(self.counts_, *self.labels_.shape)

    def _predict(self, features: Features) -> MultiLabelOutput:
        counts = self.search_.label_counts(features, self.k, self.labels_, self._weights)
        # 2 x rows x labels: a row's weight where the label is absent, and where it is present.
        weights = self.weights_[:, None] if self.corrected else 1.0
        evidence = np.stack([self.labels_ == 0, self.labels_ == 1]) * weights
        alike = np.zeros((2, *counts.shape))
        _weigh_alike(counts, self.counts_.copy(), evidence, int(self.delta), alike)
        by_class = evidence.sum(axis=1)
        totals = self.smoothing * counts.shape[1] + by_class[:, None]
        priors = label_priors(by_class, self.smoothing)[:, None]
        absent, present = priors * (self.smoothing + alike) / np.where(totals > 0, totals, 1)
        return MultiLabelOutput(present >= absent, label_posterior(absent, present))


@uncounted
def _weigh_alike(
    counts: Ints, training_counts: Ints, evidence: Floats, delta: int, alike: Floats
) -> None:
    n_rows, n_labels = training_counts.shape
    work = 0
    for query in range(len(counts)):
        work = paced(work + training_counts.size)
        for row in range(n_rows):
            widest = 0
            for label in range(n_labels):
                widest = max(widest, abs(counts[query, label] - training_counts[row, label]))
            if widest <= delta:
                for label in range(n_labels):
                    is_same = counts[query, label] == training_counts[row, label]
                    alike[0, query, label] += is_same * evidence[0, row, label]
                    alike[1, query, label] += is_same * evidence[1, row, label]
