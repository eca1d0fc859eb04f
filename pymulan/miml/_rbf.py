"""MIMLRBF: a radial basis network whose centres are bags."""

import math

import numpy as np

from .._util import POSITIVE, SEED, Floats, Ints, parameter, with_parameters
from ..data import Features, MultiLabelInstances
from ._base import FIXED_DECISION, BagLearner
from ._hausdorff import SHARE, hausdorff, medoids
from ._least_squares import least_squares
from ._preprocessing import PREPROCESS, Preprocessing


@with_parameters
class MIMLRBF(BagLearner):
    """Fits least squares on Gaussians of a bag's distances to the medoids of each label's bags.

    Distances are average Hausdorff, and a bag that is the medoid of two labels is two centres.
    From Zhang and Wang's MIMLRBF (2009).

    Parameters
    ----------
    medoid_share : float, default=0.1
        The number of a label's medoids, as a share of the bags that have it, rounded up.
    width : float, default=0.6
        The Gaussians' σ, as a multiple of the mean distance between medoids.
    preprocess : str or None, default="auto"
        How instances are rescaled, as in `MIMLSVMPlus`.
    decision : {"auto", "top", "sign"}, default="sign"
        How scores become labels, as in `MIMLSVMPlus`.
    random_state : int or None, default=1
        Seeds the first medoids.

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
        distances = hausdorff(bags, bags, "average")
        centres = np.empty(0, dtype=np.intp)
        for column in data.Y.T == 1:
            if column.any():
                centres = np.append(centres, self._medoids(distances, np.flatnonzero(column)))
        pairs = max(1, len(centres) * (len(centres) - 1))
        spacing = distances[np.ix_(centres, centres)].sum() / pairs or distances.mean() or 1.0
        self.centres_, self.sigma_ = bags.take(centres), float(self.width * spacing)
        hidden = self._activations(distances[:, centres])
        self.coefficients_ = least_squares(hidden, data.Y, data.weights)

    def _medoids(self, distances: Floats, members: Ints) -> Ints:
        # Rounded first, because 0.1 x 30 is a little over 3.
        count = math.ceil(round(self.medoid_share * len(members), 9))
        return members[medoids(distances[np.ix_(members, members)], max(1, count), self._seed)]

    def _scores(self, features: Features) -> Floats:
        distances = hausdorff(self.preprocessing_.bags(features), self.centres_, "average")
        return self._activations(distances) @ self.coefficients_

    def _activations(self, distances: Floats) -> Floats:
        gaussians = np.exp(-0.5 * (distances / self.sigma_) ** 2)
        return np.column_stack([gaussians, np.ones(len(distances))])
