"""RAkEL, the label trees and the subset learners against Java's answers."""

import numpy as np
import pytest

import pymulan as pm
from tests import reference
from tests.parity.recorded import assert_matches_holdout, runs_of

# The subset learners' runs are not marked exact, but their draws are seeded and can be repeated.
EXACT = ("RAkEL", "HOMER", "HMC", "SubsetLearner", "EnsembleOfSubsetLearners")
MEASURES = ["Hamming Loss", "Micro-averaged F-Measure", "Average Precision"]


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", EXACT))
def test_holdout(name, run):
    assert_matches_holdout(name, run, tolerance=1e-12)


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", ["RAkELd"]))
def test_java_lies_within_the_spread_of_forty_seeds(name, run):
    train, test = reference.load(name, "train"), reference.load(name, "test")
    learner, evaluator = reference.learner_of(run), pm.as_mulan(pm.Evaluator(measures=MEASURES))
    gaps = []
    for seed in range(1, 41):
        ours = evaluator.train_test(learner.set_params(random_state=seed), train, test).measures
        gaps.append([ours[measure] - run["measures"][measure] for measure in MEASURES])
        if (np.min(gaps, axis=0) <= 5e-5).all() and (np.max(gaps, axis=0) >= -5e-5).all():
            return
    pytest.fail(f"ours less Java's: {np.min(gaps, axis=0)} to {np.max(gaps, axis=0)}")
