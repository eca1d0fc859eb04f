"""AdaBoost.M1 of a base learner."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._util import (
    ANYTHING,
    CLASSIFIER,
    FLAG,
    SEED,
    Estimator,
    Floats,
    Ints,
    JavaRandom,
    integer,
    parameter,
    sort_as_weka,
    with_parameters,
)
from ...data import Features
from .._adapter import fit_targets, traits_of
from .._base import ClassColumn, ClassModels, JoinedModels, most_probable
from .._bootstrap import WeightedRows
from .._known import known_rows
from .._rounding import sum_in_order
from .._row_weights import takes_weights
from .._scikit import ScikitClassifiers
from .._weka_learner import Setting, Switch, WekaClassLearner
from .._zero_r import ZeroR
from ._boosting import NO_ERROR, Round, boost, error_of, weighted_vote
from ._wrapper import WekaEnsemble, reseeded

_MOST_SAMPLES_IN_A_ROUND = 10


@dataclass(frozen=True)
class BoostedModels:
    """The members for one target, with their errors in training. A lone one speaks for itself."""

    members: list[ClassModels]
    errors: Floats
    n_classes: int
    tie_tolerance: float

    def distributions(self, features: Features) -> Floats:
        if len(self.members) == 1:
            return self.members[0].distributions(features)
        choices = (_choices(member, features, self.tie_tolerance)[0] for member in self.members)
        return weighted_vote(choices, self.errors, self.n_classes)[:, None]


@with_parameters
class AdaBoostM1(WekaEnsemble, WekaClassLearner):
    """Fits members in turn, each with more weight on the rows that the last one got wrong.

    A member's vote is the log of its odds of being right. Boosting ends at one that is perfect or
    wrong on half the weight, which is dropped unless it is the first; with many classes, a stump
    seldom gets further. Of equally probable classes the first is predicted. From Freund and
    Schapire, "Experiments with a New Boosting Algorithm" (1996).

    Parameters
    ----------
    estimator : classifier or None, default=None
        The member (Weka's -W): ours, Weka's or scikit-learn's. None means `DecisionStump()`.
    n_estimators : int, default=10
        The most members (-I).
    resample : bool, default=False
        Whether a member gets rows drawn by weight in place of the weights (-Q). One that takes no
        weights always does.
    weight_percent : int, default=100
        A member gets only the heaviest rows, which hold this share of the weight (-P).
    random_state : int or None, default=1
        Seeds the draws, or else the members (-S).
    corrected : bool, default=True
        Is handed to the default member.
    categorical_features : array-like of int, str or bool, or None, default=None
        The nominal columns of a plain array or frame, as positions, names or a mask.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes: sorted, or as a categorical `y` declares them.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> X, y = [[1], [2], [3], [4], [5]], ["out", "in", "in", "out", "out"]
    >>> pm.AdaBoostM1().fit(X, y).predict(X).tolist()
    ['out', 'in', 'in', 'out', 'out']
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    n_estimators: int = parameter(integer(1), default=10, kw_only=True)
    resample: bool = parameter(FLAG, default=False, kw_only=True)
    weight_percent: int = parameter(integer(1, 100), default=100, kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.meta.AdaBoostM1"
    _default_member = "DecisionStump"
    _options = {
        "-Q": Switch("resample"),
        "-P": Setting("weight_percent", int),
        "-S": Setting("random_state", int),
        "-I": Setting("n_estimators", int),
    }

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> ClassModels:
        self._check_training(features, n_classes, weights)
        member = self._member
        resamples = self.resample or not takes_weights(member)
        parts: list[ClassModels] = []
        for rows, target, own in known_rows(features, targets, weights):
            if not (features.attributes and own.any()):
                parts.append(ZeroR()._fit_targets(rows, target[None], n_classes, own, column))
                continue
            random = JavaRandom(self._seed)
            rounds = _Rounds(member, rows, target, n_classes, column, self.weight_percent, random)
            if resamples:
                fitted = boost(rounds.by_samples, own / sum_in_order(own), self.n_estimators)
            else:
                fitted = boost(rounds.by_weights, own, self.n_estimators)
            parts.append(BoostedModels(*fitted, n_classes, traits_of(member).tie_tolerance))
        return JoinedModels(parts)


@dataclass(frozen=True)
class _Rounds:
    """Fits the members for one target."""

    member: Estimator
    features: Features
    target: Ints
    n_classes: int
    column: ClassColumn
    weight_percent: int
    random: JavaRandom

    def by_weights(self, weights: Floats) -> Round[ClassModels]:
        member = reseeded(self.member, self.random.signed_int())
        if self.weight_percent == 100:
            return self._judged(self._fit(member, self.features, self.target, weights), weights)
        rows = _heaviest(weights, self.weight_percent)
        models = self._fit(member, self.features.take(rows), self.target[rows], weights[rows])
        return self._judged(models, weights)

    def by_samples(self, weights: Floats) -> Round[ClassModels]:
        """A perfect member would end the boosting, so its sample is drawn again."""
        rows = _heaviest(weights, self.weight_percent)
        by_weight = WeightedRows(weights[rows])
        for _ in range(_MOST_SAMPLES_IN_A_ROUND):
            sample = rows[by_weight.draw(self.random, len(rows))]
            models = self._fit(self.member, self.features.take(sample), self.target[sample], None)
            latest = self._judged(models, weights)
            if latest.error >= NO_ERROR:
                break
        return latest

    def _fit(
        self, member: Estimator, features: Features, target: Ints, weights: Floats | None
    ) -> ClassModels:
        return fit_targets(
            member, features, target[:, None], self.n_classes, weights, column=self.column
        )

    def _judged(self, models: ClassModels, weights: Floats) -> Round[ClassModels]:
        chosen, highest = _choices(models, self.features, traits_of(self.member).tie_tolerance)
        return Round(models, error_of(highest != self.target, weights), chosen != self.target)


def _choices(member: ClassModels, features: Features, tie_tolerance: float) -> tuple[Ints, Ints]:
    """The classes that it chooses, and its most probable ones, by which Weka counts its error."""
    if isinstance(member, ScikitClassifiers) and member.decides and member.n_classes == 2:
        chosen: Ints = member.decisions(features)[:, 0].astype(np.intp)
        return chosen, chosen
    distributions = member.distributions(features)[:, 0]
    if hasattr(member, "choices"):  # A model in Java may have a rule of its own.
        chosen = member.choices(features)[:, 0]
    else:
        chosen = most_probable(distributions, tie_tolerance)
    return chosen, distributions.argmax(axis=1)


def _heaviest(weights: Floats, percent: int) -> Ints:
    """From the heaviest down, the rows that hold more than this share, and any that tie."""
    keys, rows = weights.copy(), np.arange(len(weights), dtype=np.int32)
    if percent == 100:
        return rows
    sort_as_weka(keys, rows)
    falling = keys[::-1]
    is_enough = np.cumsum(falling) > sum_in_order(weights) * (percent / 100)
    return rows[::-1][falling >= falling[is_enough.argmax()]]
