"""How each of our learners is made in Java Mulan: one table, with an entry for each class."""

from collections.abc import Callable
from typing import Any

from sklearn.base import is_regressor

from .._util import Estimator
from ..data import MultiLabelInstances
from ..interop import Constant, New
from ..measures import find_measure
from ..sampling import MLROS, MLSOL, Resampled, tuned_measure
from ._mulan_parameters import J48, Parameters

_PLAIN, _LAZY, _NEURAL = "classifier.transformation", "classifier.lazy", "classifier.neural"
_META, _CUTS = "classifier.meta", "classifier.meta.thresholding"
_VALUES = "regressor.transformation"

_TUNINGS = {
    None: "None",
    "Macro-averaged F-Measure": "Fmeasure",
    "Macro-averaged G-mean": "Gmean",
    "Macro-averaged Balanced Accuracy": "BalancedAcuraccy",
}
_INPUTS = {"content": "CONTENT", "scores": "SCORES", "ranks": "RANKS"}
_TRAIN_ON = {"true": "TRUE", "in-sample": "INSAMPLE", "out-of-fold": "CV"}
_SUBSET_SIZE = 3


def in_mulan(learner: Estimator, data: MultiLabelInstances) -> tuple[New, list[New]]:
    """Mulan's learner, and the resamplers that its training rows go through first."""
    samplers = []
    while type(learner) is Resampled:
        samplers.append(_recipe(learner.sampler or MLROS(), data))
        learner = learner.learner
    return _BINARY_RELEVANCE if learner is None else _recipe(learner, data), samplers


def _recipe(ours: Estimator, data: MultiLabelInstances | None) -> New:
    name = type(ours).__name__
    if type(ours) is Resampled:
        raise ValueError("Mulan resamples only before learning, so Resampled must come outermost")
    if name not in RECIPES or not type(ours).__module__.startswith("pymulan."):
        raise ValueError(f"Mulan has no {name}, so it cannot run this learner")
    parameters = Parameters(ours, data)
    recipe = RECIPES[name](parameters)
    parameters.check_all_read()
    return recipe


def _new(name: str, *arguments: Any, **settings: Any) -> New:
    return New(f"mulan.{name}", *arguments, **settings)


_BINARY_RELEVANCE = _new(f"{_PLAIN}.BinaryRelevance", J48)


def _powerset(base: Any) -> New:
    return _new(f"{_PLAIN}.LabelPowerset", base)


def _member(p: Parameters, default: New = _BINARY_RELEVANCE) -> New:
    """The `learner` within, which sees all the labels."""
    return default if p["learner"] is None else _recipe(p["learner"], p.data)


def _part(p: Parameters, default: New = _BINARY_RELEVANCE, n_labels: int | None = None) -> New:
    """The `learner` within, whose copies see some of the labels: `n_labels`, if always as many."""
    seen = None
    if p.data is not None and n_labels is not None:
        seen = p.data.select_labels(range(p.data.n_labels)[:n_labels])
    return default if p["learner"] is None else _recipe(p["learner"], seen)


def _chain_ensemble(p: Parameters) -> New:
    share = p["percentage"]
    if not p["bootstrap"]:
        size = {"setSamplingPercentage": share}
    elif share is None or (share % 1 == 0 and share <= 100):
        size = {"setBagSizePercent": share and int(share)}
    else:
        p.refuse("percentage", "its bootstrap takes a whole number up to 100")
    arguments = p.base(), p["n_estimators"], p["soft"], p["bootstrap"]
    return _new(f"{_PLAIN}.EnsembleOfClassifierChains", *arguments, **size)


def _pruning(p: Parameters) -> tuple[int, Constant, int]:
    strategy = p.constant("strategy", f"{_PLAIN}.PrunedSets$Strategy", {"a": "A", "b": "B"})
    return p["p"], strategy, p["b"]


def _one_class(p: Parameters) -> New:
    package = "transformations.multiclass"
    by_frequency = {
        f"select-{end}": _new(
            f"{package}.SelectBasedOnFrequency",
            Constant(f"mulan.{package}.SelectionType", end.upper()),
        )
        for end in ("max", "min")
    }
    plain = {"copy": "Copy", "copy-weight": "CopyWeight", "ignore": "Ignore"}
    others = {word: _new(f"{package}.{name}") for word, name in plain.items()}
    transformation: New = p.choice("transformation", others | by_frequency)
    return transformation


