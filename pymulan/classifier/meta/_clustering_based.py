"""A member for each cluster of the rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans

from ..._util import (
    FLAG,
    JOBS,
    LEARNER,
    Constraint,
    Estimator,
    Floats,
    Ints,
    Matrix,
    canonical_matrix,
    column_ranges,
    is_estimator,
    parallel_map,
    parameter,
    with_parameters,
)
from ...data import Features, MultiLabelInstances
from ...singlelabel import PlainEncoding, seeded_clone, weight_arguments
from .._base import MultiLabelLearner
from .._offers import Offers, offers_of
from .._output import MultiLabelOutput
from ..transformation import LabelPowerset, member_or_default

_DEFAULT_CLUSTERS = 5

_CLUSTERER = Constraint(
    lambda value: (
        is_estimator(value) and hasattr(value, "fit_predict") and hasattr(value, "predict")
    ),
    "a clusterer that can place new rows, such as KMeans(5),",
)


@dataclass(frozen=True)
class Centres:
    """What k-means learnt, as a plain array that opens whatever scikit-learn's version."""

    centres: Floats

    def predict(self, points: Matrix) -> Ints:
        return ((self.centres**2).sum(axis=1) - 2 * (points @ self.centres.T)).argmin(axis=1)


@with_parameters
class ClusteringBased(MultiLabelLearner):
    """Clusters the rows by their features, and lets each cluster's own member predict for it.

    The clusterer sees the features imputed, one-hot encoded and scaled to a range of 1. A row
    that falls in a cluster without training rows goes to the largest one. Mulan's clusterers are
    Weka's, so its clusters differ. From Nasierding, Tsoumakas and Kouzani, "Clustering Based
    Multi-Label Classification for Image Annotation and Retrieval" (2009).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The member; None means `LabelPowerset(J48())`.
    clusterer : estimator or None, default=None
        One of scikit-learn's that has `predict`; None means `KMeans(5)`, or one cluster per row if
        the rows are fewer. It gets a seed if it has none.
    n_jobs : int or None, default=None
        The number of members fitted at once.
    corrected : bool, default=True
        Handed to the `LabelPowerset` that stands for a `learner` of None.

    Attributes
    ----------
    members_ : list of MultiLabelLearner
        The fitted member of each cluster that has training rows, the largest cluster first.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> from sklearn.cluster import KMeans
    >>> len(pm.ClusteringBased(clusterer=KMeans(2)).build(pm.load("outings")).members_)
    2
    """

    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)
    clusterer: Estimator | None = parameter(_CLUSTERER, default=None)
    n_jobs: int | None = parameter(JOBS, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    @property
    def offers(self) -> Offers:
        return replace(offers_of(self.learner), rows=True, bags=False, text=False)

    def _fit(self, data: MultiLabelInstances) -> None:
        usable = data.known.any(axis=1) & (data.weights > 0)
        default = KMeans(min(_DEFAULT_CLUSTERS, len(data)))
        self.clusterer_ = seeded_clone(default if self.clusterer is None else self.clusterer)
        self.encoding_ = PlainEncoding.imputing(_as_sparse(data.features))
        encoded = self.encoding_.transform(_as_sparse(data.features))
        lowest, highest = column_ranges(encoded)
        # Only a column without zeros is shifted, so that sparse rows stay sparse.
        self.shifts_ = np.where((lowest > 0) | (highest < 0), lowest, 0.0)
        self.spans_ = np.where(highest > lowest, highest - lowest, np.inf)
        points = self._points(data.features)
        self.clusterer_.fit(points, **weight_arguments(self.clusterer_, data.weights))

        if self.clusterer is None:
            self.clusterer_ = Centres(self.clusterer_.cluster_centers_)
        clusters = self.clusterer_.predict(points)
        found, sizes = np.unique(clusters[usable] if usable.any() else clusters, return_counts=True)
        self.clusters_ = found[np.argsort(-sizes, kind="stable")]
        places = self._places(clusters)
        learner = LabelPowerset(corrected=self.corrected) if self.learner is None else self.learner

        def fit_member(place: int) -> MultiLabelLearner:
            return member_or_default(learner).build(data.take(places == place))

        self.members_ = list(parallel_map(fit_member, range(len(found)), self.n_jobs))

    def _points(self, features: Features) -> Matrix:
        """What the clusterer sees: stored the same way for sparse and dense features."""
        points = self.encoding_.transform(_as_sparse(features))
        points.data = (points.data - self.shifts_[points.indices]) / self.spans_[points.indices]
        takes_sparse = self.clusterer is None or self.clusterer.__sklearn_tags__().input_tags.sparse
        return canonical_matrix(points).copy() if takes_sparse else points.toarray()

    def _places(self, clusters: Ints) -> Ints:
        """The member for each cluster number; the first, which is the largest, if it has none."""
        return (clusters[:, None] == self.clusters_).argmax(axis=1)

    def _predict(self, features: Features) -> MultiLabelOutput:
        if len(features) == 0:
            return self.members_[0].make_prediction(features)
        places = self._places(self.clusterer_.predict(self._points(features)))
        outputs = [
            self.members_[place].make_prediction(features.take(places == place))
            for place in np.unique(places)
        ]
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in outputs])
            for name in outputs[0]._arrays()
        }
        return replace(outputs[0], **joined).take(np.argsort(np.argsort(places, kind="stable")))


def _as_sparse(features: Features) -> Features:
    return Features(sparse.csr_array(features.matrix), features.attributes)
