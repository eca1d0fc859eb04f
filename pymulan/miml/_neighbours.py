"""Learners on each bag's nearest bags: MIML-kNN, and a random walk among them."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lgmres
from scipy.special import softmax

from .._util import Array, Floats, Ints, Matrix, integer, number, parameter, with_parameters
from ..data import DataError, Features, MultiLabelInstances
from ._bags import Bags
from ._base import FIXED_DECISION, BagLearner
from ._hausdorff import hausdorff
from ._least_squares import least_squares
from ._limits import MOST_EXACT_BAGS, check_pairs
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
        self.votes_ = data.weights[:, None] * (data.Y == 1)
        self.radii_, counts = np.empty(len(data), np.float32), np.zeros(data.Y.shape)
        for run, distances in _own_distances("MIMLkNN", self.training_):
            cited = np.take_along_axis(distances, _nearest(distances, self.n_citers), axis=1)
            self.radii_[run] = cited.max(axis=1, initial=-np.inf, where=np.isfinite(cited))
            # Distances are symmetric, so these rows also say whom this run's bags cite.
            counts += (distances <= self.radii_[run, None]).T @ self.votes_[run]
            counts[run] += self._neighbours(distances) @ self.votes_
        self.coefficients_ = least_squares(counts, data.Y, data.weights)

    def _scores(self, features: Features) -> Floats:
        def scores(bags: Bags) -> Floats:
            distances = _distances(bags, self.training_)
            voices = self._neighbours(distances) + (distances <= self.radii_)
            return voices @ self.votes_ @ self.coefficients_

        return self.preprocessing_.bags(features).by_batches(scores, len(self.training_))

    def _neighbours(self, distances: Array) -> Floats:
        """Bags x training bags: 1 for a neighbour."""
        chosen = np.zeros(distances.shape)
        np.put_along_axis(chosen, _nearest(distances, self.n_neighbors), 1, axis=1)
        return np.where(np.isfinite(distances), chosen, 0)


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
        runs = _own_distances("MarkovMIML", self.training_)
        found = [self._neighbours(distances) for _, distances in runs]
        nearest, near = map(np.vstack, zip(*found, strict=True))
        if len(data) == 1:
            near[:] = 0
        self.width_ = float(near.mean(where=np.isfinite(near))) or 1.0
        onward = (1 - self.restart) * self._steps(nearest, near)
        self.walk_scores_ = _walk(onward, self.restart * signs(data.Y))

    def _scores(self, features: Features) -> Floats:
        def scores(bags: Bags) -> Floats:
            steps = self._steps(*self._neighbours(_distances(bags, self.training_)))
            return steps @ self.walk_scores_

        return self.preprocessing_.bags(features).by_batches(scores, len(self.training_))

    def _neighbours(self, distances: Array) -> tuple[Ints, Array]:
        """Each bag's nearest training bags, and their distances."""
        nearest = _nearest(distances, self.n_neighbors)
        return nearest, np.take_along_axis(distances, nearest, axis=1)

    def _steps(self, nearest: Ints, near: Array) -> Matrix:
        """Bags x training bags: the probability of each step."""
        squares = (near.astype(np.float64) / self.width_) ** 2
        chances = softmax(np.log(self.weights_[nearest]) - squares, axis=1)
        starts = np.arange(len(nearest) + 1) * nearest.shape[1]
        shape = len(nearest), len(self.training_)
        return sparse.csr_array((chances.ravel(), nearest.ravel(), starts), shape=shape)


def _walk(onward: Matrix, restarts: Floats) -> Floats:
    """The X that equals `restarts + onward @ X`."""
    system = sparse.eye_array(len(restarts)) - onward
    if len(restarts) <= MOST_EXACT_BAGS:
        return np.linalg.solve(system.toarray(), restarts)
    solutions, failures = zip(*(lgmres(system, b, rtol=1e-10) for b in restarts.T), strict=True)
    if any(failures):
        raise DataError("MarkovMIML: the walk did not settle; raise restart")
    return np.column_stack(solutions)


def _own_distances(owner: str, training: Bags) -> Iterator[tuple[slice, Array]]:
    """Runs of the training bags, with their distances from all. A bag's own is infinite."""
    check_pairs(owner, training, training.n_instances)
    for run, bags in training.batches(len(training)):
        distances = _distances(bags, training)
        np.fill_diagonal(distances[:, run], np.inf)
        yield run, distances


def _distances(bags: Bags, training: Bags) -> Array:
    """In single precision, so that equal distances tie."""
    distances = hausdorff(bags, training, "average")
    if (farthest := distances.max(initial=0)) > float(np.finfo(np.float32).max):
        raise DataError(f"two bags lie {farthest:.0e} apart, too far to compare; rescale them")
    return distances.astype(np.float32)


def _nearest(distances: Array, count: int) -> Ints:
    """The columns of each row's least distances, in order. The earlier wins a tie."""
    # Distances have the order of their bits, so one whole number can rank by both.
    keys = distances.view(np.uint32).astype(np.int64) << 31
    keys += np.arange(keys.shape[1])
    keys.partition(min(count, keys.shape[1] - 1), axis=1)
    return np.sort(keys[:, :count], axis=1) % 2**31
