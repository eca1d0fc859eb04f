"""Learners on each bag's nearest bags: MIML-kNN, and a random walk among them."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from .._util import Array, Floats, Ints, Matrix, integer, number, parameter, with_parameters
from ..data import Features, MultiLabelInstances
from ._bags import Bags
from ._base import FIXED_DECISION, BagLearner
from ._hausdorff import hausdorff
from ._least_squares import least_squares
from ._preprocessing import PREPROCESS, Preprocessing
from ._svm import signs


@with_parameters
class MIMLkNN(BagLearner):
    """Counts labels among a bag's neighbours and citers, and maps the counts to scores.

    A citer is a training bag that has the bag among its own nearest, ties included. Of equally
    distant neighbours the earlier is taken, and a training bag is neither its own neighbour nor
    its own citer. Distances are average Hausdorff; the map is least squares without an intercept.
    From Zhang, "A k-Nearest Neighbor Based Multi-Instance Multi-Label Learning Algorithm" (2010).

    Parameters
    ----------
    n_neighbors : int, default=10
        How many nearest bags are counted.
    n_citers : int, default=20
        How many of its nearest bags a training bag cites.
    preprocess : str or None, default="auto"
        How instances are rescaled, as in `MIMLSVMPlus`.
    decision : {"auto", "top", "sign"}, default="sign"
        How scores become labels, as in `MIMLSVMPlus`.

    Attributes
    ----------
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    This rests on the recorded outputs of the authors' program, not on a full reading of the paper.
    The tie rules and the scaling are our own choices.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> MIMLkNN().build(train).make_prediction(test).bipartition.shape
    (60, 4)
    """

    n_neighbors: int = parameter(integer(1), default=10)
    n_citers: int = parameter(integer(0), default=20)
    preprocess: str | None = parameter(PREPROCESS, default="auto")
    decision: str = parameter(FIXED_DECISION, default="sign")

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.preprocessing_ = Preprocessing.fitted(data.features, self.preprocess)
        self.training_ = self.preprocessing_.bags(data.features)
        distances = _distances(self.training_, self.training_)
        cited = np.take_along_axis(distances, _nearest(distances, self.n_citers), axis=1)
        self.radii_ = cited.max(axis=1, initial=-np.inf, where=np.isfinite(cited))
        self.votes_ = data.weights[:, None] * (data.Y == 1)
        self.coefficients_ = least_squares(self._counts(distances), data.Y, data.weights)

    def _scores(self, features: Features) -> Floats:
        distances = _distances(self.preprocessing_.bags(features), self.training_)
        return self._counts(distances) @ self.coefficients_

    def _counts(self, distances: Array) -> Floats:
        voices = (distances <= self.radii_).astype(np.float64)
        voices[np.arange(len(voices))[:, None], _nearest(distances, self.n_neighbors)] += 1
        return np.where(np.isfinite(distances), voices, 0) @ self.votes_


@with_parameters
class MarkovMIML(BagLearner):
    """Scores a label by how often a random walk from the bag is at bags that have it.

    The walk steps to one of a bag's nearest training bags (the earlier, on a tie), in proportion to
    a Gaussian of their average Hausdorff distance, and restarts with a fixed probability. A score
    is the share of time at bags with the label, less that at bags without it.

    After Wu, Ng and Ye, "Markov-Miml" (2013). Bags are predicted independently of one another.

    Parameters
    ----------
    n_neighbors : int, default=10
        How many nearest bags the walk can step to.
    restart : float, default=0.7
        The probability of restarting after a step.
    preprocess : str or None, default="auto"
        How instances are rescaled, as in `MIMLSVMPlus`.
    decision : {"auto", "top", "sign"}, default="auto"
        How scores become labels, as in `MIMLSVMPlus`.

    Attributes
    ----------
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    Only the paper's abstract was read: a Markov chain ranks labels from the affinities of bags. The
    affinity, the neighbourhoods, the restart, the score and the defaults are our own. Our figures
    should not be quoted as those of the published algorithm.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> MarkovMIML().build(train).make_prediction(test).bipartition.shape
    (60, 4)
    """

    n_neighbors: int = parameter(integer(1), default=10)
    restart: float = parameter(number(0, 1, closed="right"), default=0.7)
    preprocess: str | None = parameter(PREPROCESS, default="auto")
    decision: str = parameter(FIXED_DECISION, default="auto")

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.preprocessing_ = Preprocessing.fitted(data.features, self.preprocess)
        self.training_, self.weights_ = self.preprocessing_.bags(data.features), data.weights
        distances = _distances(self.training_, self.training_)
        if len(data) == 1:
            distances[:] = 0
        near = np.take_along_axis(distances, _nearest(distances, self.n_neighbors), axis=1)
        self.width_ = float(near.mean(where=np.isfinite(near))) or 1.0
        onward = np.eye(len(data)) - (1 - self.restart) * self._steps(distances).toarray()
        self.walk_scores_ = np.linalg.solve(onward, self.restart * signs(data.Y))

    def _scores(self, features: Features) -> Floats:
        distances = _distances(self.preprocessing_.bags(features), self.training_)
        return self._steps(distances) @ self.walk_scores_

    def _steps(self, distances: Array) -> Matrix:
        """Bags x training bags: the probability of each step."""
        nearest = _nearest(distances, self.n_neighbors)
        near = np.take_along_axis(distances, nearest, axis=1).astype(np.float64)
        chances = softmax(np.log(self.weights_[nearest]) - (near / self.width_) ** 2, axis=1)
        starts = np.arange(len(nearest) + 1) * nearest.shape[1]
        return sparse.csr_array((chances.ravel(), nearest.ravel(), starts), shape=distances.shape)


def _distances(bags: Bags, training: Bags) -> Array:
    """In single precision, so that equal distances tie; infinite from a training bag to itself."""
    distances = hausdorff(bags, training, "average").astype(np.float32)
    if bags is training:
        np.fill_diagonal(distances, np.inf)
    return distances


def _nearest(distances: Array, count: int) -> Ints:
    return np.argsort(distances, axis=1, kind="stable")[:, :count]
