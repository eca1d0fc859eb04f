"""Weka's classifiers and regressors as scikit-learn estimators, and so as base learners."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np

from pymulan._util import ANYTHING, Constraint, Floats, Ints, parameter, with_parameters
from pymulan.data import Features
from pymulan.singlelabel import (
    MISSING_CLASS,
    ClassColumn,
    SchemaClassifier,
    SchemaEstimator,
    SchemaRegressor,
    Traits,
)

from ._jvm import java_class
from ._models import WekaModels, fit_models
from ._schemes import Scheme

_CLASSNAME = Constraint(lambda value: isinstance(value, str), "a Java class name")
_OPTIONS = Constraint(lambda value: isinstance(value, str | list | tuple), "a string or a list")


class _WekaScheme(SchemaEstimator):
    """A Java class with its options. Only Java can tell whether it takes the seed it is offered."""

    classname: str
    options: str | Sequence[str] | None
    _offered_seed: int | None = None

    traits = Traits(is_reseeded=True)

    @property
    def _scheme(self) -> Scheme:
        return Scheme(self.classname, self.options, self._offered_seed)

    @property
    def _seed(self) -> int:
        return self._scheme.relative_seed

    @property
    def _takes_weights(self) -> bool:
        return self._scheme.takes_weights

    @property
    def _neighbour_count(self) -> int | None:
        """Its k, if the scheme is IBk."""
        made = self._scheme.make()
        return made.getKNN() if isinstance(made, java_class("weka.classifiers.lazy.IBk")) else None

    def _reseeded(self, seed: int) -> Self:
        twin = copy(self)
        twin._offered_seed = seed
        return twin

    def __str__(self) -> str:
        return str(self.model_) if hasattr(self, "model_") else repr(self)


@with_parameters
class WekaClassifier(_WekaScheme, SchemaClassifier):
    """Any Weka classifier, run in Java. Needs the `java` extra and a Java runtime.

    Nominal columns, missing values, row weights and sparse rows reach Weka as they are, and the
    classes as a nominal attribute whose values are those of `classes_`. Once fitted, `str()` gives
    Weka's description of the model.

    Parameters
    ----------
    classname : str, default="weka.classifiers.trees.J48"
        A full Java class name, or its last parts, such as `"J48"` or `"trees.J48"`.
    options : str, list of str or None, default=None
        As on Weka's command line, in one string or as a list of words.
    categorical_features : list of int, list of str, mask or None, default=None
        The nominal columns of a plain array or frame.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of features seen in `fit`.

    Examples
    --------
    >>> WekaClassifier("RandomForest", "-I 50")
    WekaClassifier(classname='RandomForest', options='-I 50')
    """

    classname: str = parameter(_CLASSNAME, default="weka.classifiers.trees.J48")
    options: str | Sequence[str] | None = parameter(_OPTIONS, default=None)
    categorical_features: Any = parameter(ANYTHING, default=None)

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> WekaModels:
        classes = np.where(targets == MISSING_CLASS, np.nan, targets)
        column = replace(column, values=column.values or tuple(map(str, range(n_classes))))
        return fit_models(self._scheme, features, classes, weights, column)


@with_parameters
class WekaRegressor(_WekaScheme, SchemaRegressor):
    """Any Weka scheme that predicts numbers, run in Java.

    It needs the `java` extra and a Java runtime. Once fitted, `str()` gives Weka's description of
    the model.

    Parameters
    ----------
    classname : str, default="weka.classifiers.trees.REPTree"
        A full Java class name, or its last parts, such as `"M5P"` or `"trees.M5P"`.
    options : str, list of str or None, default=None
        As on Weka's command line, in one string or as a list of words.
    categorical_features : list of int, list of str, mask or None, default=None
        The nominal columns of a plain array or frame.

    Attributes
    ----------
    n_features_in_ : int
        The number of features seen in `fit`.

    Examples
    --------
    >>> WekaRegressor("M5P", ["-M", "8"])
    WekaRegressor(classname='M5P', options=['-M', '8'])
    """

    classname: str = parameter(_CLASSNAME, default="weka.classifiers.trees.REPTree")
    options: str | Sequence[str] | None = parameter(_OPTIONS, default=None)
    categorical_features: Any = parameter(ANYTHING, default=None)

    def _fit_values(
        self, features: Features, targets: Floats, weights: Floats, column: ClassColumn
    ) -> WekaModels:
        return fit_models(self._scheme, features, targets, weights, column)
