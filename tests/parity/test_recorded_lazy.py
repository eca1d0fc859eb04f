"""The nearest-neighbour learners against Java's answers."""

import pytest

import pymulan as pm
from tests import reference
from tests.parity.recorded import assert_matches_holdout, runs_of

LEARNERS = ("MLkNN", "DMLkNN", "BRkNN")


@pytest.mark.parametrize(("name", "run"), runs_of("holdout", LEARNERS))
def test_holdout(name, run):
    assert_matches_holdout(name, run, tolerance=1e-12)


@pytest.mark.parametrize(("name", "run"), runs_of("cv", LEARNERS))
def test_cross_validation(name, run):
    learner, data = reference.learner_of(run), reference.load(name)
    result = pm.as_mulan(pm.Evaluator(seed=run["seed"])).cross_validate(learner, data, run["folds"])
    for measures, expected in zip(result.per_fold, run["per_fold"], strict=True):
        assert not reference.differing_measures(measures, expected)
