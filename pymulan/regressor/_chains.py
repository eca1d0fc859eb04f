"""Regressors that each see the targets before their own, alone or as an ensemble."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from .._util import (
    FLAG,
    JOBS,
    REGRESSOR,
    SEED,
    SEQUENCE,
    Estimator,
    Ints,
    JavaRandom,
    integer,
    parallel_map,
    parameter,
    with_parameters,
)
from ..classifier import ChainLayout, MultiLabelOutput, bootstrap_rows, chain_order
from ..data import Features, MultiLabelInstances
from ._base import MultiTargetRegressor, check_targets_known
from ._stages import TRAIN_ON, fit_and_pass_on

_IN_A_SAMPLE = "every row of a bootstrap sample; use bootstrap=False"


@with_parameters
class RegressorChain(MultiTargetRegressor):
    """Fits one regressor per target, on the features and the targets earlier in a chain.

    Prediction feeds each estimate forward; output columns keep the data's order. From
    Spyromitros-Xioufis, Tsoumakas, Groves and Vlahavas, "Multi-target regression via input space
    expansion: treating targets as inputs" (2016).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base regressor; None means least squares.
    order : list of int or str, or None, default=None
        Every target once, by position or name; None means column order.
    train_on : {"true", "in-sample", "out-of-fold"}, default="true"
        What later links train on: the `"true"` targets, or the earlier links' `"in-sample"` or
        `"out-of-fold"` estimates.
    folds : int, default=3
        The number of folds for `"out-of-fold"`.
    corrected : bool, default=True
        Shuffle those folds, and let the base regressor's seed count in them. Mulan's folds fail on
        a file that is sorted.

    Attributes
    ----------
    order_ : ndarray of shape (n_targets,)
        The targets' positions, in the chain's order.
    target_means_ : ndarray of shape (n_targets,)
        The targets' training means, with which relative errors compare.
    label_names_ : list of str
        The targets' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> chain = RegressorChain(order=[1, 0]).fit([[0], [1], [2]], [[1, 0], [3, -1], [5, -2]])
    >>> chain.predict([[3]]).round(6).tolist()
    [[7.0, -3.0]]
    """

    estimator: Estimator | None = parameter(REGRESSOR, default=None)
    order: Sequence[int | str] | None = parameter(SEQUENCE, default=None)
    train_on: str = parameter(TRAIN_ON, default="true")
    folds: int = parameter(integer(2), default=3)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        self.order_ = chain_order("RegressorChain", self.order, data.label_names)
        self.layout_ = ChainLayout.of(data)
        self.links_ = []
        passed_on = data.Y.copy()
        for step, target in enumerate(self.order_):
            inputs = self.layout_.inputs(data.features, passed_on, self.order_[:step])
            column = self.layout_.column(target, self.order_[:step])
            link, passed_on[:, [target]] = fit_and_pass_on(
                self, inputs, data.select_labels([target]), column
            )
            self.links_.append(link)

    def _predict(self, features: Features) -> MultiLabelOutput:
        values = np.zeros((len(features), len(self.order_)))
        for step, (target, link) in enumerate(zip(self.order_, self.links_, strict=True)):
            inputs = self.layout_.inputs(features, values, self.order_[:step])
            values[:, [target]] = link.values(inputs)
        return MultiLabelOutput(values=values)


@with_parameters
class EnsembleOfRegressorChains(MultiTargetRegressor):
    """Averages regressor chains with distinct random orders.

    With few targets there are fewer orders than `n_estimators`, and then each is used once. From
    the same paper as `RegressorChain`.

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base regressor; None means least squares.
    n_estimators : int, default=10
        The number of chains.
    bootstrap : bool, default=True
        Fit each chain on rows drawn with replacement, in proportion to their weights.
    train_on : {"true", "in-sample", "out-of-fold"}, default="true"
        What later links train on, as in `RegressorChain`.
    folds : int, default=3
        The number of folds for `"out-of-fold"`.
    random_state : int or None, default=1
        The seed for the orders and the samples.
    n_jobs : int or None, default=None
        The number of chains fitted at once.
    corrected : bool, default=True
        Shuffle those folds, with the copies of a row together. Mulan's fail on a sorted file.

    Attributes
    ----------
    chains_ : list of RegressorChain
        The fitted chains.
    target_means_ : ndarray of shape (n_targets,)
        The targets' training means, with which relative errors compare.
    label_names_ : list of str
        The targets' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> X, Y = [[0], [1], [2]], [[1, 0], [3, -1], [5, -2]]
    >>> len(EnsembleOfRegressorChains(bootstrap=False).fit(X, Y).chains_)
    2
    """

    estimator: Estimator | None = parameter(REGRESSOR, default=None)
    n_estimators: int = parameter(integer(1), default=10)
    bootstrap: bool = parameter(FLAG, default=True)
    train_on: str = parameter(TRAIN_ON, default="true")
    folds: int = parameter(integer(2), default=3)
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        def fit_chain(draw: tuple[MultiLabelInstances, Ints]) -> RegressorChain:
            sample, order = draw
            # A bootstrap sample comes shuffled already, with the copies of each row together.
            shuffles = self.corrected and not self.bootstrap
            chain = RegressorChain(
                self.estimator, order.tolist(), self.train_on, self.folds, corrected=shuffles
            )
            return chain.build(sample)

        self.chains_ = list(parallel_map(fit_chain, self._draws(data), self.n_jobs))

    def _draws(self, data: MultiLabelInstances) -> Iterator[tuple[MultiLabelInstances, Ints]]:
        """Each chain's data and order."""
        random, used = JavaRandom(self._seed), set[bytes]()
        for _ in range(min(self.n_estimators, math.factorial(data.n_labels))):
            sample = self._sample(data, JavaRandom(random.signed_int())) if self.bootstrap else data
            order = random.permutation(data.n_labels)
            while order.tobytes() in used:
                order = random.permutation(data.n_labels)
            used.add(order.tobytes())
            yield sample, order

    def _sample(self, data: MultiLabelInstances, random: JavaRandom) -> MultiLabelInstances:
        if data.is_weighted:  # Mulan refuses weights.
            rows = bootstrap_rows(np.arange(len(data)), data.weights, random)
            data = replace(data, weights=np.ones(len(data)))
        else:
            rows = random.each_below(np.full(len(data), len(data)))
        if self.corrected and self.train_on == "out-of-fold":
            # Sorted, so that copies of a row mostly fall in one inner fold.
            places = JavaRandom(self._seed).permutation(len(data))
            rows = rows[np.argsort(places[rows])]
        sample = data.take(rows)
        check_targets_known(sample.Y, sample.weights, data.label_names, _IN_A_SAMPLE)
        return sample

    def _predict(self, features: Features) -> MultiLabelOutput:
        total = reduce(np.add, (chain.predict(features) for chain in self.chains_))
        return MultiLabelOutput(values=total / len(self.chains_))
