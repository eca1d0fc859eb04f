"""ML-kNN: Bayes' rule on the number of neighbours that have a label."""

import numpy as np

from ..._util import FLAG, SEED, Floats, JavaRandom, integer, number, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from .._output import MultiLabelOutput
from ._base import NeighbourLearner


@with_parameters
class MLkNN(NeighbourLearner):
    """Learns, for each label, how likely it is given how many of the k nearest rows have it.

    Numeric features are scaled to their training range, nominal ones differ by 0 or 1, and a
    training row is not its own neighbour. From Zhang and Zhou, "ML-KNN: A lazy learning
    approach to multi-label learning" (2007).

    Where both outcomes are exactly as likely Mulan tosses an unseeded coin; here it is tossed
    once for each label and count, while fitting. Each label learns from its known cells.

    Parameters
    ----------
    k : int, default=10
        The number of neighbours.
    smoothing : float, default=1.0
        The count added to every frequency.
    random_state : int or None, default=1
        The seed for ties.
    corrected : bool, default=True
        Use the row weights, which Mulan ignores: in the neighbours' votes, and in all that is
        learnt from them. Also count dates in the distance.

    Attributes
    ----------
    posteriors_ : ndarray of shape (n_labels, k + 1)
        The confidence in each label, given that 0 to `k` neighbours have it.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.MLkNN(k=5).build(pm.load("outings")).posteriors_.shape
    (5, 6)
    """

    k: int = parameter(integer(1), default=10)
    smoothing: float = parameter(number(0), default=1.0)
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = self._keep(data)
        counts = self.search_.label_counts(None, self.k, data.Y, data.weights)
        shape = (2, data.n_labels, self.k + 1)
        cells = np.ravel_multi_index((data.Y == 1, np.arange(data.n_labels), counts), shape)
        weights = data.known * data.weights[:, None]
        frequencies = np.bincount(cells.ravel(), weights.ravel(), np.prod(shape)).reshape(shape)
        totals = self.smoothing * (self.k + 1) + frequencies.sum(axis=2, keepdims=True)
        likelihoods = (self.smoothing + frequencies) / np.where(totals > 0, totals, 1)
        priors = label_priors(frequencies.sum(axis=2), self.smoothing)
        self._tabulate(*priors[:, :, None] * likelihoods)

    def _tabulate(self, absent: Floats, present: Floats) -> None:
        """From the joint probabilities of each count (labels x k + 1) and each outcome."""
        self.posteriors_ = label_posterior(absent, present)
        self.decisions_ = present > absent
        tied = (present == absent) & (present > 0)
        self.decisions_[tied] = JavaRandom(self._seed).reals(int(tied.sum())) < 0.5

    def _predict(self, features: Features) -> MultiLabelOutput:
        n_labels, n_counts = self.posteriors_.shape
        counts = self.search_.label_counts(features, n_counts - 1, self.labels_, self._weights)
        cells = np.arange(n_labels), counts
        return MultiLabelOutput(self.decisions_[cells], self.posteriors_[cells])


def label_priors(totals: Floats, smoothing: float) -> Floats:
    """2 x labels: the smoothed probabilities that each label is absent, and present."""
    present = (smoothing + totals[1]) / (2 * smoothing + totals.sum(axis=0))
    return np.stack([1 - present, present])


def label_posterior(absent: Floats, present: Floats) -> Floats:
    """The share of `present` in the sum of both; 0 where both vanish."""
    total = present + absent
    return present / np.where(total > 0, total, 1)
