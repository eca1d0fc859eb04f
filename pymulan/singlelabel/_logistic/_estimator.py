"""The estimator: parameters and Weka's options."""

from typing import Any

from ..._util import ANYTHING, Floats, Ints, number, parameter, with_parameters
from ...data import DataError, Features
from .._base import MISSING_CLASS, ClassColumn, ClassModels
from .._default_options import only_value
from .._grouping import fit_in_groups
from .._weka_learner import Options, Setting, WekaClassLearner
from ._models import LogisticModels, fit_models

_OPTIONS: Options = {"-R": Setting("ridge", float), "-M": only_value(-1)}


@with_parameters
class Logistic(WekaClassLearner):
    """Weka's logistic regression, for two classes or more, with a ridge on standardised columns.

    Missing values become means or modes, and nominal columns become indicators. Constant columns
    are dropped, and so are nominal ones that give over 99% of the rows a value of their own. The
    last class is the reference, and the first of the most probable is predicted. From le Cessie and
    van Houwelingen, "Ridge estimators in logistic regression" (1992).

    It finds the optimum, of which Weka stops a little short. Probabilities are within 0.001 of
    Weka's unless the classes are nearly separable and the ridge is slight.

    Parameters
    ----------
    ridge : float, default=1e-08
        The factor on the sum of the squared coefficients (-R); intercepts are free. Where columns
        are many, a value such as 1 often predicts better than the default.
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
    >>> X, y = [[0.0], [0.0], [0.0], [0.0], [1.0], [1.0]], list("aaabab")
    >>> Logistic().fit(X, y).predict_proba([[0.0], [1.0]]).round(3)
    array([[0.75, 0.25],
           [0.5 , 0.5 ]])
    """

    ridge: float = parameter(number(0), default=1e-8)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.functions.Logistic"
    _options = _OPTIONS

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> ClassModels:
        self._check_training(features, n_classes, weights)
        is_known = targets != MISSING_CLASS
        if not (is_known @ weights).all():
            raise DataError("Logistic needs a row with a known class and a weight above zero")

        def fit_group(group: list[int]) -> LogisticModels:
            rows = is_known[group[0]]
            known = features if rows.all() else features.take(rows)
            return fit_models(known, targets[group][:, rows], n_classes, weights[rows], self.ridge)

        return fit_in_groups(fit_group, is_known)
