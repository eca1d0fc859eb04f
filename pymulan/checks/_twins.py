"""The same learner with Java's base learners in place of ours."""

from collections.abc import Callable
from typing import Any

from sklearn.base import clone, is_regressor

from .._util import ANYTHING, Estimator, constraints_of, is_estimator
from ..catalogue import expression_of, make_learner
from ..interop import WekaClassifier, WekaRegressor
from ..singlelabel import WekaLearner

# What a member left as None stands for, by the first of these that its constraint accepts.
_USUAL_DEFAULTS = ("J48()", "BinaryRelevance(J48())")

# What `learner=None` stands for elsewhere. None: a member made from the learner's `estimator`.
_OTHER_LEARNERS: dict[str, Callable[[Estimator], str | None]] = {
    "ClusteringBased": lambda _: "LabelPowerset(J48())",
    "EnsembleOfSubsetLearners": lambda _: None,
    "SubsetLearner": lambda owner: "BinaryRelevance(J48())" if owner.subsets is None else None,
}


def java_twin(ours: Estimator) -> Estimator:
    """The Weka original of one of our base learners, with the same settings."""
    kind = WekaRegressor if is_regressor(ours) else WekaClassifier
    return kind(ours.weka_classname, ours.to_options(), ours.categorical_features)


def on_java(learner: Estimator) -> tuple[Estimator, list[Estimator]]:
    """A copy of the learner that runs on Java's base learners, and ours that they replace."""
    replaced: list[Estimator] = []

    def replace(ours: Estimator) -> Estimator:
        replaced.append(ours)
        return java_twin(ours)

    copy = with_base_learners(learner, replace)
    if not replaced:
        raise ValueError(
            f"{expression_of(learner)} uses none of the base learners that have a Java twin, such "
            "as J48, NaiveBayes and SMO, so both sides would run the same code; compare it with "
            "the output of a Mulan run instead (mulan_output=, or --mulan-output FILE)"
        )
    return copy, replaced


def with_base_learners(value: Any, replace: Callable[[Estimator], Estimator]) -> Any:
    """A copy in which every base learner that has a twin, given or by default, is replaced."""
    if isinstance(value, list | tuple):
        return type(value)(with_base_learners(item, replace) for item in value)
    if isinstance(value, dict):
        return {key: with_base_learners(item, replace) for key, item in value.items()}
    if not is_estimator(value):
        return value
    if isinstance(value, WekaLearner):
        return replace(value)
    members = {
        name: with_base_learners(_default(value, name) if member is None else member, replace)
        for name, member in value.get_params(deep=False).items()
    }
    return clone(value).set_params(**members)


def _default(owner: Estimator, parameter: str) -> Estimator | None:
    for kind in type(owner).__mro__ if parameter == "learner" else ():
        if kind.__name__ in _OTHER_LEARNERS:
            expression = _OTHER_LEARNERS[kind.__name__](owner)
            return make_learner(expression) if expression else None
    constraint = constraints_of(type(owner)).get(parameter, ANYTHING)
    if constraint is ANYTHING:  # It would accept a member, but is not meant for one.
        return None
    return next(filter(constraint.accepts, map(make_learner, _USUAL_DEFAULTS)), None)
