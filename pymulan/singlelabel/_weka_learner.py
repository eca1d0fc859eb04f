"""The base of the learners that predict as Weka's do, with their tables of Weka's options."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from .._util import Array, Floats, check_parameters, one_of, parameter, with_parameters
from ..data import DataError, Features
from ._base import SchemaClassifier, SchemaEstimator, SchemaRegressor

# Weka prints these with every classifier; they change no prediction.
_INERT = {
    "-output-debug-info": 0,
    "-do-not-check-capabilities": 0,
    "-num-decimal-places": 1,
    "-batch-size": 1,
}
_MOST_CLASSES_AS_FLOATS = 20


@dataclass(frozen=True)
class Switch:
    """An option without an argument, which sets a parameter to `value`."""

    parameter: str
    value: Any = True


@dataclass(frozen=True)
class Setting:
    """An option whose argument `read` turns into a parameter's value, and `write` turns back."""

    parameter: str
    read: Callable[[str], Any]
    write: Callable[[Any], str] = str
    only_if: str | None = None
    """A parameter that must be true, for Weka to accept this option."""


@dataclass(frozen=True)
class Nested:
    """An option whose argument sets several parameters, as a kernel's does, or none."""

    read: Callable[[str], Mapping[str, Any]]
    write: Callable[[Mapping[str, Any]], str] | None = None


Options: TypeAlias = Mapping[str, Switch | Setting | Nested]


def parse_options(owner: str, options: str | Sequence[str], table: Options) -> dict[str, Any]:
    """The parameters that Weka's options set. An option outside the table is refused by name."""
    words = iter(shlex.split(options) if isinstance(options, str) else options)
    parameters: dict[str, Any] = {}
    for flag in words:
        option = table.get(flag)
        if isinstance(option, Switch):
            parameters[option.parameter] = option.value
        elif option is not None:
            if (argument := next(words, None)) is None:
                raise ValueError(f"{owner}: option {flag} needs a value")
            try:
                value = option.read(argument)
            except ValueError as error:
                raise ValueError(f"{owner}: option {flag} {argument}: {error}") from error
            parameters |= value if isinstance(option, Nested) else {option.parameter: value}
        elif flag in _INERT:
            for _ in range(_INERT[flag]):
                next(words, None)
        else:
            raise ValueError(
                f"{owner} does not offer Weka's option {flag} (it has {' '.join(table) or 'none'});"
                " WekaClassifier runs the Java original with any option"
            )
    return parameters


def format_options(parameters: Mapping[str, Any], table: Options) -> list[str]:
    """The options that give Weka's learner these parameters."""
    words = []
    for flag, option in table.items():
        match option:
            case Switch(name, value) if parameters[name] == value:
                words.append(flag)
            case Setting(name, _, write, only_if) if only_if is None or parameters[only_if]:
                words += [flag, write(parameters[name])]
            case Nested(_, write_all) if write_all is not None:
                words += [flag, write_all(parameters)]
    return words


class WekaLearner(SchemaEstimator):
    """A subclass declares its Java name and its options."""

    weka_classname: ClassVar[str]
    _options: ClassVar[Options] = {}

    def _check_training(self, features: Features, n_classes: int, weights: Floats) -> None:
        """Refuse what would lead a kernel out of its arrays, or round a loop for ever."""
        check_parameters(self)
        features.check_for_kernels()
        if n_classes < 1:
            raise ValueError(f"n_classes must be 1 or more, not {n_classes}")
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise DataError("row weights must be finite and not negative")

    @classmethod
    def from_options(cls, options: str | Sequence[str]) -> Self:
        """The learner that Weka's options describe.

        Parameters
        ----------
        options : str or list of str
            As on Weka's command line. One that is not offered is refused by name.

        Returns
        -------
        estimator
            An unfitted learner of this class.

        Examples
        --------
        >>> import pymulan as pm
        >>> pm.J48.from_options("-C 0.1 -M 5")
        J48(confidence=0.1, min_branch_weight=5)
        >>> pm.SMO.from_options('-C 2 -K "RBFKernel -G 0.5"')
        SMO(C=2.0, gamma=0.5, kernel='rbf')
        """
        learner = cls(**parse_options(cls.__name__, options, cls._options))
        check_parameters(learner)
        return learner

    def to_options(self) -> list[str]:
        """The options that make Weka's learner behave as this one.

        Returns
        -------
        list of str
            The words of the command line, which `from_options` reads.
        """
        check_parameters(self)
        parameters = self.get_params()
        if "random_state" in parameters:
            parameters["random_state"] = self._seed
        return format_options(parameters, self._options)


class WekaClassLearner(SchemaClassifier, WekaLearner):
    """One that predicts classes. A subclass supplies `_fit_targets`."""


class WekaValueLearner(SchemaRegressor, WekaLearner):
    """One that predicts numbers. A subclass supplies `_fit_values`."""


@with_parameters
class WekaDualLearner(WekaClassLearner, WekaValueLearner):
    """One that predicts classes or numbers. A subclass supplies both hooks.

    As a base learner it does what its owner asks. On its own it follows `task`, or else `y`.
    """

    task: str | None = parameter(one_of("classification", "regression"), default=None, kw_only=True)

    @property
    def _fixed_task(self) -> str | None:
        return self.task

    @property
    def _may_regress(self) -> bool:
        return self._fixed_task != "classification"

    @property
    def _regresses(self) -> bool:
        if hasattr(self, "model_"):
            return not hasattr(self, "classes_")
        return self._fixed_task == "regression"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self._regresses:
            tags.estimator_type, tags.classifier_tags = "regressor", None
        else:
            tags.regressor_tags = None
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on a table.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
            The features, with NaN for a missing value.
        y : array-like of shape (n_rows,)
            The class or number of each row. Unless `task` says otherwise, it holds classes if it
            has no fractions; over 20 different whole floats need `task`.
        sample_weight : array-like of shape (n_rows,) or None, default=None
            The weight of each row; None means 1.

        Returns
        -------
        self
            The fitted estimator.
        """
        if (self._fixed_task or _task_of(y)) == "regression":
            SchemaRegressor.fit(self, X, y, sample_weight)
            if hasattr(self, "classes_"):
                del self.classes_
            return self
        return super().fit(X, y, sample_weight)

    predict_proba = available_if(lambda self: not self._regresses)(SchemaClassifier.predict_proba)

    def predict(self, X: Any) -> Array:
        """The most probable class of each row, the first on a tie; or its number.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
            Rows that have the training features.

        Returns
        -------
        ndarray of shape (n_rows,)
            The prediction for each row.
        """
        return SchemaRegressor.predict(self, X) if self._regresses else super().predict(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy for classes, or R² for numbers.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
            Rows that have the training features.
        y : array-like of shape (n_rows,)
            The truth.
        sample_weight : array-like of shape (n_rows,) or None, default=None
            The weight of each row; None means 1.

        Returns
        -------
        float
            The score, which is 1 at best.
        """
        kind = SchemaRegressor if self._regresses else SchemaClassifier
        return kind.score(self, X, y, sample_weight)


def _task_of(y: Any) -> str:
    """Numbers have fractions. Many whole floats could be either, so they are refused."""
    cells = np.asarray(y)
    if cells.dtype.kind != "f" or isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        return "classification"
    values = np.unique(cells[np.isfinite(cells)])
    if (values % 1).any():
        return "regression"
    if len(values) > _MOST_CLASSES_AS_FLOATS:
        raise DataError(
            f"y holds {len(values)} different whole numbers, which could be classes or amounts; "
            "pass task='classification' or task='regression'"
        )
    return "classification"
