"""MIMLRBF: a radial basis network whose centres are bags."""

import math

import numpy as np

from .._util import POSITIVE, SEED, Floats, Ints, parameter, with_parameters
from ..data import Features, MultiLabelInstances
from ._bags import Bags
from ._base import FIXED_DECISION, BagLearner
from ._guests import guest_scores
from ._hausdorff import hausdorff
from ._least_squares import least_squares
from ._limits import MOST_EXACT_BAGS
from ._medoids import SHARE, Group, medoid_distances
from ._preprocessing import PREPROCESS, Preprocessing


@with_parameters
class MIMLRBF(BagLearner):
    """Fits least squares on Gaussians of a bag's distances to the medoids of each label's bags.

    Distances are average Hausdorff, and a bag that is the medoid of two labels is two centres.
    From Zhang and Wang's MIMLRBF (2009).

    Parameters
    ----------
    medoid_share : float, default=0.1
        The number of a label's medoids, as a share of the bags that have it, rounded up. Beyond
        8,192 bags the labels share at most 1,000, chosen from samples, though each keeps one.
    width : float, default=0.6
        The Gaussians' σ, as a multiple of the mean distance between medoids.
    preprocess : str or None, default="auto"
        How instances are rescaled, as in `MIMLSVMPlus`.
    decision : {"auto", "top", "sign"}, default="sign"
        How scores become labels, as in `MIMLSVMPlus`.
    random_state : int or None, default=1
        Seeds the first medoids, and any samples.

    Attributes
    ----------
    sigma_ : float
        The Gaussians' σ.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    This rests on the recorded outputs of the authors' program on the same medoids, not on a full
    reading of the paper. The tie rules, the medoid search and the scaling are our own choices.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> MIMLRBF().build(train).make_prediction(test).bipartition.shape
    (60, 4)
    """

    medoid_share: float = parameter(SHARE, default=0.1)
    width: float = parameter(POSITIVE, default=0.6)
    preprocess: str | None = parameter(PREPROCESS, default="auto")
    decision: str = parameter(FIXED_DECISION, default="sign")
    random_state: int | None = parameter(SEED, default=1)

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.preprocessing_ = Preprocessing.fitted(data.features, self.preprocess)
        bags = self.preprocessing_.bags(data.features)
        groups = [self._group(np.flatnonzero(column)) for column in data.Y.T == 1 if column.any()]
        centres, distances = medoid_distances("MIMLRBF", bags, groups, "average", self._seed)
        pairs = max(1, len(centres) * (len(centres) - 1))
        spacing = distances[centres].sum() / pairs or _usual_distance(bags) or 1.0
        self.centres_, self.sigma_ = bags.take(centres), float(self.width * spacing)
        hidden = self._activations(distances)
        del distances  # The solver makes two more tables of this size.
        self.coefficients_ = least_squares(hidden, data.Y, data.weights)

    def _group(self, members: Ints) -> Group:
        # Rounded first, because 0.1 x 30 is a little over 3.
        return Group(members, max(1, math.ceil(round(self.medoid_share * len(members), 9))))

    def _scores(self, features: Features) -> Floats:
        def scores(bags: Bags) -> Floats:
            return self._scores_at(hausdorff(bags, self.centres_, "average"))

        return self.preprocessing_.bags(features).by_batches(scores, len(self.centres_))

    def _scores_within_bags(self, features: Features) -> Floats:
        bags = self.preprocessing_.bags(features)
        return guest_scores(bags, self.centres_, "average", self._scores_at)

    def _scores_at(self, distances: Floats) -> Floats:
        return self._activations(distances) @ self.coefficients_

    def _activations(self, distances: Floats) -> Floats:
        gaussians = np.exp(-0.5 * (distances / self.sigma_) ** 2)
        return np.column_stack([gaussians, np.ones(len(distances))])


def _usual_distance(bags: Bags) -> float:
    """The mean over all pairs or, of too many bags, over those of every so many."""
    some = bags.take(np.arange(0, len(bags), math.ceil(len(bags) / MOST_EXACT_BAGS)))
    return float(hausdorff(some, some, "average").mean())
