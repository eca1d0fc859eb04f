"""Weka's naive Bayes as a scikit-learn classifier."""

from typing import Any

from ..._util import ANYTHING, FLAG, Floats, Ints, parameter, with_parameters
from ...data import Features
from .._base import ClassColumn, ClassModels, Traits
from .._weka_learner import Switch, WekaClassLearner
from ._logarithms import suits_logarithms
from ._models import Estimate, fit_models


@with_parameters
class NaiveBayes(WekaClassLearner):
    """Naive Bayes on nominal and numeric columns, with the probabilities of Weka's.

    Priors and nominal columns use Laplace's correction. A numeric column is rounded to the mean
    gap between its distinct training values, and each class gives a value the mass of a normal
    distribution over that gap. Missing values are skipped. From John and Langley, "Estimating
    Continuous Distributions in Bayesian Classifiers" (1995).

    Of equally probable classes the first is predicted. Where Weka's product of densities
    overflows and gives NaN, this one gives the probabilities.

    Parameters
    ----------
    categorical_features : array-like of int, str or bool, or None, default=None
        The nominal columns of a plain array or frame, as positions, names or a mask.
    kernel_density : bool, default=False
        Whether a numeric column has a normal distribution around each training value, rather than
        one for each class (True is -K).
    discretize : bool, default=False
        Whether to cut each numeric column into intervals by Fayyad and Irani's rule, and treat it
        as nominal (True is -D). It excludes `kernel_density`.
    corrected : bool, default=True
        With 16 classes or more, on 64 columns or more that are all nominal, add logarithms, which
        is much quicker and stays within 1e-8. False always multiplies, for Weka's last bits.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes: sorted, or as a categorical `y` declares them.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> model = pm.NaiveBayes(categorical_features=[0]).fit([[0], [0], [1]], ["no", "no", "yes"])
    >>> model.predict_proba([[1]]).round(2).tolist()
    [[0.36, 0.64]]
    """

    categorical_features: Any = parameter(ANYTHING, default=None)
    kernel_density: bool = parameter(FLAG, default=False, kw_only=True)
    discretize: bool = parameter(FLAG, default=False, kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    weka_classname = "weka.classifiers.bayes.NaiveBayes"
    traits = Traits(truncates_nominal=True)
    _options = {"-K": Switch("kernel_density"), "-D": Switch("discretize")}

    def _check_combination(self) -> None:
        if self.kernel_density and self.discretize:
            raise ValueError("NaiveBayes: choose kernel_density (-K) or discretize (-D), not both")

    def _estimate(self, features: Features, n_classes: int) -> Estimate:
        if features.n_values.all():
            is_quicker = suits_logarithms(len(features.n_values), n_classes)
            return "logarithms" if self.corrected and is_quicker else "normals"
        if self.kernel_density:
            return "densities"
        return "intervals" if self.discretize else "normals"

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> ClassModels:
        self._check_training(features, n_classes, weights)
        return fit_models(
            features, targets, n_classes, weights, self._estimate(features, n_classes)
        )
