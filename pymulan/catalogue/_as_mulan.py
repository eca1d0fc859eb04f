"""The one switch from pymulan's defaults to Java Mulan's numbers."""

from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from sklearn.base import clone

from .._util import is_estimator
from ..data import MultiLabelInstances, with_identifiers_as_features
from ..evaluation import Evaluator, Scorer

_Item = TypeVar("_Item")


def as_mulan(item: _Item) -> _Item:
    """A copy that gives Java Mulan's numbers, with the faults that pymulan mends by default.

    A learner, pipeline or search becomes an unfitted clone with `corrected=False` at every depth,
    default members included. An `Evaluator` or a scorer measures as Mulan does. A data set gets
    its ARFF file's identifiers back as features.

    Parameters
    ----------
    item : estimator, Evaluator, scorer or MultiLabelInstances
        It is left unchanged.

    Returns
    -------
    estimator, Evaluator, scorer or MultiLabelInstances
        The copy, of the same kind as `item`.

    Examples
    --------
    >>> import pymulan as pm
    >>> as_mulan(pm.RAkEL(pm.LabelPowerset()))
    RAkEL(learner=LabelPowerset(corrected=False))
    """
    if not (is_estimator(item) or isinstance(item, Evaluator | Scorer | MultiLabelInstances)):
        hint = "; make a learner from text with make_learner" if isinstance(item, str) else ""
        raise TypeError(
            f"as_mulan takes a learner, Evaluator, scorer or data set, not {item!r}{hint}"
        )
    return _uncorrected(item)


def _uncorrected(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_uncorrected, value))
    if type(value) is dict:
        return {key: _uncorrected(item) for key, item in value.items()}
    if isinstance(value, MultiLabelInstances):
        return with_identifiers_as_features(value)
    if isinstance(value, Scorer):
        return replace(value, corrected=False)
    if isinstance(value, Evaluator):
        evaluator = copy(value)
        evaluator.corrected = False
        return evaluator
    return _uncorrected_estimator(value) if is_estimator(value) else value


def _uncorrected_estimator(estimator: Any) -> Any:
    twin = clone(estimator)
    if twin is estimator:
        return twin  # A frozen estimator stays as it was fitted.
    parameters = _uncorrected(twin.get_params(deep=False))
    if "corrected" in parameters:
        parameters["corrected"] = False
    return twin.set_params(**parameters)
