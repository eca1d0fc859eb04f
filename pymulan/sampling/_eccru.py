"""Ensembles of chains whose links each learn from equally many rows of both classes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._util import (
    CLASSIFIER,
    FLAG,
    JOBS,
    SEED,
    Estimator,
    Floats,
    Ints,
    JavaRandom,
    integer,
    number,
    parallel_map,
    parameter,
    with_parameters,
)
from ..classifier import (
    BinaryChain,
    ChainLayout,
    bootstrap_rows,
    declared_codes,
    predict_declared,
    random_order,
    reseeded_on,
)
from ..data import Features, MultiLabelInstances
from ._balancing import balanced_sample
from ._tuned import TUNE_FOR, TunedEnsemble

# Mulan starts every bootstrap and every undersampling afresh; its shuffles make them differ.
_INNER_SEED = 1


@with_parameters
class ECCRU(TunedEnsemble):
    """An ensemble of classifier chains whose every link learns from undersampled rows.

    Each chain has a random order and a bootstrap sample. Later links train on the earlier links'
    decisions, most of them for rows those never saw. A label is predicted when its mean confidence
    reaches its threshold. From Liu and Tsoumakas, "Making Classifier Chains Resilient to Class
    Imbalance" (2018).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    n_estimators : int, default=10
        The number of chains.
    tune_for : {"f-measure", "g-mean", "balanced-accuracy"} or None, default="f-measure"
        Each label's threshold is the one of 0.05, 0.1, ..., 0.95 that is best on the training rows
        in this measure, which may also be named as in `"MacroFMeasure"`; None means 0.5.
    random_state : int or None, default=1
        The seed of the draws.
    n_jobs : int or None, default=None
        The number of chains fitted at once.
    corrected : bool, default=True
        False gives Mulan's results. There a label that is constant in a sample is learnt from no
        rows. A label that no row has gets a threshold too, and one that scores 0 at every
        threshold is always predicted. The base learner's own seed is ignored.

    Attributes
    ----------
    thresholds_ : ndarray of shape (n_labels,)
        The least confidence at which each label is predicted. If tuned, it is the lowest on a tie,
        and infinite for a label that no training row has.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> ECCRU(pm.NaiveBayes(), n_estimators=3).build(pm.load("outings")).thresholds_.shape
    (5,)
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    n_estimators: int = parameter(integer(1), default=10)
    tune_for: str | None = parameter(TUNE_FOR, default="f-measure")
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit_members(self, data: MultiLabelInstances) -> None:
        def fit_chain(draw: tuple[Ints, Ints]) -> BinaryChain:
            rows, order = draw
            return self._fit_chain(replace(data.take(rows), weights=np.ones(len(rows))), order)

        self.chains_ = list(parallel_map(fit_chain, self._draws(data), self.n_jobs))

    def _chain_labels(self, data: MultiLabelInstances) -> list[Ints]:
        """The labels of each chain."""
        return [np.arange(data.n_labels)] * self.n_estimators

    def _draws(self, data: MultiLabelInstances) -> Iterator[tuple[Ints, Ints]]:
        """Each chain's rows and order."""
        random, rows = JavaRandom(self._seed), np.arange(len(data))
        for labels in self._chain_labels(data):
            rows = rows[JavaRandom(random.signed_int()).permutation(len(rows))]
            sample = bootstrap_rows(rows, data.weights, JavaRandom(_INNER_SEED))
            yield sample, labels[random_order(len(labels), random)]

    def _fit_chain(self, sample: MultiLabelInstances, order: Ints) -> BinaryChain:
        layout, Y, links = ChainLayout.of(sample, self.estimator), sample.Y.copy(), []
        for step, label in enumerate(order):
            earlier, is_reversed = order[:step], layout.is_reversed[[label]]
            codes = declared_codes(Y[:, label], is_reversed)
            rows, codes = balanced_sample(codes, 2, _INNER_SEED, corrected=self.corrected)
            cells = Y[rows]
            cells[:, label] = declared_codes(codes, is_reversed)
            balanced = sample.take(rows).with_labels(cells)
            estimator = reseeded_on(self.estimator, balanced.select_labels(order), self.corrected)
            links.append(layout.fit_link(estimator, balanced, label, earlier))
            inputs = layout.inputs(sample.features, Y, earlier)
            Y[:, [label]], _ = predict_declared(links[-1], inputs, is_reversed)
        return BinaryChain(layout, order, links)

    def _confidences(self, features: Features) -> Floats:
        total = sum(np.asarray(chain.predict(features).confidences) for chain in self.chains_)
        return total / np.bincount(np.concatenate([chain.order for chain in self.chains_]))


@with_parameters
class ECCRU23(ECCRU):
    """`ECCRU` with more chains for rare labels, whose links are cheap, and fewer for common ones.

    A label is in `n_estimators` times m / c chains, where c counts the rows of its rarer value and
    m is the mean of those counts. So later chains are shorter, and the last has at least two
    labels. These are ECCRU2 and ECCRU3 of Liu and Tsoumakas, "Making Classifier Chains
    Resilient to Class Imbalance" (2018).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    n_estimators : int, default=10
        The number of chains for a label of average rarity.
    tune_for : {"f-measure", "g-mean", "balanced-accuracy"} or None, default="f-measure"
        What each label's threshold is tuned for, as in `ECCRU`; None means 0.5.
    random_state : int or None, default=1
        The seed of the draws.
    n_jobs : int or None, default=None
        The number of chains fitted at once.
    corrected : bool, default=True
        False gives Mulan's results, with the faults named under `ECCRU`.
    theta_min : float, default=0.0
        The fewest chains for a label, as a multiple of `n_estimators`; each has at least one. 0 is
        ECCRU2, and 0.5 is ECCRU3, which Mulan calls the plus version.
    theta_max : float, default=10.0
        The most chains for a label, likewise.

    Attributes
    ----------
    thresholds_ : ndarray of shape (n_labels,)
        The least confidence at which each label is predicted, as in `ECCRU`.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> eccru3 = ECCRU23(pm.NaiveBayes(), n_estimators=4, theta_min=0.5)
    >>> eccru3.build(pm.load("outings")).thresholds_.shape
    (5,)
    """

    theta_min: float = parameter(number(0, 1), default=0.0, kw_only=True)
    theta_max: float = parameter(number(1), default=10.0, kw_only=True)

    def _chain_labels(self, data: MultiLabelInstances) -> list[Ints]:
        n_rarer = np.minimum((data.Y == 1).sum(axis=0), (data.Y == 0).sum(axis=0))
        varies, quotas = n_rarer > 0, np.full(data.n_labels, self.n_estimators)
        if varies.any():
            shares = self.n_estimators * n_rarer[varies].mean() / n_rarer[varies]
            least = max(1, self.n_estimators * self.theta_min)
            quotas[varies] = shares.clip(least, self.n_estimators * self.theta_max)
        n_chains = np.sort(quotas)[-2:].min()
        return [np.flatnonzero(quotas > chain) for chain in range(n_chains)]
