"""IBk and Logistic against Weka's, on generated problems."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import pymulan as pm
from pymulan.singlelabel import fit_values
from tests.parity.live import DIFFICULTIES, both_distributions, fitted, generated

pytestmark = pytest.mark.java

kinds = st.sets(st.sampled_from(DIFFICULTIES)).map(tuple) | st.just(("missing_values", "weights"))
problems = st.builds(
    generated, kinds, st.integers(0, 999), st.integers(2, 4), n_rows=st.sampled_from([30, 80])
)
neighbours = st.builds(
    pm.IBk,
    k=st.sampled_from([1, 2, 5, 100]),
    weighting=st.sampled_from([None, "inverse", "similarity"]),
    corrected=st.just(False),
)


@given(neighbours, problems)
def test_ibk_votes_to_the_last_bit(learner, problem):
    np.testing.assert_array_equal(*both_distributions(learner, problem))


@given(neighbours, problems)
def test_ibk_averages_to_the_last_bit(learner, problem):
    noise = np.random.default_rng(0).normal(size=problem.targets.shape)
    targets = np.where(problem.targets < 0, np.nan, problem.targets + noise)
    ours, java = (
        fit_values(side, problem.features, targets, problem.weights).values(problem.test)
        for side in (learner, pm.WekaRegressor(learner.weka_classname, learner.to_options()))
    )
    np.testing.assert_array_equal(ours, java)


def test_ibk_ignores_dates_unless_corrected():
    problem = generated("missing_values")
    attributes = [pm.Attribute("day", "date"), *problem.features.attributes[1:]]
    train, test = (
        pm.Features(part.matrix, attributes) for part in (problem.features, problem.test)
    )
    dated = replace(problem, features=train, test=test)
    np.testing.assert_array_equal(*both_distributions(pm.as_mulan(pm.IBk(3, "inverse")), dated))
    with_dates, with_numbers = (
        fitted(pm.IBk(3, "inverse"), each).distributions(each.test) for each in (dated, problem)
    )
    np.testing.assert_array_equal(with_dates, with_numbers)


@given(st.sampled_from([0.5, 30.0]), kinds, st.integers(0, 999), st.integers(2, 4))
def test_logistic_with_a_ridge(ridge, kinds, seed, n_classes):
    # Weka fills a constant column's gaps with a rounded mean, and learns from the rounding error.
    assume(not {"constant_columns", "missing_values", "weights"} <= set(kinds))
    problem = generated(kinds, seed, n_classes, n_rows=40)
    np.testing.assert_allclose(*both_distributions(pm.Logistic(ridge), problem), 0, 1e-3)


@settings(max_examples=8)
@given(st.integers(0, 999), st.integers(2, 3))
def test_logistic_by_default_where_the_classes_overlap(seed, n_classes):
    problem = generated(("missing_values", "weights"), seed, n_classes, n_rows=500, n_targets=1)
    np.testing.assert_allclose(*both_distributions(pm.Logistic(), problem), 0, 1e-3)


@pytest.mark.parametrize("n_repeated", [0, 1, 2, 3])
def test_logistic_drops_a_column_that_names_nearly_every_row(n_repeated):
    problem = generated("plain", n_classes=2, n_rows=200, n_targets=1)
    names = pm.Attribute("name", "nominal", tuple(map(str, range(200))))
    codes = np.arange(200.0).clip(n_repeated)[:, None]
    named = problem.features.extended(codes, [names])
    problem = replace(problem, features=named, test=named)
    np.testing.assert_allclose(*both_distributions(pm.Logistic(1.0), problem), 0, 1e-3)


@pytest.mark.parametrize("learner", [pm.IBk(), pm.Logistic()])
def test_wekas_own_default_options_are_ours(learner):
    from weka.classifiers import Classifier

    pm.start_jvm()
    printed = Classifier(classname=learner.weka_classname).to_commandline().partition(" ")[2]
    assert type(learner).from_options(printed).get_params() == learner.get_params()
