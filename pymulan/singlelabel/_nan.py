"""Whether an estimator deals with missing values itself.

Most of scikit-learn's wrappers do not pass on their members' `allow_nan` tag, and a scaler has the
tag although it only hands NaN to the next step.
"""

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from .._util import Estimator, as_dense
from ._nesting import candidates_of, is_one_of, is_search, members_of, package_of, parts_of

# These hand the features to their members unseen. AdaBoost and the chains do not.
_WRAPPERS = {
    *("BaseBagging", "BaseThresholdClassifier", "CalibratedClassifierCV", "FeatureUnion"),
    *("MultiOutputClassifier", "OneVsOneClassifier", "OneVsRestClassifier"),
    *("OutputCodeClassifier", "SelfTrainingClassifier", "VotingClassifier", "VotingRegressor"),
}
_ENCODERS = {"OneHotEncoder", "SplineTransformer", "TargetEncoder"}
_TRIAL_ROWS = 12


def takes_nan(estimator: Estimator) -> bool:
    """Whether every part that a NaN would reach declares that it takes one."""
    if is_search(estimator):
        return all(map(takes_nan, candidates_of(estimator)))
    members = members_of(estimator)
    if is_one_of(estimator, ["TransformedTargetRegressor"]):
        return estimator.regressor is not None and takes_nan(estimator.regressor)
    if is_one_of(estimator, ["StackingClassifier", "StackingRegressor"]):
        # The final estimator, a linear model by default, may get the features too.
        final = estimator.final_estimator
        is_served = not estimator.passthrough or (final is not None and takes_nan(final))
        return is_served and all(takes_nan(member) for member in members if member is not final)
    if isinstance(estimator, Pipeline):
        # After an encoder, a missing value is a number like any other.
        encoders = (place for place, step in enumerate(members) if is_one_of(step, _ENCODERS))
        return all(map(takes_nan, members[: next(encoders, len(members)) + 1]))
    if members and is_one_of(estimator, _WRAPPERS):
        return all(map(takes_nan, members))
    return _allows_nan(estimator)


def imputes(estimator: Estimator, width: int) -> bool:
    """Whether some part of it fills in missing values, in rows of this width."""
    return any(
        _fills_a_row(part, width) if _is_users_code(part) else _is_imputer(part)
        for part in parts_of(estimator)
    )


def may_impute(estimator: Estimator) -> bool:
    """As `imputes`, without running anything."""
    return any(_is_users_code(part) or _is_imputer(part) for part in parts_of(estimator))


def _allows_nan(estimator: Estimator) -> bool:
    return bool(estimator.__sklearn_tags__().input_tags.allow_nan)


def _is_imputer(part: Estimator) -> bool:
    return type(part).__module__.startswith("sklearn.impute") and _allows_nan(part)


def _is_users_code(part: Estimator) -> bool:
    """Whether it is a transformer of which no tag can be relied on to say what it does."""
    is_foreign = package_of(part) not in ("sklearn", "pymulan") and not hasattr(part, "predict")
    return is_one_of(part, ["FunctionTransformer"]) or (is_foreign and hasattr(part, "transform"))


def _fills_a_row(transformer: Estimator, width: int) -> bool:
    """Try a copy on a few rows, of which the first is all NaN."""
    rows = 1.0 + np.arange(_TRIAL_ROWS)[:, None] + np.arange(width) % 3
    rows[0] = np.nan
    try:
        fitted = clone(transformer).fit(rows, np.arange(_TRIAL_ROWS) % 2)
        first = np.asarray(as_dense(fitted.transform(rows)), dtype=np.float64)[0]
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        # It refuses NaN. Any other fault shows again in the real fit.
        return False
    return bool(np.isnan(first).sum() < min(width, first.size))
