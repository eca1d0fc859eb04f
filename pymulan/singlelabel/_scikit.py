"""scikit-learn's classifiers and regressors as base learners."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from .._util import Array, Bools, Estimator, Floats, Ints, Matrix, constraints_of
from ..data import DataError, Features
from ._base import MISSING_CLASS
from ._encoding import PlainEncoding

_DEFAULT_SEED = 1


@dataclass(frozen=True)
class ScikitClassifiers:
    """For each target a fitted classifier, or a fixed distribution if its class never varied.

    Attributes
    ----------
    decides : bool
        Whether the classifiers' own `predict` says which of two classes applies.
    """

    encoding: PlainEncoding
    members: list[Estimator | Floats]
    n_classes: int
    decides: bool = False

    def distributions(self, features: Features) -> Floats:
        matrix = self.encoding.transform(features)
        result = np.zeros((len(features), len(self.members), self.n_classes))
        for target, member in enumerate(self.members):
            if isinstance(member, np.ndarray):
                result[:, target] = member
            elif len(features):
                result[:, target, member.classes_] = _class_probabilities(member, matrix)
        return result

    def decisions(self, features: Features) -> Bools:
        """Rows x targets: where the classifiers predict class 1."""
        matrix = self.encoding.transform(features)
        result = np.zeros((len(features), len(self.members)), dtype=bool)
        for target, member in enumerate(self.members):
            if isinstance(member, np.ndarray):
                result[:, target] = member[1] >= member[0]
            elif len(features):
                result[:, target] = member.predict(matrix) == 1
        return result


@dataclass(frozen=True)
class ScikitRegressors:
    """For each target a fitted regressor."""

    encoding: PlainEncoding
    members: list[Estimator]

    def values(self, features: Features) -> Floats:
        if not len(features):
            return np.empty((0, len(self.members)))
        matrix = self.encoding.transform(features)
        return np.column_stack([member.predict(matrix) for member in self.members])


def fit_scikit_classifiers(
    estimator: Estimator, features: Features, targets: Ints, n_classes: int, weights: Floats
) -> ScikitClassifiers:
    encoding = PlainEncoding.for_estimator(estimator, features)
    matrix = encoding.transform(features)
    members = []
    for target in targets:
        rows = (target != MISSING_CLASS) & (weights > 0)
        present = np.unique(target[rows])
        if len(present) > 1:
            members.append(_fit_rows(estimator, matrix, target, weights, rows))
        elif len(present) == 1:
            members.append((np.arange(n_classes) == present[0]).astype(np.float64))
        else:
            members.append(np.full(n_classes, 1 / n_classes))
    return ScikitClassifiers(encoding, members, n_classes, decides_itself(estimator))


def fit_scikit_regressors(
    estimator: Estimator, features: Features, targets: Floats, weights: Floats
) -> ScikitRegressors:
    encoding = PlainEncoding.for_estimator(estimator, features)
    matrix = encoding.transform(features)
    members = []
    for index, target in enumerate(targets):
        rows = ~np.isnan(target) & (weights > 0)
        if not rows.any():
            raise DataError(f"target {index} is missing in every training row")
        members.append(_fit_rows(estimator, matrix, target, weights, rows))
    return ScikitRegressors(encoding, members)


def decides_itself(estimator: Estimator | None) -> bool:
    """Whether a classifier may cut elsewhere than at a half: it has a threshold, or is unknown."""
    if estimator is None:
        return False
    last = final_learner(estimator)
    is_known = type(last).__module__.partition(".")[0] in ("sklearn", "pymulan", "pymulan_interop")
    return not is_known or hasattr(last, "threshold") or hasattr(last, "thresholds")


def final_learner(estimator: Estimator) -> Estimator:
    """The estimator that makes the predictions, within any pipelines and searches."""
    if isinstance(estimator, Pipeline):
        return final_learner(estimator[-1])
    if is_search(estimator):
        return final_learner(getattr(estimator, "best_estimator_", estimator.estimator))
    return estimator


def is_search(estimator: Estimator) -> bool:
    """`TunedThresholdClassifierCV` is none: it searches thresholds, not estimators."""
    wraps = hasattr(estimator, "refit") and hasattr(estimator, "estimator")
    return wraps and not hasattr(estimator, "thresholds")


def seeded_clone(estimator: Estimator) -> Estimator:
    """A clone whose unset seeds are set, so that the same call gives the same figures."""
    copy = clone(estimator)
    parameters, unset = copy.get_params(), {}
    for name, value in parameters.items():
        owner, _, own_name = name.rpartition("__")
        is_ours = own_name in constraints_of(type(parameters.get(owner, copy)))
        if own_name == "random_state" and value is None and not is_ours:
            unset[name] = _DEFAULT_SEED
    return copy.set_params(**unset)


def weight_arguments(estimator: Estimator, weights: Floats) -> dict[str, Floats]:
    """The `fit` arguments that pass row weights on. Weights are never silently dropped."""
    if (weights == 1).all():
        return {}
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        return {f"{step}__{name}": w for name, w in weight_arguments(last, weights).items()}
    if not (has_fit_parameter(estimator, "sample_weight") or hasattr(estimator, "scoring")):
        raise DataError(f"the rows have weights, which {type(estimator).__name__} cannot use")
    return {"sample_weight": np.array(weights)}


def _fit_rows(
    estimator: Estimator, matrix: Matrix, target: Array, weights: Floats, rows: Bools
) -> Estimator:
    arguments = weight_arguments(estimator, weights[rows])
    return seeded_clone(estimator).fit(matrix[rows], target[rows], **arguments)


def _class_probabilities(member: Estimator, matrix: Matrix) -> Floats:
    """Probabilities if the classifier has them; else its scores squashed, or its one choice."""
    if hasattr(member, "predict_proba"):
        return member.predict_proba(matrix)
    if not hasattr(member, "decision_function"):
        return (member.predict(matrix)[:, None] == member.classes_).astype(np.float64)
    scores = member.decision_function(matrix)
    if scores.ndim == 1:
        return np.column_stack([expit(-scores), expit(scores)])
    return softmax(scores, axis=1)
