"""The estimator: parameters, and the order of the work."""

from typing import Any

import numpy as np

from ..._util import (
    ANYTHING,
    FLAG,
    POSITIVE,
    SEED,
    Floats,
    Ints,
    number,
    one_of,
    parameter,
    with_parameters,
)
from ...data import DataError, Features
from .._base import MISSING_CLASS, ClassColumn, ClassModels
from .._grouping import fit_in_groups
from .._weka_learner import WekaClassLearner
from ._calibration import calibrate
from ._forecast import FORECAST
from ._kernels import Kernel
from ._machines import fit_machines
from ._options import OPTIONS, SCALINGS
from ._pairs import Problem, make_pairs
from ._prediction import PairwiseModels, batches
from ._training import shared_training

_CELLS_PER_MEGABYTE = (1 << 20) // 8


@with_parameters
class SMO(WekaClassLearner):
    """Weka's support vector classifier: a machine for each pair of classes, and a vote.

    Missing values become means or modes, nominal columns become indicators, and columns are
    scaled. Training follows Weka's own path through the sequential minimal optimisation of Platt
    (1998) and Keerthi, Shevade, Bhattacharyya and Murthy (2001), so the votes are Weka's; a
    converged solver's are not. A decision value of 0 votes for the earlier class, and the first
    class with most votes is predicted. The RBF kernel and exponents above 2 or with a fraction
    depend on the last bit of exp and pow, so with them a few votes can differ from Weka's.

    Parameters
    ----------
    C : float, default=1.0
        The cost of a margin violation, multiplied by the row's weight (-C).
    kernel : {"polynomial", "rbf"}, default="polynomial"
        The polynomial kernel is linear by default (-K).
    exponent : float, default=1.0
        The power of the polynomial kernel (its -E).
    lower_order : bool, default=False
        Whether the polynomial kernel adds 1 to the dot product (its -L).
    gamma : float, default=0.01
        The RBF kernel's factor on the squared distance (its -G).
    scaling : {"normalize", "standardize", "none"}, default="normalize"
        Scale each column to [0, 1], to a mean of 0 and a deviation of 1, or not (-N 0, 1 or 2).
    calibrate : bool, default=False
        Give probabilities from logistic curves instead of shares of the votes (-M).
    tol : float, default=0.001
        The tolerance of the optimality conditions (-L).
    epsilon : float, default=1e-12
        The least relative step (-P).
    random_state : int or None, default=1
        The seed that shuffles each machine's rows (-W).
    cache_size : float, default=512
        The megabytes that the Gram matrix may take, and the solver's own tables. It changes speed,
        never results.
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
    >>> import pymulan as pm
    >>> X, y = [[0.0], [0.1], [0.5], [0.6], [0.9], [1.0]], list("aabbcc")
    >>> pm.SMO(C=100).fit(X, y).predict_proba([[0.45]]).round(2)
    array([[0.33, 0.67, 0.  ]])
    """

    C: float = parameter(POSITIVE, default=1.0)
    kernel: str = parameter(one_of("polynomial", "rbf"), default="polynomial", kw_only=True)
    exponent: float = parameter(POSITIVE, default=1.0, kw_only=True)
    lower_order: bool = parameter(FLAG, default=False, kw_only=True)
    gamma: float = parameter(POSITIVE, default=0.01, kw_only=True)
    scaling: str = parameter(one_of(*SCALINGS), default="normalize", kw_only=True)
    calibrate: bool = parameter(FLAG, default=False, kw_only=True)
    tol: float = parameter(POSITIVE, default=1e-3, kw_only=True)
    epsilon: float = parameter(POSITIVE, default=1e-12, kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)
    cache_size: float = parameter(number(0), default=512, kw_only=True)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.functions.SMO"
    _options = OPTIONS

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> ClassModels:
        self._check_training(features, n_classes, weights)
        # The filters are fitted to the rows with a class, so only equal rows can share them.
        is_used = (targets != MISSING_CLASS) & (weights > 0)
        if not is_used.any(axis=1).all():
            raise DataError("SMO needs a row with a known class and a weight above zero")
        return fit_in_groups(
            lambda group: self._fit_group(features, targets[group], n_classes, weights), is_used
        )

    def _fit_group(
        self, features: Features, targets: Ints, n_classes: int, weights: Floats
    ) -> PairwiseModels:
        weights = np.where(targets[0] == MISSING_CLASS, 0.0, weights)
        most_cells = int(self.cache_size * _CELLS_PER_MEGABYTE)
        kernel = Kernel(
            self.kernel == "rbf", float(self.gamma), float(self.lower_order), float(self.exponent)
        )
        is_used = weights > 0
        pairs = make_pairs(targets[:, is_used], n_classes, self._seed)
        FORECAST.expect(pairs.n_rows_to_solve)

        n_uses = len(targets) * (n_classes - 1)
        training = shared_training(features, weights, self.scaling, kernel, most_cells, n_uses)
        weights = weights[is_used]
        problem = Problem(self.C * weights, float(self.tol), float(self.epsilon), most_cells)
        machines = fit_machines(training.matrix, training.space, problem, pairs, n_classes)
        calibration = None
        if self.calibrate:
            decisions = batches(machines, training.matrix)
            calibration = calibrate(decisions, pairs, weights, len(targets))
        has_rows = np.diff(pairs.starts).reshape(-1, n_classes) > 0
        return PairwiseModels(training.preparation, machines, has_rows, calibration)
