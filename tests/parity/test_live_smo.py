"""SMO against Weka's, running beside it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from tests.parity.live import (
    KINDS,
    PUBLIC_SETS,
    Problem,
    both_distributions,
    fitted,
    generated,
    public_binary,
    public_multiclass,
)

pytestmark = pytest.mark.java

EXACT_OPTIONS = (
    "-C 0.05",
    "-C 10",
    "-L 0.1",
    "-P 0.01",
    "-N 1",
    "-W 7",
    '-K "PolyKernel -L"',
    '-K "PolyKernel -E 2"',
    '-K "PolyKernel -E 2 -L"',
)


def assert_same_votes(learner, problem):
    np.testing.assert_array_equal(*both_distributions(learner, problem))


def assert_same_probabilities(learner, problem):
    np.testing.assert_allclose(*both_distributions(learner, problem), rtol=0, atol=1e-6)


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("kind", KINDS)
def test_generated_data(kind, n_classes):
    assert_same_votes(pm.SMO(), generated(kind, seed=n_classes, n_classes=n_classes, n_rows=80))


@pytest.mark.parametrize("kind", ["heavy_ties", "everything"])
@pytest.mark.parametrize("options", EXACT_OPTIONS)
def test_each_option(options, kind):
    assert_same_votes(pm.SMO.from_options(options), generated(kind, n_classes=4, n_rows=80))


def test_unscaled_columns():
    problem = generated(("heavy_ties", "missing_values", "weights"), n_rows=40)
    assert_same_votes(pm.SMO(C=0.01, scaling="none"), problem)


@pytest.mark.parametrize("cache_size", [0, 0.01, 0.04])
def test_without_a_gram_matrix(cache_size):
    assert_same_votes(pm.SMO(cache_size=cache_size), generated("everything", n_classes=4))


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("kind", KINDS)
def test_calibration(kind, n_classes):
    problem = generated(kind, n_classes=n_classes, n_rows=60, n_targets=1)
    assert_same_probabilities(pm.SMO(calibrate=True), problem)


@given(st.integers(0, 999), st.floats(1, 4))
def test_calibration_where_the_classes_nearly_touch(seed, exponent):
    """The curve is then so steep that Weka's search cuts its moves short."""
    x = np.sort(np.random.default_rng(seed).random(10))
    x[6] = x[5] + 10**-exponent * (x[6] - x[5])
    features = pm.Features(x[:, None], [pm.Attribute("x")])
    problem = Problem(features, (x > x[5]).astype(int)[:, None], 2, np.ones(10), features)
    assert_same_probabilities(pm.SMO(calibrate=True), problem)


@pytest.mark.parametrize("options", ['-K "RBFKernel -G 0.5"', '-K "PolyKernel -E 1.5 -L"'])
@pytest.mark.parametrize("kind", ["plain", "everything"])
def test_kernels_that_round_differently_agree_to_the_solver_tolerance(kind, options):
    """The path depends on the last bit of exp and pow, but it has one optimum to end at."""
    learner = pm.SMO.from_options(f"-C 10 -L 1e-7 {options}")
    assert_same_votes(learner, generated(kind, n_rows=80))


def test_wekas_own_default_options_are_ours():
    from weka.classifiers import Classifier

    problem = generated("plain", n_rows=40)
    java = fitted(pm.WekaClassifier(pm.SMO.weka_classname), problem).distributions(problem.test)
    ours = pm.SMO.from_options(Classifier(classname=pm.SMO.weka_classname).options)
    assert ours.get_params() == pm.SMO().get_params()
    np.testing.assert_array_equal(fitted(ours, problem).distributions(problem.test), java)


@pytest.mark.public_data
@pytest.mark.parametrize("make_problem", [public_binary, public_multiclass])
@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_public_data(name, make_problem):
    assert_same_votes(pm.SMO(), make_problem(name, n_rows=250, n_test=100))


@pytest.mark.public_data
@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_options_on_public_data(name):
    problem = public_multiclass(name, n_rows=100, n_test=50)
    assert_same_probabilities(pm.SMO(calibrate=True), problem)
    for options in ("-C 0.3 -L 0.01 -P 1e-6 -W 2 -N 2", '-N 1 -K "PolyKernel -E 2 -L"'):
        assert_same_votes(pm.SMO.from_options(options), problem)


@pytest.mark.public_data
@pytest.mark.parametrize("name", ["genbase", "medical"])
def test_many_small_classes_whose_decisions_are_often_zero(name):
    assert_same_votes(pm.SMO(), public_multiclass(name, n_labels=16, n_rows=100, n_test=100))
