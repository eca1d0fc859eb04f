"""E-MIMLSVM+: related labels share part of their SVM."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from .._util import (
    POSITIVE,
    SEED,
    SEQUENCE,
    Array,
    Floats,
    Ints,
    integer,
    number,
    parameter,
    with_parameters,
)
from ..data import MISSING_LABEL, Features, MultiLabelInstances
from ._base import FIXED_DECISION, BagLearner
from ._instance_kernel import GAMMA, NORMALIZATION, Columns, InstanceKernel
from ._limits import LANDMARKS, chosen_landmarks
from ._mapped_bags import MappedBags, mapped_scores
from ._preprocessing import PREPROCESS
from ._svm import CLASS_WEIGHT, LinearScores, fit_kernel_svms, fit_sharing_svms, svm_costs

_UNCORRELATED = 1e-9


@with_parameters
class EMIMLSVMPlus(BagLearner):
    """`MIMLSVMPlus` in which a cluster of correlated labels is learned by one multi-task SVM.

    Its examples are (bag, label) pairs, and its kernel is (1/μ + [l = l']) K; a label that is alone
    gets the plain SVM. From Li, Ji, Kumar, Ye and Zhou, "Drosophila Gene Expression Pattern
    Annotation through Multi-Instance Multi-Label Learning" (2012). Labels join clusters in order of
    positive correlation (the earlier pair, on a tie), while a cluster has room.

    Parameters
    ----------
    C : float, default=10
        The cost of a slack.
    gamma : float or "median", default="median"
        The Gaussian's γ; "median" is 1 / the median squared distance of instances.
    preprocess : str or None, default="standard"
        How instances are rescaled, as in `MIMLSVMPlus`.
    normalization : {"sum", "mean", "cosine"}, default="cosine"
        How the kernel of two bags is normalised, as in `MIMLSVMPlus`.
    class_weight : {"ratio"} or None, default=None
        "ratio" multiplies the cost of positive bags by negatives / positives.
    decision : {"auto", "top", "sign"}, default="auto"
        How scores become labels, as in `MIMLSVMPlus`.
    power : float, default=1
        The power of the instance kernel.
    spatial_features : list of int or str, or None, default=None
        Names or positions of columns that skip `preprocess` and have their own γ.
    spatial_gamma : float or "median", default="median"
        The γ of those columns.
    mu : float, default=1
        μ; the smaller, the more alike a cluster's models.
    max_cluster_size : int, default=3
        The most labels in a cluster. The exact kernel's memory grows with its square.
    n_landmarks : int, "auto" or None, default="auto"
        How many instances approximate the kernel, as in `MIMLSVMPlus`. With a cluster of three
        labels, "auto" is exact up to 3,663 bags.
    random_state : int or None, default=1
        Seeds the landmarks.

    Attributes
    ----------
    clusters_ : list of ndarray
        The labels' positions in each cluster.
    gamma_ : float
        The value of γ.
    n_landmarks_ : int or None
        The number of landmarks, or None if the kernel is exact.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    Only the kernel and the class weights rest on the authors' work. The clustering of labels is our
    own, as is one μ and C for all clusters. They use k-means under the correlation distance, and
    tune both for each cluster. Our figures should not be quoted as those of the published
    algorithm.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> [cluster.tolist() for cluster in EMIMLSVMPlus().build(train).clusters_]
    [[0], [1, 2, 3]]
    """

    C: float = parameter(POSITIVE, default=10)
    gamma: float | str = parameter(GAMMA, default="median")
    preprocess: str | None = parameter(PREPROCESS, default="standard")
    normalization: str = parameter(NORMALIZATION, default="cosine")
    class_weight: str | None = parameter(CLASS_WEIGHT, default=None)
    decision: str = parameter(FIXED_DECISION, default="auto")
    power: float = parameter(number(1), default=1)
    spatial_features: Columns = parameter(SEQUENCE, default=None)
    spatial_gamma: float | str = parameter(GAMMA, default="median")
    mu: float = parameter(POSITIVE, default=1)
    max_cluster_size: int = parameter(integer(1), default=3)
    n_landmarks: int | str | None = parameter(LANDMARKS, default="auto", kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.kernel_ = InstanceKernel.of_learner(self, data.features)
        self.gamma_, bags = self.kernel_.gamma, self.kernel_.bags(data.features)
        self.clusters_ = cluster_labels(data.Y, self.max_cluster_size)
        self.n_landmarks_ = chosen_landmarks(self, bags, max(map(len, self.clusters_)))
        mapped = MappedBags.of(bags, self.normalization, self.n_landmarks_, self._seed)
        fit = _fit_on_kernel if self.n_landmarks_ is None else fit_sharing_svms
        costs = svm_costs(data.Y, data.weights, self.C, self.class_weight)
        coefficients = np.zeros((mapped.matrix.shape[1], data.n_labels))
        intercepts = np.zeros(data.n_labels)
        for labels in self.clusters_:
            sharing = (len(labels) > 1) / self.mu + np.eye(len(labels))
            svm = fit(mapped.matrix, data.Y[:, labels], costs[:, labels], sharing)
            coefficients[:, labels], intercepts[labels] = svm.coefficients, svm.intercepts
        self.map_, self.svms_ = mapped.map, LinearScores(coefficients, intercepts)

    def _scores(self, features: Features) -> Floats:
        return mapped_scores(self.map_, self.svms_, self.kernel_.bags(features))


def _fit_on_kernel(kernel: Floats, Y: Array, costs: Floats, sharing: Floats) -> LinearScores:
    pair_kernel = np.asarray(np.kron(sharing, kernel), dtype=np.float64)
    svm = fit_kernel_svms(pair_kernel, Y.T.reshape(-1, 1), costs.T.reshape(-1, 1))
    return LinearScores(svm.coefficients.reshape(len(sharing), -1).T @ sharing, svm.intercepts)


def cluster_labels(Y: Array, max_size: int) -> list[Ints]:
    """Single linkage on the labels' positive correlations, skipping joins that exceed a size."""
    correlation = pd.DataFrame(np.where(Y == MISSING_LABEL, np.nan, Y)).corr().to_numpy()
    firsts, seconds = np.nonzero(np.triu(correlation > _UNCORRELATED, k=1))
    clusters = DisjointSet(range(Y.shape[1]))
    for pair in np.argsort(-correlation[firsts, seconds], kind="stable"):
        first, second = int(firsts[pair]), int(seconds[pair])
        if clusters.subset_size(first) + clusters.subset_size(second) <= max_size:
            clusters.merge(first, second)
    return [np.array(labels) for labels in sorted(map(sorted, clusters.subsets()))]
