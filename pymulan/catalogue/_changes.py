"""What has changed since release 2dc9441: the one place that knows a class's past.

A stored model gets from here the parameters that it lacks, a study the keys of the folds that it
can keep, and a command its line on mended results. An entry holds for subclasses too.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sklearn.pipeline import Pipeline

from .._util import is_estimator
from ..classifier import ScikitLearner, is_reseeded, takes_frames
from ..miml import MOST_EXACT_BAGS, is_exact_affordable
from ..singlelabel import (
    J48,
    LEAST_COLUMNS_FOR_LOGARITHMS,
    SchemaClassifier,
    base_or_default,
    final_learner,
    first_step,
    is_one_of,
    may_impute,
    needs_routing,
    parts_of,
    suits_logarithms,
    takes_nan,
    weighs_a_transformer,
)
from ._situation import Situation

Matters = Callable[[Any, Situation], bool]


def _always(learner: Any, data: Situation) -> bool:
    return True


@dataclass(frozen=True)
class Change:
    """One change to a class.

    Attributes
    ----------
    matters : Matters
        Whether it can touch this learner's results in this situation. Where it cannot, the
        learner's key is the release's.
    added : dict
        Each new parameter, with the value that gives the old behaviour. A stored model that lacks
        it gets that value, and a key leaves it out at that value.
    default_was : dict
        Each parameter whose default changed, with the old one.
    revision : str or None
        Names a changed result that no parameter brings back. It enters the key.
    mend : str or None
        What `corrected` mends, in a few words.
    """

    matters: Matters = _always
    added: Mapping[str, Any] = field(default_factory=dict)
    default_was: Mapping[str, Any] = field(default_factory=dict)
    revision: str | None = None
    mend: str | None = None


def _weighted(learner: Any, data: Situation) -> bool:
    return data.is_weighted


def _gains_corrected(mend: str, matters: Matters = _always) -> Change:
    return Change(matters, added={"corrected": False}, mend=mend)


def _now_corrected(mend: str, matters: Matters = _always) -> Change:
    return Change(matters, default_was={"corrected": False}, mend=mend)


def _stays_corrected(mend: str) -> Change:
    """The release had the mended behaviour alone."""
    return Change(added={"corrected": True}, mend=mend)


def _corrects_more(revision: str, matters: Matters = _always) -> Change:
    """`corrected=True` mends more than it did."""
    return Change(
        lambda learner, data: learner.corrected and matters(learner, data), revision=revision
    )


def _tunes_otherwise(learner: Any, data: Situation) -> bool:
    has_folds = learner.folds is not None and getattr(learner, "inputs", None) != "content"
    return has_folds or data.has_gaps or data.has_weightless_rows


def _settles_ties(powerset: Any, data: Situation) -> bool:
    return powerset.threshold is None or powerset.confidence != "sum"


def _selects(learner: Any) -> bool:
    return learner.transformation in ("select-max", "select-min")


def _counts_weights(learner: Any, data: Situation) -> bool:
    return data.is_weighted and (_selects(learner) or learner.transformation == "copy-weight")


def _selects_or_counts_weights(learner: Any, data: Situation) -> bool:
    return _selects(learner) or _counts_weights(learner, data)


def _fills_gaps(wrapper: Any, data: Situation) -> bool:
    return data.has_gaps and not hasattr(final_learner(wrapper.estimator), "make_prediction")


def _was_given_nan(estimator: Any) -> bool:
    """The release went by the tag alone."""
    return bool(estimator.__sklearn_tags__().input_tags.allow_nan)


def _gets_nan_otherwise(estimator: Any, judged_by: Any) -> bool:
    return may_impute(estimator) or takes_nan(estimator) != _was_given_nan(judged_by)


def _passes_nan_otherwise(learner: Any, data: Situation) -> bool:
    if not data.has_missing_inputs:
        return False
    if isinstance(learner, ScikitLearner):
        wrapped = learner.estimator
        return not takes_frames(wrapped) and _gets_nan_otherwise(wrapped, first_step(wrapped))
    bases = (getattr(learner, name, None) for name in ("estimator", "final_estimator"))
    return any(_gets_nan_otherwise(base, base) for base in bases if is_estimator(base))


def _weighs_more(estimator: Any) -> bool:
    """Whether weights reach a part of this estimator that they did not."""
    if isinstance(estimator, Pipeline):
        return weighs_a_transformer(estimator)
    return is_one_of(estimator, ["CalibratedClassifierCV"]) and needs_routing(estimator)


def _weighs_its_copies(learner: Any, data: Situation) -> bool:
    """These copies have weights even if the rows have none."""
    has_weights = learner.transformation == "copy-weight" and learner.estimator is not None
    return has_weights and any(map(_weighs_more, parts_of(learner.estimator)))


def _has_own_seed(learner: Any, data: Situation) -> bool:
    """Whether a base learner's seed may be other than 1. Asking Java would start it."""
    bases = (getattr(learner, name, None) for name in ("estimator", "final_estimator"))
    return any(
        "-S" in str(base.options) if hasattr(base, "classname") else base._seed != 1
        for base in bases
        if is_reseeded(base)
    )


