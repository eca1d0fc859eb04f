"""Weka's naive Bayes as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from ..._util import Floats, Ints
from ...data import Features
from .._base import SchemaClassifier
from .._models import ClassModels
from .._weka_options import parse_options
from ._models import fit_models


class NaiveBayes(SchemaClassifier):
    """Naive Bayes on nominal and numeric columns, with the probabilities of Weka's.

    Priors and nominal columns use Laplace's correction. A numeric column is rounded to the mean
    gap between its distinct training values, and each class gives a value the mass of a normal
    distribution over that gap. Missing values are skipped. From John and Langley, "Estimating
    Continuous Distributions in Bayesian Classifiers" (1995).

    Of equally probable classes the first is predicted. Where Weka's product of densities
    overflows and gives NaN, this one gives the probabilities.

    Args:
        categorical_features: the nominal columns of a plain array, as positions, names or a mask.

    >>> model = NaiveBayes(categorical_features=[0]).fit([[0], [0], [1]], ["no", "no", "yes"])
    >>> model.predict_proba([[1]]).round(2).tolist()
    [[0.36, 0.64]]
    """

    weka_classname: ClassVar[str] = "weka.classifiers.bayes.NaiveBayes"

    def __init__(self, categorical_features: Any = None) -> None:
        self.categorical_features = categorical_features

    @classmethod
    def from_options(cls, options: str | Sequence[str]) -> Self:
        """The learner that Weka's options describe. -K and -D are not offered."""
        return cls(**parse_options(cls.__name__, options, {}))

    def to_options(self) -> list[str]:
        """The options that make Weka's learner equal to this one: none."""
        return []

    def _fit_targets(
        self, features: Features, targets: Ints, n_classes: int, weights: Floats
    ) -> ClassModels:
        return fit_models(features, targets, n_classes, weights)
