"""Handing row weights to a scikit-learn estimator, and to all its parts that can use them.

Keywords of `fit` serve wherever they can, since not every estimator supports metadata routing.
Routing reaches the rest, such as a pipeline within a search, or the members of one-vs-rest.
"""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from .._util import Estimator, Floats, is_estimator
from ..data import DataError
from ._base import SchemaEstimator
from ._nesting import candidates_of, is_one_of, is_search, members_of, package_of, parts_of

# These take `sample_weight` among any keywords, and hand it to their members.
_FORWARDING = {
    *("RFE", "StackingClassifier", "StackingRegressor", "TransformedTargetRegressor"),
    *("VotingClassifier", "VotingRegressor"),
}
# Where scikit-learn keeps what `set_fit_request` was told.
_REQUESTS = "_metadata_request"


def fit_with_weights(estimator: Estimator, X: Any, y: Any, weights: Floats) -> Estimator:
    """Fit this very estimator. Weights are never silently dropped."""
    if (weights == 1).all():
        estimator.fit(X, y)
    elif needs_routing(estimator):
        _check_use_of_weights(estimator)
        with config_context(enable_metadata_routing=True):
            for part in parts_of(estimator):
                _request_weights(part)
            estimator.fit(X, y, sample_weight=np.array(weights))
        _forget_requests(estimator, set())
    else:
        with config_context(enable_metadata_routing=False):
            estimator.fit(X, y, **weight_arguments(estimator, weights))
    return estimator


def weight_arguments(estimator: Estimator, weights: Floats) -> dict[str, Floats]:
    """The keywords of `fit` that pass row weights on, where no routing is needed."""
    if (weights == 1).all():
        return {}
    _check_use_of_weights(estimator)
    return {keyword: np.array(weights) for keyword in _keywords(estimator)}


def takes_weights(estimator: Estimator) -> bool:
    """Whether row weights can reach all in it that predicts."""
    if isinstance(estimator, SchemaEstimator):
        return estimator._takes_weights
    members = _predicting_members(estimator)
    return all(map(takes_weights, members)) if members else _takes_keyword(estimator)


def needs_routing(estimator: Estimator) -> bool:
    """Whether the user has said where weights go, or keywords cannot reach all that predicts."""
    has_requests = any(hasattr(part, _REQUESTS) for part in parts_of(estimator))
    while isinstance(estimator, Pipeline):
        estimator = estimator[-1]
    return has_requests or not _takes_keyword(estimator)


def weighs_a_transformer(pipeline: Pipeline) -> bool:
    return any(_keywords(step) for step in members_of(pipeline)[:-1])


def _keywords(estimator: Estimator) -> list[str]:
    if not isinstance(estimator, Pipeline):
        return ["sample_weight"] if _takes_keyword(estimator) else []
    steps = [(name, step) for name, step in estimator.steps if is_estimator(step)]
    return [f"{name}__{keyword}" for name, step in steps for keyword in _keywords(step)]


def _takes_keyword(estimator: Estimator) -> bool:
    """Whether `sample_weight=` reaches it, and every member that predicts for it."""
    forwards = is_search(estimator) or is_one_of(estimator, _FORWARDING)
    takes = forwards or has_fit_parameter(estimator, "sample_weight")
    return takes and all(map(_takes_keyword, _predicting_members(estimator)))


def _predicting_members(estimator: Estimator) -> list[Estimator]:
    """Those that need the weights. Bagging and boosting can draw rows by weight instead."""
    if is_search(estimator):
        return candidates_of(estimator)
    if isinstance(estimator, Pipeline):
        return [estimator[-1]]
    draws_rows = is_one_of(estimator, ["BaseBagging", "BaseWeightBoosting"])
    if draws_rows or package_of(estimator) != "sklearn":
        return []
    return [member for member in members_of(estimator) if hasattr(member, "predict")]


def _check_use_of_weights(estimator: Estimator) -> None:
    members = _predicting_members(estimator)
    if not (members or _takes_keyword(estimator)):
        raise DataError(f"the rows have weights, which {type(estimator).__name__} cannot use")
    for member in members:
        _check_use_of_weights(member)


def _request_weights(part: Estimator) -> None:
    """Ask for weights in fitting and scoring, wherever the user has not said otherwise."""
    for method in ("fit", "score"):
        _request_if_unset(part, method)
    if getattr(part, "scoring", None) is not None and members_of(part):
        part.scoring = _weighted_scoring(part.scoring)


def _request_if_unset(part: Any, method: str) -> None:
    if (request := getattr(part, f"set_{method}_request", None)) is None:
        return
    requests = getattr(part._get_metadata_request(), method).requests
    if requests.get("sample_weight", False) is None:
        request(sample_weight=True)


def _weighted_scoring(scoring: Any) -> Any:
    from sklearn.metrics import get_scorer

    if isinstance(scoring, dict):
        return {name: _weighted_scoring(scorer) for name, scorer in scoring.items()}
    if isinstance(scoring, list | tuple | set):
        return {name: _weighted_scoring(name) for name in scoring}
    scorer = get_scorer(scoring)
    _request_if_unset(scorer, "score")
    return scorer


def _forget_requests(item: Any, seen: set[int]) -> None:
    """A request refers back to its estimator, and a model file can hold no such circle."""
    if id(item) in seen:
        return
    seen.add(id(item))
    inner: Any = ()
    if isinstance(item, dict | list | tuple):
        inner = item.values() if isinstance(item, dict) else item
    elif isinstance(item, np.ndarray) and item.dtype == object:
        inner = np.asarray(item).flat
    elif hasattr(item, "__dict__") and (is_estimator(item) or package_of(item) == "sklearn"):
        vars(item).pop(_REQUESTS, None)
        inner = vars(item).values()
    for part in inner:
        _forget_requests(part, seen)