def _dependence(p: Parameters) -> New:
    critical = {"setCriticalValue": p["critical_value"]}
    if p["dependence"] == "chi-squared":
        return _new("data.UnconditionalChiSquareIdentifier", **critical)
    return _new(
        "data.ConditionalDependenceIdentifier", p.base(), setNumFolds=p["folds"], **critical
    )


def _subset_learner(p: Parameters) -> New:
    if p["subsets"] is not None:
        groups = p.groups("subsets", p["subsets"])
        return _new(f"{_META}.SubsetLearner", groups, _part(p, _powerset(p.base())), p.base())
    search = _new(
        "data.GreedyLabelClustering",
        _part(p),
        p.base(),
        _dependence(p),
        setNumFolds=p["folds"],
        setAllowedNonImprovementSteps=p["patience"],
    )
    return _new(f"{_META}.SubsetLearner", search, _part(p), p.base())


def _rakel(p: Parameters) -> New:
    size = p["k"] or _SUBSET_SIZE
    arguments = _part(p, n_labels=size), p["n_estimators"] or 0, size, p["threshold"]
    return _new(f"{_META}.RAkEL", *arguments, setSeed=p.seed())


def _rcut(p: Parameters) -> New:
    folds = p["folds"] if p["measure"] is not None else None
    return _new(f"{_CUTS}.RCut", _member(p), p.measure(), folds)


def _meta_labeler(p: Parameters) -> New:
    regresses = p["estimator"] is not None and is_regressor(p["estimator"])
    return _new(
        f"{_CUTS}.MetaLabeler",
        _member(p),
        p.base(),
        p.constant("inputs", f"{_CUTS}.Meta$MetaData", _INPUTS),
        "Numeric-Class" if regresses else "Nominal-Class",
        setFolds=p["folds"] or 1,
    )


def _regressor_chain(p: Parameters) -> New:
    # This chain alone counts among all the columns.
    columns = None
    if (order := p.order()) is not None:
        data = p.labelled("order")
        extras = {extra.name for extra in data.extras}
        names = [name for name in data.column_names if name not in extras]
        columns = [names.index(data.label_names[target]) for target in order]
    return _new(f"{_VALUES}.RegressorChain", p.regressor(), columns, **_stages(p, "RegressorChain"))


def _stages(p: Parameters, owner: str) -> dict[str, Any]:
    train_on = p.constant("train_on", f"{_VALUES}.{owner}$metaType", _TRAIN_ON)
    return {"setMeta": train_on, "setNumFolds": p["folds"]}


def _tuning(p: Parameters, owner: str = f"{_PLAIN}.ECCRU") -> Constant:
    goal = p["tune_for"] and tuned_measure(p["tune_for"]).name
    return Constant(f"mulan.{owner}$thresholdOptimizationMeasures", _TUNINGS[goal])


def _sampling_ensemble(p: Parameters) -> New:
    sampler = _recipe(p["sampler"] or MLSOL(ratio=0.3), p.data)
    return _new(
        "classifier.ensemble.EnsembleOfSampling",
        setBaseMlLearner=_member(p),
        setMlsampling=sampler,
        setP=sampler.settings.get("setP"),
        setNumModels=p["n_estimators"],
        measure=_tuning(p, "classifier.ensemble.EnsembleOfSampling"),
    )


def _two_stage(p: Parameters) -> New:
    return _new(f"{_PLAIN}.{p.owner}", p.base(), setTreshold=p["threshold"])


def _by_ratio(p: Parameters, name: str, **settings: Any) -> New:
    return _new(f"sampling.{name}", setP=p["ratio"], setSeed=p.seed(), **settings)


