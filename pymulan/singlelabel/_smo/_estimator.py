"""The estimator: parameters, and the order of the work."""

from typing import Any

import numpy as np

from ..._util import FLAG, POSITIVE, SEED, Floats, Ints, number, one_of, seed_of
from ...data import DataError, Features
from .._models import MISSING_CLASS, ClassModels
from .._weka_learner import WekaLearner
from ._calibration import calibrate
from ._kernels import Kernel
from ._machines import fit_machines
from ._options import OPTIONS, SCALINGS
from ._pairs import Problem, make_pairs
from ._prediction import PairwiseModels, RegroupedModels, batches
from ._training import shared_training

_CELLS_PER_MEGABYTE = (1 << 20) // 8


class SMO(WekaLearner):
    """Weka's support vector classifier: a machine for each pair of classes, and a vote.

    Missing values become means or modes, nominal columns become indicators, and columns are
    scaled. Training follows Weka's own path through the sequential minimal optimisation of Platt
    (1998) and Keerthi, Shevade, Bhattacharyya and Murthy (2001), so the votes are Weka's; a
    converged solver's are not. A decision value of 0 votes for the earlier class, and the first
    class with most votes is predicted. The RBF kernel and exponents above 2 or with a fraction
    depend on the last bit of exp and pow, so with them a few votes can differ from Weka's.

    Args:
        C: the cost of a margin violation, multiplied by the row's weight (-C).
        kernel: `"polynomial"`, which is linear by default, or `"rbf"` (-K).
        exponent: the power of the polynomial kernel (its -E).
        lower_order: whether the polynomial kernel adds 1 to the dot product (its -L).
        gamma: the RBF kernel's factor on the squared distance (its -G).
        scaling: `"normalize"` to [0, 1], `"standardize"` or `"none"` (-N 0, 1 or 2).
        calibrate: give probabilities from logistic curves instead of shares of the votes (-M).
        tol: the tolerance of the optimality conditions (-L).
        epsilon: the least relative step (-P).
        random_state: the seed that shuffles each machine's rows (-W).
        cache_size: the megabytes that the Gram matrix may take, and the solver's own tables. It
            changes speed, never results.
        categorical_features: the nominal columns of a plain array or frame.

    >>> X, y = [[0.0], [0.1], [0.5], [0.6], [0.9], [1.0]], list("aabbcc")
    >>> SMO(C=100).fit(X, y).predict_proba([[0.45]]).round(2)
    array([[0.33, 0.67, 0.  ]])
    """

    weka_classname = "weka.classifiers.functions.SMO"
    _options = OPTIONS

    _constraints = {
        "C": POSITIVE,
        "kernel": one_of("polynomial", "rbf"),
        "exponent": POSITIVE,
        "lower_order": FLAG,
        "gamma": POSITIVE,
        "scaling": one_of(*SCALINGS),
        "calibrate": FLAG,
        "tol": POSITIVE,
        "epsilon": POSITIVE,
        "random_state": SEED,
        "cache_size": number(0),
    }

    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: str = "polynomial",
        exponent: float = 1.0,
        lower_order: bool = False,
        gamma: float = 0.01,
        scaling: str = "normalize",
        calibrate: bool = False,
        tol: float = 1e-3,
        epsilon: float = 1e-12,
        random_state: int | None = 1,
        cache_size: float = 512,
        categorical_features: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.exponent = exponent
        self.lower_order = lower_order
        self.gamma = gamma
        self.scaling = scaling
        self.calibrate = calibrate
        self.tol = tol
        self.epsilon = epsilon
        self.random_state = random_state
        self.cache_size = cache_size
        self.categorical_features = categorical_features

    def _fit_targets(
        self, features: Features, targets: Ints, n_classes: int, weights: Floats
    ) -> ClassModels:
        # The filters are fitted to the rows with a class, so only equal rows can share them.
        groups: dict[bytes, list[int]] = {}
        for index, used in enumerate((targets != MISSING_CLASS) & (weights > 0)):
            if not used.any():
                raise DataError("SMO needs a row with a known class and a weight above zero")
            groups.setdefault(used.tobytes(), []).append(index)
        parts = [
            self._fit_group(features, targets[group], n_classes, weights)
            for group in groups.values()
        ]
        if len(parts) == 1:
            return parts[0]
        return RegroupedModels(parts, np.argsort(np.concatenate(list(groups.values()))))

    def _fit_group(
        self, features: Features, targets: Ints, n_classes: int, weights: Floats
    ) -> PairwiseModels:
        weights = np.where(targets[0] == MISSING_CLASS, 0.0, weights)
        most_cells = int(self.cache_size * _CELLS_PER_MEGABYTE)
        kernel = Kernel(
            self.kernel == "rbf", float(self.gamma), float(self.lower_order), float(self.exponent)
        )
        n_uses = len(targets) * (n_classes - 1)
        training = shared_training(features, weights, self.scaling, kernel, most_cells, n_uses)
        targets, weights = targets[:, weights > 0], weights[weights > 0]

        pairs = make_pairs(targets, n_classes, seed_of(self))
        problem = Problem(self.C * weights, float(self.tol), float(self.epsilon), most_cells)
        machines = fit_machines(training.matrix, training.space, problem, pairs, n_classes)
        calibration = None
        if self.calibrate:
            decisions = batches(machines, training.matrix)
            calibration = calibrate(decisions, pairs, weights, len(targets))
        has_rows = np.diff(pairs.starts).reshape(-1, n_classes) > 0
        return PairwiseModels(training.preparation, machines, has_rows, calibration)
