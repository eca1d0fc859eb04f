"""The neural learners against Java's answers."""

import numpy as np
import pytest

import pymulan as pm
from tests import reference
from tests.parity.recorded import assert_matches_holdout, runs_of


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", ["BPMLL"], but=["topics"]))
def test_bpmll(name, run):
    assert_matches_holdout(name, run, tolerance=1e-6)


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
