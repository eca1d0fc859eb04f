"""Weka models for several targets on the same features."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pymulan._util import Floats, Ints
from pymulan.data import DataError, Features
from pymulan.singlelabel import MISSING_CLASS, ClassColumn

from ._bulk import call, each, method
from ._errors import java_errors
from ._java_model import JavaModel
from ._jvm import java_class
from ._schemes import CLASSIFIER, Scheme
from ._tables import INSTANCE, INSTANCES, class_header, with_class


@dataclass(frozen=True)
class WekaModels:
    """For each target a trained Java model. Without `class_values` the targets are numeric."""

    classname: str
    class_values: tuple[str, ...]
    members: list[JavaModel]
    class_place: int | None = None

    def distributions(self, features: Features) -> Floats:
        shape = (len(features), len(self.members), len(self.class_values))
        return self._predict("distributionForInstance", features, np.empty(shape))

    def values(self, features: Features) -> Floats:
        shape = (len(features), len(self.members))
        return self._predict("classifyInstance", features, np.empty(shape))

    def choices(self, features: Features) -> Ints:
        """Rows x targets: the classes that the models choose, or -1 where one chooses none."""
        return np.nan_to_num(self.values(features), nan=MISSING_CLASS).astype(np.intp)

    def __str__(self) -> str:
        texts = []
        with java_errors(f"{self.classname} cannot describe its model"):
            for member in self.members:
                with member.borrowed() as model:
                    texts.append(str(model.toString()))
        return "\n".join(texts)

    def _predict(self, method_name: str, features: Features, result: Floats) -> Floats:
        if not len(features):
            return result
        with java_errors(f"{self.classname} failed to predict"):
            unknown, ones = np.full(len(features), np.nan), np.ones(len(features))
            header = _header(features, self.class_values, self.class_place)
            rows = with_class(header, features, unknown, ones)
            predict = method(CLASSIFIER, method_name, INSTANCE)
            for target, member in enumerate(self.members):
                # A copy for each model, as a few change the rows that they are shown.
                copies = java_class(INSTANCES)(rows).toArray()
                with member.borrowed() as model:
                    result[:, target] = np.asarray(each(predict.bindTo(model), copies))
        return result


def fit_models(
    scheme: Scheme, features: Features, targets: Floats, weights: Floats, column: ClassColumn
) -> WekaModels:
    """Train a new Java classifier on each row of `targets`, in which NaN is a missing class.

    The targets are numeric unless the column has values.
    """
    if not scheme.takes_weights and (weights != 1).any():
        raise DataError(f"the rows have weights, which Weka's {scheme.classname} cannot use")
    class_values, members = tuple(column.values), []
    with java_errors(f"{scheme.classname} failed to train"):
        header = _header(features, class_values, column.place)
        for target in targets:
            rows = with_class(header, features, target, weights, column.is_sparse)
            model = scheme.make()
            call(method(CLASSIFIER, "buildClassifier", INSTANCES), model, rows)
            members.append(JavaModel(model))
    return WekaModels(scheme.classname, class_values, members, column.place)


def _header(features: Features, class_values: tuple[str, ...], place: int | None) -> Any:
    return features.cached(
        ("weka_header", class_values, place),
        lambda: class_header(features.attributes, class_values, place),
    )