def _shows_less(stack: Any, data: Situation) -> bool:
    """Whether Mulan's second stage lacks a target's own estimate, or the weights."""
    return stack.include_features or data.is_weighted


def _adds_fractions(learner: Any, data: Situation) -> bool:
    return data.has_missing_inputs or data.has_fractional_weights


def _default_j48_adds_fractions(learner: Any, data: Situation) -> bool:
    members = (
        getattr(learner, name, "none") for name in ("estimator", "final_estimator", "learner")
    )
    return any(member is None for member in members) and _adds_fractions(learner, data)


def _j48_weighs_copies(learner: Any, data: Situation) -> bool:
    parts = parts_of(base_or_default(learner.estimator))
    return learner.transformation == "copy-weight" and any(isinstance(p, J48) for p in parts)


def _may_add_logarithms(bayes: Any, data: Situation) -> bool:
    declares_more = bayes.categorical_features is not None
    n_columns = LEAST_COLUMNS_FOR_LOGARITHMS if declares_more else data.n_nominal_inputs
    return suits_logarithms(n_columns, data.most_classes)


_OWN_SEED = _gains_corrected("the base learner's seed", _has_own_seed)
_MULANS_DRAWS = Change(revision="Mulan's draws")
_DECLARED_TIES = Change(lambda _, data: data.has_reversed_labels, revision="declared order")
_SHARED_OUT = Change(
    lambda _, data: data.is_regression and data.has_missing_inputs, mend="missing nominal values"
)
_DATES = [
    Change(lambda _, data: data.has_dates, mend="dates"),
    Change(lambda own, data: data.has_dates and not own.corrected, revision="dates"),
]
_TARGET_UNITS = Change(lambda _, data: data.is_regression, mend="a target's units")
_BRIDGE = Change(revision="seeds")
_WEIGHED_PARTS = Change(
    lambda own, data: data.is_weighted and _weighs_more(own), revision="weights"
)
_CLASS_SCORES = Change(lambda svm, _: svm.decision_function_shape == "ovo", revision="class scores")
_KNOWN_CELLS = Change(lambda _, data: data.has_gaps, revision="known cells")
_WEIGHTLESS = Change(lambda _, data: data.has_weightless_rows, revision="weightless rows")
_USES_WEIGHTS = _gains_corrected("row weights", _weighted)
_PATHS = Change(lambda learner, _: learner.corrected, added={"multiply": False})
_DEFAULT_POWERSET = _gains_corrected("its powersets", lambda learner, _: learner.learner is None)
_SHARES_OF_A_SAMPLE = Change(lambda _, data: data.has_light_rows, revision="shares")
_UNKNOWN_IN_A_SAMPLE = Change(lambda _, data: data.has_gaps, revision="unknown")
_LEAST_SQUARES = Change(lambda learner, _: learner.estimator is None, revision="least squares")
_STAGES = _gains_corrected("inner folds", lambda learner, _: learner.train_on == "out-of-fold")
_OWN_THRESHOLD = Change(revision="own threshold")
_AUTO_DECISION = Change(lambda _, data: data.has_empty_rows, default_was={"decision": "top"})
_AUTO_SCALING = Change(default_was={"preprocess": None})
_MANY_BAGS = Change(lambda _, data: data.n_rows > MOST_EXACT_BAGS, revision="many bags")


