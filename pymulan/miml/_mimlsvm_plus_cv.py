"""MIMLSVM+ with its preprocessing, γ and C chosen by folds of the training bags."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from .._util import (
    JOBS,
    POSITIVE,
    SEED,
    SEQUENCE,
    Constraint,
    Floats,
    integer,
    parallel_map,
    parameter,
    with_parameters,
)
from ..data import Features, MultiLabelInstances
from ..measures import find_measure
from ._base import ANY_DECISION, BagLearner
from ._instance_kernel import NORMALIZATION, InstanceKernel
from ._limits import LANDMARKS, chosen_landmarks
from ._mapped_bags import MappedBags
from ._mimlsvm_plus import MIMLSVMPlus
from ._preprocessing import PREPROCESS, Preprocessing
from ._svm import CLASS_WEIGHT

_MEASURE = Constraint(lambda name: isinstance(name, str), "a measure's name")
_HANDED_ON = ("normalization", "class_weight", "decision", "random_state")

# Whitening takes time cubic in the features, and makes sparse instances dense.
_MOST_WHITENED = 2000


def _list_of(item: Constraint) -> Constraint:
    return Constraint(
        lambda values: (
            SEQUENCE.accepts(values) and len(values) > 0 and all(map(item.accepts, values))
        ),
        f"a list of one or more, each {item.description}",
    )


@with_parameters
class MIMLSVMPlusCV(BagLearner):
    """Picks `MIMLSVMPlus`'s preprocessing, γ and C by cross-validation within the training bags.

    Each kernel is computed once, for all folds and values of C. Candidates are compared on their
    pooled held-out scores; the first wins a tie, and is refitted on all the training bags.

    Parameters
    ----------
    Cs : list of float, default=(1, 3, 10, 30)
        The values of C to try.
    gamma_factors : list of float, default=(1, 3)
        The values of γ to try, as multiples of "median".
    preprocessings : list, default=("standard", "whiten", "sqrt-l2")
        The values of `preprocess` to try. Beyond 2,000 features, "whiten" is tried only if it
        stands alone.
    folds : int, default=3
        The number of inner folds.
    measure : str, default="Average Precision"
        The name of the measure to optimise.
    normalization : {"sum", "mean", "cosine"}, default="cosine"
        How the kernel of two bags is normalised, as in `MIMLSVMPlus`.
    class_weight : {"ratio"} or None, default=None
        "ratio" multiplies the cost of positive bags by negatives / positives.
    decision : {"auto", "top", "sign", "cardinality"}, default="auto"
        How scores become labels, as in `MIMLSVMPlus`.
    n_landmarks : int, "auto" or None, default="auto"
        How many instances approximate the kernel, as in `MIMLSVMPlus`.
    random_state : int or None, default=1
        Seeds the inner folds and the landmarks.
    n_jobs : int or None, default=None
        The number of threads that share the kernels.

    Attributes
    ----------
    best_params_ : dict
        The chosen `preprocess`, `gamma` and `C`.
    best_estimator_ : MIMLSVMPlus
        The learner fitted with them.
    cv_results_ : list of dict
        Each candidate's parameters and `score`.
    n_landmarks_ : int or None
        The number of landmarks, or None if the kernel is exact.
    threshold_ : float
        The least score of a predicted label.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    `MIMLSVMPlus` rests on Li and Wang (2017), read in full. This search and its defaults are our
    own, as are the class weights and the threshold.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> sorted(MIMLSVMPlusCV(Cs=[1, 10], gamma_factors=[1]).build(train).best_params_)
    ['C', 'gamma', 'preprocess']
    """

    Cs: Sequence[float] = parameter(_list_of(POSITIVE), default=(1, 3, 10, 30))
    gamma_factors: Sequence[float] = parameter(_list_of(POSITIVE), default=(1, 3))
    preprocessings: Sequence[str | None] = parameter(
        _list_of(PREPROCESS), default=("standard", "whiten", "sqrt-l2")
    )
    folds: int = parameter(integer(2), default=3)
    measure: str = parameter(_MEASURE, default="Average Precision")
    normalization: str = parameter(NORMALIZATION, default="cosine")
    class_weight: str | None = parameter(CLASS_WEIGHT, default=None)
    decision: str = parameter(ANY_DECISION, default="auto")
    n_landmarks: int | str | None = parameter(LANDMARKS, default="auto")
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)

    def _check_combination(self) -> None:
        measure = find_measure(self.measure)
        if measure.context == "propensities":
            raise ValueError(f"MIMLSVMPlusCV cannot tune for {measure.name}; try Precision@k")
        if measure.needs == "values" or measure.needs_probabilities:
            raise ValueError(f"MIMLSVMPlusCV: {measure.name} cannot be measured on SVM scores")

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.n_landmarks_ = chosen_landmarks(
            self, Preprocessing.fitted(data.features, None).bags(data.features)
        )
        affordable = [
            preprocess
            for preprocess in self.preprocessings
            if preprocess != "whiten" or data.n_features <= _MOST_WHITENED
        ]
        kernels = product(affordable or self.preprocessings, self.gamma_factors)
        trials = parallel_map(lambda kernel: self._try_kernel(data, *kernel), kernels, self.n_jobs)
        self.cv_results_ = [result for results in trials for result in results]
        direction = 1 if find_measure(self.measure).greater_is_better else -1
        merits = np.array([direction * result["score"] for result in self.cv_results_])
        best = self.cv_results_[np.nan_to_num(merits, nan=-np.inf).argmax()]
        self.best_params_ = {name: value for name, value in best.items() if name != "score"}
        fixed = {name: getattr(self, name) for name in _HANDED_ON}
        fixed["n_landmarks"] = self.n_landmarks_
        self.best_estimator_ = MIMLSVMPlus(**self.best_params_, **fixed).build(data)
        self.threshold_ = self.best_estimator_.threshold_

    def _try_kernel(
        self, data: MultiLabelInstances, preprocess: str | None, factor: float
    ) -> list[dict[str, Any]]:
        # A power of the Gaussian multiplies its γ.
        kernel = InstanceKernel.fitted(data.features, "median", preprocess, power=factor)
        bags = kernel.bags(data.features)
        mapped = MappedBags.of(bags, self.normalization, self.n_landmarks_, self._seed)
        results = []
        for C in self.Cs:
            scores = mapped.held_out_scores(data, C, self.class_weight, self.folds, self._seed)
            matches = self.decision == "cardinality"
            output = self._output(scores, self._matching_threshold(data, scores) if matches else 0)
            score = find_measure(self.measure).of(data.Y, output, parents=data.parents)
            gamma = float(factor * kernel.gamma)
            results.append({"preprocess": preprocess, "gamma": gamma, "C": C, "score": score})
        return results

    def _scores(self, features: Features) -> Floats:
        return self.best_estimator_._scores(features)
