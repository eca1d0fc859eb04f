"""Learners, measures, folds and printed results against Java Mulan's recorded answers."""

import re

import numpy as np
import pytest

import pymulan as pm
from tests import reference
from tests.parity.recorded import TOLERANCES, assert_matches_holdout, assert_same_measures, runs_of

BASIC = ("BinaryRelevance", "LabelPowerset", "MultiClassLearner")
LAZY = ("MLkNN", "DMLkNN", "BRkNN")
# The subset learners' runs are not marked exact, but their draws are seeded and can be repeated.
META = ("RAkEL", "HOMER", "HMC", "SubsetLearner", "EnsembleOfSubsetLearners")
THRESHOLDING = (
    "OneThreshold",
    "RCut",
    "SCut",
    "MetaLabeler",
    "ThresholdPrediction",
    "MLPTO",
    "ExampleBasedFMeasureOptimizer",
)
TRANSFORMATIONS = (
    "ClassifierChain",
    "EnsembleOfClassifierChains",
    "PrunedSets",
    "PPT",
    "EnsembleOfPrunedSets",
    "Pairwise",
    "CalibratedLabelRanking",
    "TwoStageVotingArchitecture",
    "TwoStageClassifierChainArchitecture",
    "TwoStagePrunedClassifierChainArchitecture",
    "MultiLabelStacking",
    "IncludeLabelsClassifier",
    "AdaBoostMH",
)
REGRESSORS = ("SingleTargetRegressor", "RegressorChain")

# How far a confidence may lie from Java's. None: as far as the run's base learner may.
HOLDOUT_TOLERANCES = {
    **dict.fromkeys(BASIC, None),
    **dict.fromkeys(LAZY, 1e-12),
    **dict.fromkeys(META, 1e-12),
    **dict.fromkeys(THRESHOLDING, 1e-8),
    **dict.fromkeys(TRANSFORMATIONS, 1e-8),
}
BPMLL_TOLERANCE = 1e-6

on_each_sample = pytest.mark.parametrize("name", reference.SAMPLES)


def tolerance_of(run):
    if tolerance := HOLDOUT_TOLERANCES[run["learner"].partition("(")[0]]:
        return tolerance
    return next(value for base, value in TOLERANCES.items() if base in run["learner"])


def cross_validated(name, run):
    evaluator = pm.as_mulan(pm.Evaluator(seed=run["seed"]))
    return evaluator.cross_validate(reference.learner_of(run), reference.load(name), run["folds"])


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", HOLDOUT_TOLERANCES))
def test_holdout(name, run):
    assert_matches_holdout(name, run, tolerance_of(run))


@pytest.mark.parametrize(
    ("name", "run"), runs_of("cv", BASIC + LAZY + TRANSFORMATIONS + REGRESSORS)
)
def test_cross_validation(name, run):
    result = cross_validated(name, run)
    for fold, (measures, java) in enumerate(zip(result.per_fold, run["per_fold"], strict=True)):
        assert_same_measures(measures, java, (name, run["learner"], fold))


@pytest.mark.parametrize(("name", "run"), runs_of("cv", ["RandomLabel"]))
def test_random_label_is_close_to_java(name, run):
    result = cross_validated(name, run)
    for measure in ("Hamming Loss", "Average Precision"):
        java = np.mean([fold[measure] for fold in run["per_fold"]])
        assert result.mean[measure] == pytest.approx(java, abs=0.03)