def _outgrows_the_kernel(learner: Any, data: Situation) -> bool:
    labels_at_once = min(getattr(learner, "max_cluster_size", 1), data.n_labels)
    return not is_exact_affordable(data.n_rows, data.n_instances, labels_at_once)


def _takes_landmarks(learner: Any, data: Situation) -> bool:
    if learner.n_landmarks == "auto":
        return _outgrows_the_kernel(learner, data)
    return learner.n_landmarks is not None


_AUTO_LANDMARKS = Change(_outgrows_the_kernel, default_was={"n_landmarks": None})


def _geometric_means_underflow(evaluator: Any, data: Situation) -> bool:
    are_asked = any(str(name).startswith(("default", "Geometric")) for name in evaluator.measures)
    return are_asked and data.can_underflow


CHANGES: dict[str, list[Change]] = {
    "Evaluator": [
        _gains_corrected("rows with a missing label", lambda _, data: data.has_gaps),
        _gains_corrected("geometric means", _geometric_means_underflow),
    ],
    "IterativeStratification": [Change(added={"order": 1})],
    "Learner": [
        Change(lambda _, data: data.has_shares, revision="shares"),
        Change(lambda _, data: data.is_regression and data.is_weighted, revision="weighted means"),
        Change(_passes_nan_otherwise, revision="missing values"),
    ],
    "MultiLabelLearner": [
        Change(lambda _, data: data.has_unknown_labels, revision="unknown"),
        Change(_default_j48_adds_fractions, revision="last bits"),
    ],
    # Transformations
    "AdaBoostMH": [_gains_corrected("the algorithm")],
    "CalibratedLabelRanking": [
        Change(lambda clr, _: clr.soft, mend="soft votes"),
        Change(lambda clr, _: clr.soft and not clr.corrected, revision="whole votes"),
    ],
    "ClassifierChain": [_OWN_SEED],
    "EnsembleOfClassifierChains": [
        _OWN_SEED,
        Change(lambda ecc, data: data.is_weighted and ecc.bootstrap, revision="draws"),
        Change(lambda ecc, data: data.has_light_rows and not ecc.bootstrap, revision="shares"),
        _UNKNOWN_IN_A_SAMPLE,
    ],
    "EnsembleOfPrunedSets": [_gains_corrected("ties, weights"), _KNOWN_CELLS, _SHARES_OF_A_SAMPLE],
    "LabelPowerset": [
        _gains_corrected("confidences, ties", _settles_ties),
        Change(lambda learner, _: learner.corrected, default_was={"confidence": "winner"}),
        _KNOWN_CELLS,
    ],
    "MultiClassLearner": [
        _now_corrected("the choice of a label", _selects_or_counts_weights),
        _corrects_more("weights", _counts_weights),
        Change(_j48_weighs_copies, revision="last bits"),
        Change(_weighs_its_copies, revision="weighed parts"),
        _KNOWN_CELLS,
    ],
    "MultiLabelStacking": [_now_corrected("the second level's inputs")],
    "_PairwiseVoting": [_now_corrected("empty pairs", lambda _, data: data.has_empty_pairs)],
    "PPT": [_now_corrected("subsets, weights"), _corrects_more("weights", _weighted), _KNOWN_CELLS],
    "PrunedSets": [_gains_corrected("ties, weights"), _KNOWN_CELLS],
    "RandomLabel": [
        Change(
            lambda learner, data: data.has_weightless_rows and learner.threshold == "cardinality",
            revision="weightless rows",
        ),
        _KNOWN_CELLS,
    ],
    # Meta learners
    "ClusteringBased": [_DEFAULT_POWERSET, _KNOWN_CELLS, _SHARES_OF_A_SAMPLE],
    "EnsembleOfSubsetLearners": [
        _OWN_SEED,
        _DEFAULT_POWERSET,
        _KNOWN_CELLS,
        _DECLARED_TIES,
        Change(lambda own, _: own.dependence == "chi-squared", revision="constant labels"),
    ],
    "HMC": [_now_corrected("confidences"), _PATHS, _KNOWN_CELLS, _SHARES_OF_A_SAMPLE],
    "HOMER": [_now_corrected("confidences, clusters"), _PATHS, _KNOWN_CELLS, _SHARES_OF_A_SAMPLE],
    "MLCSSP": [_KNOWN_CELLS],
    "SubsetLearner": [
        _OWN_SEED,
        Change(lambda own, _: own.subsets is None, revision="ties"),
        _DECLARED_TIES,
        _gains_corrected(
            "its powersets", lambda own, _: own.learner is None and own.subsets is not None
        ),
        _KNOWN_CELLS,
        _SHARES_OF_A_SAMPLE,
    ],
    # Thresholding
    "ThresholdingLearner": [
        Change(lambda own, data: data.has_gaps and hasattr(own, "folds"), revision="unknown")
    ],
    "ExampleBasedFMeasureOptimizer": [
        _gains_corrected("rows without a label", lambda _, data: data.has_empty_rows)
    ],
    "MetaLabeler": [_gains_corrected("tuning", _tunes_otherwise), _SHARES_OF_A_SAMPLE],
    "MLPTO": [_gains_corrected("rows without a label, ties")],
    "OneThreshold": [
        _now_corrected("tuning"),
        _corrects_more("tuning", _tunes_otherwise),
        _SHARES_OF_A_SAMPLE,
    ],
    "RCut": [_gains_corrected("tuning", _tunes_otherwise), _SHARES_OF_A_SAMPLE],
    "SCut": [
        _now_corrected("tuning"),
        _corrects_more("tuning", _tunes_otherwise),
        _SHARES_OF_A_SAMPLE,
    ],
    "ThresholdPrediction": [_gains_corrected("tuning"), _LEAST_SQUARES, _SHARES_OF_A_SAMPLE],
    # Neighbours, networks and forests
    "BPMLL": [_now_corrected("the gradient"), _corrects_more("weights", _weighted), _KNOWN_CELLS],
    "BRkNN": [
        *_DATES,
        Change(lambda own, _: own.select_k, mend="the choice of k"),
        Change(lambda own, _: own.select_k and not own.corrected, revision="rounded losses"),
        _gains_corrected("ties", lambda learner, _: learner.extension is not None),
        _gains_corrected("rows of weight 0", lambda _, data: data.has_weightless_rows),
        _KNOWN_CELLS,
    ],
    "DMLkNN": [*_DATES, _USES_WEIGHTS, _KNOWN_CELLS],
    "IBLR_ML": [Change(revision="solver"), *_DATES, _USES_WEIGHTS, _KNOWN_CELLS],
    "MLkNN": [*_DATES, _USES_WEIGHTS, _KNOWN_CELLS],
    "MMPLearner": [
        _USES_WEIGHTS,
        _gains_corrected("sorted rows", lambda _, data: data.is_sorted or data.has_gaps),
        _KNOWN_CELLS,
    ],
    "MultiLabelRandomForest": [_KNOWN_CELLS],
    # Base learners
    "IBk": [*_DATES, Change(mend="ranges that queries widen")],
    "AdditiveRegression": [Change(mend="the end in small units, the median")],
    "AdaBoostM1": [Change(lambda boost, _: boost.estimator is None, mend="constant columns")],
    "Bagging": [
        Change(
            lambda bag, data: bag.estimator is None and data.is_regression, mend="a target's units"
        ),
        Change(lambda _, data: data.has_missing_inputs, mend="members without a target"),
    ],
    "DecisionStump": [Change(mend="constant columns, targets far from 0")],
    "RandomForest": [_TARGET_UNITS, _SHARED_OUT],
    "RandomTree": [_TARGET_UNITS, _SHARED_OUT],
    "J48": [Change(added={"binary_splits": False}), Change(_adds_fractions, revision="last bits")],
    "NaiveBayes": [
        Change(added={"kernel_density": False, "discretize": False}),
        Change(_may_add_logarithms, added={"corrected": False}),
    ],
    "REPTree": [_TARGET_UNITS],
    "SMO": [Change(lambda smo, _: smo.calibrate, revision="steep curves")],
    "pymulan_interop.WekaClassifier": [_BRIDGE],
    "pymulan_interop.WekaRegressor": [_BRIDGE],
    # scikit-learn's
    "ScikitLearner": [Change(_fills_gaps, revision="known cells")],
    "sklearn.AdaBoostClassifier": [
        Change(lambda boost, _: isinstance(boost.estimator, SchemaClassifier), revision="shares")
    ],
    "sklearn.CalibratedClassifierCV": [_WEIGHED_PARTS],
    "sklearn.FixedThresholdClassifier": [_OWN_THRESHOLD],
    "sklearn.NuSVC": [_CLASS_SCORES],
    "sklearn.OneVsOneClassifier": [_OWN_THRESHOLD],
    "sklearn.Pipeline": [_WEIGHED_PARTS],
    "sklearn.SelfTrainingClassifier": [_OWN_THRESHOLD],
    "sklearn.SVC": [_CLASS_SCORES],
    "sklearn.TunedThresholdClassifierCV": [_OWN_THRESHOLD],
    # Imbalance and feature selection
    "BinaryRelevanceUnderSampling": [Change(mend="constant labels")],
    "COCOA": [_WEIGHTLESS, _MULANS_DRAWS, _stays_corrected("samples, empty classes, thresholds")],
    "ECCRU": [_WEIGHTLESS, _MULANS_DRAWS, _stays_corrected("constant labels, thresholds")],
    "EnsembleOfSampling": [Change(mend="thresholds, its default sampler")],
    "MLROS": [_MULANS_DRAWS],
    "MLRUS": [_MULANS_DRAWS],
    "MLSMOTE": [_MULANS_DRAWS, _stays_corrected("missing values, dates, labels at MeanIR")],
    "MLSOL": [_MULANS_DRAWS, _stays_corrected("rare rows, missing values, dates")],
    "MLUL": [_MULANS_DRAWS, _stays_corrected("outliers, dates")],
    "LabelPowersetSelector": [_KNOWN_CELLS],
    "MultiClassSelector": [
        Change(_selects_or_counts_weights, added={"corrected": True}, mend="the choice of a label"),
        _corrects_more("weights", _counts_weights),
        _KNOWN_CELLS,
    ],
    "Resampled": [
        _WEIGHTLESS,
        _SHARES_OF_A_SAMPLE,
        _UNKNOWN_IN_A_SAMPLE,
        Change(lambda own, _: own.sampler is None, revision="Mulan's draws"),
    ],
    # Regression
    "EnsembleOfRegressorChains": [
        _STAGES,
        _LEAST_SQUARES,
        Change(lambda erc, _: erc.bootstrap, revision="draws"),
    ],
    "MultiTargetStacking": [
        _STAGES,
        _LEAST_SQUARES,
        Change(_shows_less, mend="the second stage's inputs"),
        Change(
            lambda own, data: not own.corrected and _shows_less(own, data), revision="second stage"
        ),
    ],
    "RandomLinearCombinations": [
        _LEAST_SQUARES,
        _MULANS_DRAWS,
        _OWN_SEED,
        _gains_corrected("rows with a missing target", lambda _, data: data.has_missing_inputs),
    ],
    "RegressorChain": [_STAGES, _LEAST_SQUARES],
    "SingleTargetRegressor": [_OWN_SEED, _LEAST_SQUARES],
    # Bags
    "ECCMIMLSVMPlus": [Change(_takes_landmarks, added={"n_landmarks": None})],
    "EMIMLSVMPlus": [
        _AUTO_DECISION,
        Change(revision="lone labels"),
        Change(_takes_landmarks, added={"n_landmarks": None, "random_state": 1}),
    ],
    "M3MIML": [_AUTO_DECISION, Change(added={"negative_cost": "bag"})],
    "MarkovMIML": [_AUTO_DECISION, _AUTO_SCALING, _MANY_BAGS],
    "MIMLBoost": [_AUTO_DECISION],
    "MIMLkNN": [_AUTO_SCALING],
    "MIMLRBF": [_AUTO_SCALING, Change(revision="centres"), _MANY_BAGS],
    "MIMLSVM": [_AUTO_DECISION, _AUTO_SCALING, _MANY_BAGS],
    "MIMLSVMPlus": [_AUTO_DECISION, _AUTO_LANDMARKS],
    "MIMLSVMPlusCV": [_AUTO_DECISION, _AUTO_LANDMARKS, _KNOWN_CELLS],
    "SISLMIML": [_AUTO_DECISION],
}
