"""Reading an estimator's parameters in Java's terms, and refusing those that Mulan cannot take."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NoReturn

import numpy as np
from sklearn.linear_model import LinearRegression

from .._util import Estimator, seed_of
from ..catalogue import expression_of
from ..classifier import chain_order
from ..data import MultiLabelInstances
from ..interop import Constant, New, Scheme, WekaClassifier, WekaRegressor
from ..measures import find_measure
from ..singlelabel import WekaLearner

J48 = Scheme("weka.classifiers.trees.J48", None)
LEAST_SQUARES = Scheme("weka.classifiers.functions.LinearRegression", "-S 1 -C -R 1.0E-8")

# Under `as_mulan` these change no result.
_INERT = ("n_jobs", "corrected", "multiply")
_JAVA_INTS = range(-(2**31), 2**31)


class Parameters:
    """One estimator's parameters. It notes which are read, so that none is dropped unnoticed.

    `data` holds the labels that the estimator will see, or is None if they vary.
    """

    def __init__(self, estimator: Estimator, data: MultiLabelInstances | None) -> None:
        self.owner, self.data = type(estimator).__name__, data
        self._estimator = estimator
        self._values = estimator.get_params(deep=False)
        self._unread = [name for name in self._values if name not in _INERT]

    def __getitem__(self, name: str) -> Any:
        if name in self._unread:
            self._unread.remove(name)
        value = self._values[name]
        is_numbers = isinstance(value, np.generic | np.ndarray | range)
        return np.asarray(value).tolist() if is_numbers else value

    def check_all_read(self) -> None:
        """A parameter that has no place in Mulan must be at its default, which Mulan has too."""
        defaults = type(self._estimator)().get_params(deep=False)
        for name in list(self._unread):
            is_default_seed = name == "random_state" and self[name] is None
            if self[name] != defaults[name] and not is_default_seed:
                self.refuse(name, f"it offers only the default, {defaults[name]!r}")

    def refuse(self, name: str, reason: str) -> NoReturn:
        raise ValueError(
            f"Mulan cannot run {self.owner} with {name}={self._values[name]!r}: {reason}"
        )

    def labelled(self, name: str) -> MultiLabelInstances:
        """The data, for a parameter whose Java form depends on the labels."""
        if self.data is None:
            self.refuse(name, "it needs to know the labels, which vary from member to member")
        return self.data

    def seed(self) -> int:
        given = self["random_state"]
        seed: int = seed_of(self._estimator) if given is None else given
        if seed not in _JAVA_INTS:
            self.refuse("random_state", "its seeds have 32 bits")
        return seed

    def choice(self, name: str, choices: Mapping[Any, Any]) -> Any:
        """What a value stands for. Those left out are ways of drawing that Mulan cannot seed."""
        if self[name] not in choices:
            self.refuse(name, "it draws without a seed there, so no two of its runs agree")
        return choices[self[name]]

    def constant(self, name: str, enum: str, names: Mapping[Any, str]) -> Constant:
        return Constant(f"mulan.{enum}", self.choice(name, names))

    def base(self, name: str = "estimator", default: Scheme = J48) -> Scheme:
        """A base learner as one of Weka's."""
        given = self[name]
        if given is None:
            return default
        if isinstance(given, WekaLearner):
            return Scheme(given.weka_classname, given.to_options())
        if isinstance(given, WekaClassifier | WekaRegressor):
            return Scheme(given.classname, given.options)
        if type(given) is LinearRegression and given.fit_intercept and not given.positive:
            return LEAST_SQUARES
        raise ValueError(
            f"Mulan has no {expression_of(given)}: its base learners are Weka's, such as J48() "
            "or WekaClassifier('JRip')"
        )

    def regressor(self, name: str = "estimator") -> Scheme:
        return self.base(name, LEAST_SQUARES)

    def groups(self, name: str, groups: Sequence[Sequence[int | str]]) -> list[list[int]]:
        """The positions of labels that are given by position or name, each of them once."""
        labels = self.labelled(name).label_names
        positions = iter(chain_order(self.owner, list(chain(*groups)), labels).tolist())
        return [[next(positions) for _ in group] for group in groups]

    def order(self) -> list[int] | None:
        return None if self["order"] is None else self.groups("order", [self["order"]])[0]

    def measure(self) -> New | None:
        """The measure of decisions that a threshold is tuned for."""
        if self["measure"] is None:
            return None
        measure = find_measure(self["measure"])
        if measure.context is not None:
            self.refuse("measure", "it tunes only for measures of single decisions")
        name = re.sub("-averaged|[- ]", "", measure.name)
        counts_labels = name.startswith(("Micro", "Macro"))
        n_labels = self.labelled("measure").n_labels if counts_labels else None
        return New(f"mulan.evaluation.measure.{name}", n_labels)
