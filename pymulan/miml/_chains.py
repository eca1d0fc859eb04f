"""Ensembles of MIMLSVM+ chains, in random orders or along a tree of label dependence."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._util import (
    POSITIVE,
    SEED,
    SEQUENCE,
    Array,
    Floats,
    Ints,
    integer,
    number,
    one_of,
    parameter,
    stacked,
    with_parameters,
)
from ..data import Features, MultiLabelInstances, chi_squared
from ._bag_kernel import kernel_sums
from ._bags import Bags
from ._base import ANY_DECISION, THRESHOLD_FOLDS, BagLearner, held_out_scores
from ._dependency_tree import draw_tree, prim_tree
from ._draws import generator, sample_instances
from ._instance_kernel import GAMMA, NORMALIZATION, Columns, InstanceKernel
from ._limits import LANDMARKS, chosen_landmarks
from ._links import BagSums, Chains
from ._nystroem import NystroemMap
from ._preprocessing import PREPROCESS
from ._svm import CLASS_WEIGHT, svm_costs

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DEFAULT_CHAINS = 10


@with_parameters
class ECCMIMLSVMPlus(BagLearner):
    """Averages chains of `MIMLSVMPlus` models that take the labels in random orders.

    Each earlier label joins the bag as one more instance, all of whose (preprocessed) values are
    0 or 1; a decision value of at least 0 passes on a 1. Confidences are mean decision values.
    The kernel of the instances is computed once for all chains. As described by Li and Wang
    (2017), except that the threshold is fixed in training, not from the test set's labels.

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
    decision : {"auto", "top", "sign", "cardinality"}, default="cardinality"
        How scores become labels, as in `MIMLSVMPlus`.
    power : float, default=1
        The power of the instance kernel.
    spatial_features : list of int or str, or None, default=None
        Names or positions of columns that skip `preprocess` and have their own γ.
    spatial_gamma : float or "median", default="median"
        The γ of those columns.
    n_chains : int or None, default=None
        The number of chains; None means min(labels, 10).
    link : {"instance", "kernel"}, default="instance"
        "instance" is the paper's. Its kernel sees how many earlier labels are on, never which;
        "kernel" adds 0.1 z·z' on the vector z of earlier labels instead.
    train_on : {"true", "predicted"}, default="true"
        Whether links learn from the "true" earlier labels or from "predicted" ones. A missing label
        is always replaced by its prediction.
    random_state : int or None, default=1
        Seeds the orders, the folds of "cardinality", and the landmarks.
    n_landmarks : int, "auto" or None, default="auto"
        How many instances approximate the kernel, as in `MIMLSVMPlus`.

    Attributes
    ----------
    orders_ : ndarray of shape (n_chains, n_labels)
        The labels' positions in each chain's order.
    gamma_ : float
        The value of γ.
    n_landmarks_ : int or None
        The number of landmarks, or None if the kernel is exact.
    threshold_ : float
        The least score of a predicted label.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    This rests on Li and Wang (2017), read in full. The defaults, the class weights and the
    threshold are our own choices, as is taking mean decision values for confidences.

    Examples
    --------
    >>> import pymulan as pm
    >>> ECCMIMLSVMPlus(n_chains=3).build(pm.load("landscapes", split="train")).orders_.shape
    (3, 4)
    """

    C: float = parameter(POSITIVE, default=10)
    gamma: float | str = parameter(GAMMA, default="median")
    preprocess: str | None = parameter(PREPROCESS, default="standard")
    normalization: str = parameter(NORMALIZATION, default="cosine")
    class_weight: str | None = parameter(CLASS_WEIGHT, default=None)
    decision: str = parameter(ANY_DECISION, default="cardinality")
    power: float = parameter(number(1), default=1)
    spatial_features: Columns = parameter(SEQUENCE, default=None)
    spatial_gamma: float | str = parameter(GAMMA, default="median")
    n_chains: int | None = parameter(integer(1), default=None)
    link: str = parameter(one_of("instance", "kernel"), default="instance")
    train_on: str = parameter(one_of("true", "predicted"), default="true")
    random_state: int | None = parameter(SEED, default=1)
    n_landmarks: int | str | None = parameter(LANDMARKS, default="auto", kw_only=True)

    def _choose_orders(self, Y: Array, n_chains: int) -> Ints:
        shuffler = generator(self._seed)
        return np.array([shuffler.permutation(Y.shape[1]) for _ in range(n_chains)])

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.kernel_ = InstanceKernel.of_learner(self, data.features)
        self.gamma_, bags = self.kernel_.gamma, self.kernel_.bags(data.features)
        self.n_landmarks_ = chosen_landmarks(self, bags)
        n_chains = self.n_chains or min(data.n_labels, _DEFAULT_CHAINS)
        self.orders_ = self._choose_orders(data.Y, n_chains)
        codes = self.kernel_.codes()
        chains = Chains(
            self.orders_, kernel_sums(codes, codes), self.normalization, self.link, self.train_on
        )
        if self.n_landmarks_ is None:
            self.training_ = bags
        else:
            # The codes are landmarks too, since they may lie far from every instance.
            drawn = sample_instances(bags.instances, self.n_landmarks_, self._seed)
            landmarks = Bags.singletons(stacked([drawn.instances, codes.instances]))
            self.map_ = NystroemMap.through(landmarks, "sum")
            chains = replace(chains, code_vectors=self.map_.transform(codes))
        sums = self._sums(bags, chains)

        def fit(own: BagSums, Y: Array, weights: Floats) -> Chains:
            return chains.fitted(own, Y, svm_costs(Y, weights, self.C, self.class_weight))

        def score(training: Ints, held_out: Ints) -> Floats:
            columns = training if self.n_landmarks_ is None else None
            fitted = fit(sums.take(training, columns), data.Y[training], data.weights[training])
            return fitted.scores(sums.take(held_out, columns))

        self.chains_ = fit(sums, data.Y, data.weights)
        if self.decision == "cardinality":
            held_out = held_out_scores(data, THRESHOLD_FOLDS, self._seed, score)
            self.threshold_ = self._matching_threshold(data, held_out)

    def _scores(self, features: Features) -> Floats:
        chains, bags = self.chains_, self.kernel_.bags(features)
        width = len(chains.links[0][0].coefficients)
        return bags.by_batches(lambda batch: chains.scores(self._sums(batch, chains)), width)

    def _sums(self, bags: Bags, chains: Chains) -> BagSums:
        if chains.code_vectors is None:
            return BagSums.of(bags, self.training_, self.kernel_.codes())
        return BagSums.of_vectors(self.map_.transform(bags), chains.code_vectors, bags.sizes)


class ELDCTMIMLSVMPlus(ECCMIMLSVMPlus):
    """`ECCMIMLSVMPlus` with each chain ordered by the dependence between labels.

    From a random root, Prim's algorithm adds the label whose χ² with one already in the chain is
    largest (the first, on a tie). Roots are distinct, so there are never more chains than labels.
    From Li and Wang, "Multi-Instance Multi-Label Support Vector Machine Algorithm Based on Labeled
    Dependency Relation Ensemble Classifier Chain" (2017). Our reading of the paper's setting is
    `gamma=1e-5, preprocess=None, normalization="mean", class_weight="ratio"`.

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
    decision : {"auto", "top", "sign", "cardinality"}, default="cardinality"
        How scores become labels, as in `MIMLSVMPlus`.
    power : float, default=1
        The power of the instance kernel.
    spatial_features : list of int or str, or None, default=None
        Names or positions of columns that skip `preprocess` and have their own γ.
    spatial_gamma : float or "median", default="median"
        The γ of those columns.
    n_chains : int or None, default=None
        The most chains; None means 10.
    link : {"instance", "kernel"}, default="instance"
        How a link sees the earlier labels, as in `ECCMIMLSVMPlus`.
    train_on : {"true", "predicted"}, default="true"
        Which earlier labels a link learns from, as in `ECCMIMLSVMPlus`.
    random_state : int or None, default=1
        Seeds the roots, the folds of "cardinality", and the landmarks.
    n_landmarks : int, "auto" or None, default="auto"
        How many instances approximate the kernel, as in `MIMLSVMPlus`.

    Attributes
    ----------
    chi_squared_ : ndarray of shape (n_labels, n_labels)
        The χ² of each pair (equation 7), without row weights.
    orders_ : ndarray of shape (n_chains, n_labels)
        The labels' positions in each chain's order.
    gamma_ : float
        The value of γ.
    n_landmarks_ : int or None
        The number of landmarks, or None if the kernel is exact.
    threshold_ : float
        The least score of a predicted label.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    This rests on Li and Wang (2017), read in full. The defaults, the class weights and the
    threshold are our own choices, as is taking mean decision values for confidences.

    The published figures on Scene were reproduced. Those on Reuters were not reproduced at the
    paper's setting, and their coverage is more than their ranking loss allows. Nor was the gain
    from chains: on both data sets, no chain ensemble has a higher average precision than
    `MIMLSVMPlus` with the same kernel, and orders by χ² do no better than random ones.

    Examples
    --------
    >>> import pymulan as pm
    >>> model = ELDCTMIMLSVMPlus().build(pm.load("landscapes", split="train"))
    >>> sorted(model.orders_[:, 0].tolist())
    [0, 1, 2, 3]
    """

    def _choose_orders(self, Y: Array, n_chains: int) -> Ints:
        self.chi_squared_ = chi_squared(Y)
        roots = generator(self._seed).permutation(Y.shape[1])[:n_chains]
        return np.array([prim_tree(self.chi_squared_, root)[0] for root in roots])

    def plot_dependency_tree(self, chain: int = 0, ax: "Axes | None" = None) -> "Axes":
        """Draw the tree that orders a chain: labels numbered in order, edges marked with χ².

        Parameters
        ----------
        chain : int, default=0
            The chain's row in `orders_`.
        ax : matplotlib.axes.Axes or None, default=None
            Where to draw; None makes a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes drawn on.
        """
        check_is_fitted(self)
        if not 0 <= chain < len(self.orders_):
            raise ValueError(f"chain must be from 0 to {len(self.orders_) - 1}, not {chain}")
        return draw_tree(self.chi_squared_, self.orders_[chain, 0], self.label_names_, ax)