RECIPES: dict[str, Callable[[Parameters], New]] = {
    # Transformations
    "AdaBoostMH": lambda p: _new(
        f"{_PLAIN}.IncludeLabelsClassifier",
        New("weka.classifiers.meta.AdaBoostM1", setNumIterations=p["n_estimators"]),
    ),
    "BinaryRelevance": lambda p: _new(f"{_PLAIN}.BinaryRelevance", p.base()),
    "CalibratedLabelRanking": lambda p: _new(
        f"{_PLAIN}.CalibratedLabelRanking", p.base(), setSoft=p["soft"]
    ),
    "ClassifierChain": lambda p: _new(f"{_PLAIN}.ClassifierChain", p.base(), p.order()),
    "EnsembleOfClassifierChains": _chain_ensemble,
    "EnsembleOfPrunedSets": lambda p: _new(
        f"{_PLAIN}.EnsembleOfPrunedSets",
        p["percentage"],
        p["n_estimators"],
        p["threshold"],
        *_pruning(p),
        p.base(),
    ),
    "IncludeLabelsClassifier": lambda p: _new(f"{_PLAIN}.IncludeLabelsClassifier", p.base()),
    "LabelPowerset": lambda p: _new(
        f"{_PLAIN}.LabelPowerset",
        p.base(),
        setConfidenceCalculationMethod={"indicator": 0, "winner": 1, "sum": 2}.get(p["confidence"]),
        setMakePredictionsBasedOnConfidences=p["threshold"] is not None,
        setThreshold=p["threshold"],
        setSeed=p.seed(),
    ),
    "MultiClassLearner": lambda p: _new(f"{_PLAIN}.MultiClassLearner", p.base(), _one_class(p)),
    "MultiLabelStacking": lambda p: _new(
        f"{_PLAIN}.MultiLabelStacking",
        p.base(),
        p.base("final_estimator"),
        setIncludeAttrs=p["include_features"],
        setMetaPercentage=p["label_share"],
        setNormalize=p["normalize"],
    ),
    "Pairwise": lambda p: _new(f"{_PLAIN}.Pairwise", p.base(), setSoft=p["soft"]),
    "PPT": lambda p: _new(
        f"{_PLAIN}.PPT",
        p.base(),
        p["p"],
        p.constant(
            "information_loss",
            f"{_PLAIN}.PPT$Strategy",
            {True: "INFORMATION_LOSS", False: "NO_INFORMATION_LOSS"},
        ),
        setThreshold=p["threshold"],
    ),
    "PrunedSets": lambda p: _new(f"{_PLAIN}.PrunedSets", p.base(), *_pruning(p), setSeed=p.seed()),
    "TwoStageClassifierChainArchitecture": _two_stage,
    "TwoStagePrunedClassifierChainArchitecture": _two_stage,
    "TwoStageVotingArchitecture": _two_stage,
    # Neighbours and networks
    "BRkNN": lambda p: _new(
        f"{_LAZY}.BRkNN",
        p["k"],
        p.constant(
            "extension", f"{_LAZY}.BRkNN$ExtensionType", {None: "NONE", "a": "EXTA", "b": "EXTB"}
        ),
        setkSelectionViaCV=p["select_k"],
        setCvMaxK=p["k"],
    ),
    "DMLkNN": lambda p: _new(f"{_LAZY}.DMLkNN", p["k"], p["smoothing"]),
    "IBLR_ML": lambda p: _new(f"{_LAZY}.IBLR_ML", p["k"], p["add_features"]),
    "MLkNN": lambda p: _new(f"{_LAZY}.MLkNN", p["k"], p["smoothing"]),
    "BPMLL": lambda p: _new(
        f"{_NEURAL}.BPMLL",
        p.seed(),
        setHiddenLayers=p["hidden_layers"],
        setTrainingEpochs=p["epochs"],
        setLearningRate=p["learning_rate"],
        setWeightsDecayRegularization=p["weight_decay"],
        setNormalizeAttributes=p["normalize"],
    ),
    "MMPLearner": lambda p: _new(
        f"{_NEURAL}.MMPLearner",
        _new(f"evaluation.loss.{find_measure(p['loss']).name.replace(' ', '')}"),
        p.constant(
            "update",
            f"{_NEURAL}.MMPUpdateRuleType",
            {"uniform": "UniformUpdate", "max": "MaxUpdate"},
        ),
        p.seed(),
        setTrainingEpochs=p["epochs"],
    ),
    # Learners made of learners
    "ClusteringBased": lambda p: _new(
        f"{_META}.ClusteringBased",
        New("weka.clusterers.SimpleKMeans", setNumClusters=5),
        _member(p, _powerset(J48)),
    ),
    "EnsembleOfSubsetLearners": lambda p: _new(
        f"{_META}.EnsembleOfSubsetLearners",
        _powerset(p.base()),
        p.base(),
        _dependence(p),
        p["n_estimators"],
        setSelectDiverseModels=p["diverse"],
        setNumOfRandomPartitions=p["n_candidates"],
        setThreshold=p["threshold"],
        setSeed=p.seed(),
    ),
    "HMC": lambda p: _new(f"{_META}.HMC", _part(p)),
    "HOMER": lambda p: _new(
        f"{_META}.HOMER",
        _part(p),
        p["k"] or _SUBSET_SIZE,
        p.constant(
            "method",
            f"{_META}.HierarchyBuilder$Method",
            {"balanced": "BalancedClustering", "clustering": "Clustering"},
        ),
    ),
    "MLCSSP": lambda p: _new(f"{_META}.MLCSSP", _part(p, n_labels=p["k"]), p["k"]),
    "RAkEL": _rakel,
    "RAkELd": lambda p: _new(f"{_META}.RAkELd", _part(p), p["k"], setSeed=p.seed()),
    "SubsetLearner": _subset_learner,
    # Thresholds
    "ExampleBasedFMeasureOptimizer": lambda p: _new(
        f"{_CUTS}.ExampleBasedFMeasureOptimizer", _member(p)
    ),
    "MetaLabeler": _meta_labeler,
    "MLPTO": lambda p: _new(f"{_CUTS}.MLPTO", _member(p), p.measure()),
    "OneThreshold": lambda p: _new(f"{_CUTS}.OneThreshold", _member(p), p.measure(), p["folds"]),
    "RCut": _rcut,
    "SCut": lambda p: _new(f"{_CUTS}.SCut", _member(p), p.measure(), p["folds"]),
    "ThresholdPrediction": lambda p: _new(
        f"{_CUTS}.ThresholdPrediction",
        _member(p),
        p.regressor(),
        p.constant("inputs", f"{_CUTS}.Meta$MetaData", _INPUTS),
        p["folds"] or 1,
    ),
    # Regressors
    "EnsembleOfRegressorChains": lambda p: _new(
        f"{_VALUES}.EnsembleOfRegressorChains",
        p.regressor(),
        p["n_estimators"],
        p.constant(
            "bootstrap",
            f"{_VALUES}.EnsembleOfRegressorChains$SamplingMethod",
            {True: "WithReplacement", False: "None"},
        ),
        setSeed=p.seed(),
        **_stages(p, "RegressorChain"),
    ),
    "MultiTargetStacking": lambda p: _new(
        f"{_VALUES}.MultiTargetStacking",
        p.regressor(),
        p.base("final_estimator", p.regressor()),
        setIncludeAttrs=p["include_features"],
        **_stages(p, "MultiTargetStacking"),
    ),
    "RandomLinearCombinations": lambda p: _new(
        f"{_VALUES}.RandomLinearCombinations{'Normalize' if p['normalize'] else ''}",
        p["n_estimators"] or 10 * p.labelled("n_estimators").n_labels,
        p.seed(),
        p.regressor(),
        p["k"],
    ),
    "RegressorChain": _regressor_chain,
    "SingleTargetRegressor": lambda p: _new(f"{_VALUES}.SingleTargetRegressor", p.regressor()),
    # Imbalance
    "BinaryRelevanceUnderSampling": lambda p: _new(
        f"{_PLAIN}.BinaryRelevanceUnderSampling", p.base(), p["ratio"], p.seed()
    ),
    "COCOA": lambda p: _new(
        f"{_PLAIN}.COCOA", p.base(), p["n_couplings"], setMeasure=_tuning(p), setSeed=p.seed()
    ),
    "ECCRU": lambda p: _new(
        f"{_PLAIN}.ECCRU", p.base(), p["n_estimators"], True, True, setMeasure=_tuning(p)
    ),
    "ECCRU23": lambda p: _new(
        f"{_PLAIN}.ECCRU23",
        p.base(),
        p["n_estimators"],
        True,
        True,
        setMeasure=_tuning(p),
        setPlusVersion=p["theta_min"] > 0,
        setTheta_min=p["theta_min"],
        setTheta_max=p["theta_max"],
    ),
    "EnsembleOfSampling": _sampling_ensemble,
    "MLROS": lambda p: _by_ratio(p, "MultiLabelRandomOverSampling"),
    "MLRUS": lambda p: _by_ratio(p, "MutilLabelRandomUnderSampling"),
    "MLSMOTE": lambda p: _new(
        "sampling.MLSMOTE",
        p["k"],
        setLabelGenerationMethod=Constant(
            "mulan.sampling.MLSMOTE$LabelGeneration", p["labels"].capitalize()
        ),
        setSeed=p.seed(),
    ),
    "MLSOL": lambda p: _by_ratio(p, "MLSOL", setNumOfNeighbors=p["k"]),
    "MLUL": lambda p: _by_ratio(p, "MLUL", setNumOfNeighbors=p["k"]),
    "REMEDIAL": lambda p: _new("sampling.REMEDIAL"),
}
"""A parameter that an entry does not read is refused, unless it is at its default."""
