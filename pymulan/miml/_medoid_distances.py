"""Bags as rows of their distances from medoids, so that any flat learner can run on bags."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._util import SEED, Array, Floats, check_parameters, parameter, seed_of, with_parameters
from ..data import DataError
from ._bags import Bags
from ._guests import guest_scores
from ._hausdorff import DISTANCE, hausdorff
from ._medoids import SHARE, medoid_distances, whole_group
from ._preprocessing import PREPROCESS, Preprocessing
from ._summary import BagsToRows, bag_features


@with_parameters
class MedoidDistances(BagsToRows):
    """Turns each bag into one row of its Hausdorff distances from medoids of the training bags.

    It is the first step of `MIMLSVM`, for any learner of rows, and scales to many bags as that
    does. Labels are not looked at.

    Parameters
    ----------
    medoid_share : float, default=0.2
        The number of medoids, as a share of the training bags.
    distance : {"maximal", "average", "minimal"}, default="average"
        Which Hausdorff distance, as in `hausdorff_distances`.
    preprocess : str or None, default="auto"
        How instances are rescaled, as in `MIMLSVMPlus`.
    random_state : int or None, default=1
        Seeds the first medoids.

    Attributes
    ----------
    medoid_indices_ : ndarray of shape (n_medoids,)
        Each column's medoid, as its position among the training bags.
    n_features_in_ : int
        The number of an instance's features.

    Examples
    --------
    >>> bags = [[[0.0]], [[1.0], [2.0]], [[3.0]]]
    >>> MedoidDistances(0.3, "minimal", preprocess=None).fit_transform(bags).tolist()
    [[1.0], [0.0], [1.0]]
    """

    medoid_share: float = parameter(SHARE, default=0.2)
    distance: str = parameter(DISTANCE, default="average")
    preprocess: str | None = parameter(PREPROCESS, default="auto", kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the medoids.

        Parameters
        ----------
        X : MultiLabelInstances, or list of arrays or frames
            The bags.
        y : array-like or None, default=None
            Ignored.

        Returns
        -------
        self
            The fitted transformer.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """Choose the medoids, and keep the distances that were measured on the way.

        Parameters
        ----------
        X : MultiLabelInstances, or list of arrays or frames
            The bags.
        y : array-like or None, default=None
            Ignored.

        Returns
        -------
        ndarray of shape (n_bags, n_medoids)
            What `transform` gives, but for rounding.
        """
        check_parameters(self)
        features = bag_features(X, "MedoidDistances")
        features.check_no_text()
        if not len(features):
            raise DataError("MedoidDistances cannot choose medoids without bags")
        self.preprocessing_ = Preprocessing.fitted(features, self.preprocess)
        bags = self.preprocessing_.bags(features)
        everyone = whole_group(bags, self.medoid_share)
        self.medoid_indices_, distances = medoid_distances(
            "MedoidDistances", bags, [everyone], self.distance, seed_of(self)
        )
        self.medoids_ = bags.take(self.medoid_indices_)
        self._remember_inputs(features, X)
        return distances

    def transform(self, X: Any) -> Floats:
        """Measure each bag's distances.

        Parameters
        ----------
        X : MultiLabelInstances, or list of arrays or frames
            Bags with the columns seen in `fit`.

        Returns
        -------
        ndarray of shape (n_bags, n_medoids)
            The distances, between rescaled instances.
        """
        return hausdorff(self._bags(X), self.medoids_, self.distance)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Names such as `distance(bag 17)`, after the medoids' positions in training.

        Parameters
        ----------
        input_features : array-like of str or None, default=None
            Ignored.

        Returns
        -------
        ndarray of str
            A name for each column.
        """
        check_is_fitted(self)
        return np.array([f"distance(bag {bag})" for bag in self.medoid_indices_], dtype=object)

    def _bags(self, X: Any) -> Bags:
        features = bag_features(self._conform(X), "MedoidDistances")
        return self.preprocessing_.bags(features)

    def _score_instances(self, X: Any, score: Callable[[Any], Floats]) -> Floats:
        return guest_scores(self._bags(X), self.medoids_, self.distance, score)
