"""Our J48 beside Weka's own, running in Java: the same printed trees, and the same bits."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from tests.parity.live import (
    DIFFICULTIES,
    KINDS,
    PUBLIC_SETS,
    both_distributions,
    fitted,
    generated,
    public_binary,
    public_multiclass,
    twin,
)

pytestmark = pytest.mark.java

OPTIONS = (
    "",
    "-C 0.05",
    "-C 0.5 -M 1",
    "-C 0.7",
    "-M 0",
    "-M 7",
    "-U",
    "-S",
    "-O",
    "-J",
    "-A",
    "-doNotMakeSplitPointActualValue",
    "-U -O -J -A -M 1",
    "-B",
    "-B -U -O -M 0",
)


def assert_as_weka(options, problem):
    learner = pm.J48.from_options(options)
    ours, java = fitted(learner, problem), fitted(twin(learner), problem)
    np.testing.assert_array_equal(
        ours.distributions(problem.test), java.distributions(problem.test)
    )
    for text in pm.J48.trees_to_text(ours):
        assert text.strip() in str(java)


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("kind", KINDS)
def test_generated_data(kind, options):
    seed = OPTIONS.index(options)
    assert_as_weka(options, generated(kind, seed, n_classes=2 + seed % 3))


@given(
    options=st.sampled_from(OPTIONS),
    binary_splits=st.booleans(),
    difficulties=st.sets(st.sampled_from(DIFFICULTIES)),
    fractions=st.sampled_from(["missing_values", "weights"]),
    seed=st.integers(0, 999),
    n_classes=st.integers(2, 4),
)
def test_fractional_weights_to_the_last_bit(
    options, binary_splits, difficulties, fractions, seed, n_classes
):
    learner = pm.J48.from_options(options).set_params(binary_splits=binary_splits)
    problem = generated((*difficulties, fractions), seed, n_classes)
    np.testing.assert_array_equal(*both_distributions(learner, problem))


@pytest.mark.public_data
@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_public_sets(name):
    assert_as_weka("", public_binary(name, n_labels=2, n_rows=250))
    assert_as_weka("", public_multiclass(name, n_rows=250))


@pytest.mark.public_data
@pytest.mark.parametrize("make_problem", [public_binary, public_multiclass])
@pytest.mark.parametrize("share", [0.005, 0.2])
def test_public_data_with_missing_values(make_problem, share):
    problem, random = make_problem("emotions"), np.random.default_rng(0)
    train, test = (
        pm.Features(
            np.where(random.random(part.matrix.shape) < share, np.nan, part.matrix), part.attributes
        )
        for part in (problem.features, problem.test)
    )
    np.testing.assert_array_equal(
        *both_distributions(pm.J48(), replace(problem, features=train, test=test))
    )


@pytest.mark.public_data
@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_every_option_on_public_sets(name):
    problem = public_multiclass(name, n_rows=70, n_test=40)
    for options in OPTIONS[1:]:
        assert_as_weka(options, problem)