@on_each_sample
def test_measures_of_javas_own_predictions(name):
    """The measures alone. Learners that draw on ties were recorded and measured on other draws."""
    test = reference.load(name, "test")
    for run in reference.recorded(name, "holdout")["runs"]:
        if run["learner"].startswith(("BinaryRelevance", "ClassifierChain", "CalibratedLabel")):
            output = pm.MultiLabelOutput(
                reference.recorded_bipartition(run), np.array(run["confidences"], dtype=float)
            )
            np.testing.assert_array_equal(output.ranking, run["ranking"])
            expected = {k: np.nan if v is None else v for k, v in run["measures"].items()}
            measures = reference.EVALUATOR.measure(output, test).measures
            assert measures == pytest.approx(expected, abs=1e-10, nan_ok=True)


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", ["RandomLabel"]))
def test_javas_random_label_lies_within_the_spread_of_our_seeds(name, run):
    parts = reference.load(name, "train"), reference.load(name, "test")
    evaluator = pm.as_mulan(pm.Evaluator(measures=["Hamming Loss", "Average Precision"]))
    learners = (reference.learner_of(run).set_params(random_state=s) for s in range(10))
    ours = [evaluator.train_test(learner, *parts).measures for learner in learners]
    for measure in evaluator.measures:
        values = [measures[measure] for measures in ours]
        assert abs(run["measures"][measure] - np.mean(values)) <= 4 * np.std(values) + 1e-12


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", ["RAkELd"]))
def test_javas_rakeld_lies_within_the_spread_of_forty_seeds(name, run):
    measures = ["Hamming Loss", "Micro-averaged F-Measure", "Average Precision"]
    train, test = reference.load(name, "train"), reference.load(name, "test")
    learner, evaluator = reference.learner_of(run), pm.as_mulan(pm.Evaluator(measures=measures))
    gaps = []
    for seed in range(1, 41):
        ours = evaluator.train_test(learner.set_params(random_state=seed), train, test).measures
        gaps.append([ours[measure] - run["measures"][measure] for measure in measures])
        if (np.min(gaps, axis=0) <= 5e-5).all() and (np.max(gaps, axis=0) >= -5e-5).all():
            return
    pytest.fail(f"ours less Java's: {np.min(gaps, axis=0)} to {np.max(gaps, axis=0)}")


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", ["BPMLL"], but=["topics"]))
def test_bpmll(name, run):
    assert_matches_holdout(name, run, BPMLL_TOLERANCE)


def test_where_bpmll_is_chaotic_java_is_as_near_as_a_change_in_the_last_bit():
    """On topics, training magnifies the last bit of `exp`, which differs between libraries."""
    train, test = reference.load("topics", "train"), reference.load("topics", "test")
    java = reference.recorded_run("topics", "holdout", "BPMLL(random_state=1)")["confidences"]
    rates = 0.05 + np.spacing(0.05) * np.arange(6)
    ours, *nudged = (
        pm.as_mulan(pm.BPMLL(learning_rate=rate)).build(train).predict_proba(test) for rate in rates
    )
    assert np.abs(ours - java).mean() <= max(np.abs(ours - other).mean() for other in nudged)


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", ["MMPLearner"]))
def test_unseeded_mmp_lies_within_the_spread_of_our_seeds(name, run):
    train, test = reference.load(name, "train"), reference.load(name, "test")
    learners = (pm.as_mulan(pm.MMPLearner(random_state=seed)).build(train) for seed in range(100))
    ours = [reference.EVALUATOR.evaluate(learner, test).measures for learner in learners]
    assert list(ours[0]) == list(run["measures"])
    for measure, java in run["measures"].items():
        values = [measures[measure] for measures in ours]
        assert min(values) - 5e-5 <= java <= max(values) + 5e-5, measure


def holdout(name, measures=None):
    learner = reference.learner_of(reference.recorded(name, "extras"))
    parts = reference.load(name, "train"), reference.load(name, "test")
    return pm.as_mulan(pm.Evaluator(measures=measures)).train_test(learner, *parts)


@on_each_sample
def test_stratified_folds(name):
    for java in reference.recorded(name, "extras")["splits"]:
        splitter = getattr(pm, java["splitter"])(java["folds"], java["seed"])
        folds = [test.tolist() for _, test in splitter.split(reference.load(name))]
        assert folds == java["test_rows"]


@on_each_sample
def test_imbalance(name):
    found = pm.imbalance(reference.load(name))
    for statistic, java in reference.recorded(name, "extras")["imbalance"].items():
        assert getattr(found, statistic) == pytest.approx(java, abs=1e-12)


@on_each_sample
def test_measures_on_request(name):
    java = reference.recorded(name, "extras")["on_request"]
    assert holdout(name, list(java)).measures == pytest.approx(java, abs=1e-9)


@on_each_sample
def test_holdout_is_printed_as_mulan_prints_it(name):
    printed, evaluation = reference.recorded(name, "extras")["printed"], holdout(name)
    assert str(evaluation) == printed["holdout.txt"]
    assert evaluation.to_mulan_csv() == printed["holdout.csv"]


@on_each_sample
def test_cross_validation_is_printed_alike_but_for_mulans_faulty_label_deviations(name):
    def without_label_deviations(text):
        return re.sub(r"±\S+ ", " ", text)

    java = reference.recorded(name, "extras")
    result = reference.EVALUATOR.cross_validate(reference.learner_of(java), reference.load(name))
    assert without_label_deviations(str(result)) == without_label_deviations(
        java["printed"]["cv.txt"]
    )
    assert result.to_mulan_csv() == java["printed"]["cv.csv"]
