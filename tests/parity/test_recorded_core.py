"""The basic transformations, Random Label and the regressors against Java's answers."""

import numpy as np
import pytest

import pymulan as pm
from tests import reference
from tests.parity.recorded import TOLERANCES, assert_matches_holdout, assert_same_measures, runs_of

EXACT = ("BinaryRelevance", "LabelPowerset", "MultiClassLearner")
REGRESSORS = ("SingleTargetRegressor", "RegressorChain")


def tolerance_of(run):
    return next(value for base, value in TOLERANCES.items() if base in run["learner"])


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", EXACT))
def test_holdout(name, run):
    assert_matches_holdout(name, run, tolerance_of(run))


@pytest.mark.parametrize(("name", "run"), runs_of("cv", EXACT + REGRESSORS))
def test_cross_validation(name, run):
    learner, data = reference.learner_of(run), reference.load(name)
    result = pm.as_mulan(pm.Evaluator(seed=run["seed"])).cross_validate(learner, data, run["folds"])
    for fold, (measures, java) in enumerate(zip(result.per_fold, run["per_fold"], strict=True)):
        assert_same_measures(measures, java, (name, run["learner"], fold))


@pytest.mark.parametrize(("name", "run"), runs_of("cv", ["RandomLabel"]))
def test_random_label_is_close_to_java(name, run):
    learner, data = reference.learner_of(run), reference.load(name)
    result = pm.as_mulan(pm.Evaluator(seed=run["seed"])).cross_validate(learner, data, run["folds"])
    for measure in ("Hamming Loss", "Average Precision"):
        java = np.mean([fold[measure] for fold in run["per_fold"]])
        assert result.mean[measure] == pytest.approx(java, abs=0.03)


@pytest.mark.parametrize("name", reference.SAMPLES)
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
