"""NaiveBayes against Weka's, running beside it."""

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
    generated,
    public_binary,
    public_multiclass,
)

pytestmark = pytest.mark.java


def assert_same_as_weka(problem, options=""):
    ours, java = both_distributions(pm.NaiveBayes.from_options(options), problem)
    np.testing.assert_allclose(ours, java, rtol=0, atol=1e-8, equal_nan=False)
    only_counts = options == "-D" or problem.features.n_values.all()
    if only_counts and not (problem.weights % 1).any():
        np.testing.assert_array_equal(ours, java)


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("kind", KINDS)
def test_generated_data(kind, n_classes):
    assert_same_as_weka(generated(kind, seed=n_classes, n_classes=n_classes))


@pytest.mark.parametrize("options", ["-K", "-D"])
@given(
    difficulties=st.sets(st.sampled_from(DIFFICULTIES)),
    seed=st.integers(0, 999),
    n_classes=st.integers(2, 5),
)
def test_kernel_densities_and_intervals(options, difficulties, seed, n_classes):
    assert_same_as_weka(generated(tuple(difficulties), seed, n_classes), options)


@pytest.mark.public_data
@pytest.mark.parametrize("make_problem", [public_binary, public_multiclass])
@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_public_data(name, make_problem):
    assert_same_as_weka(make_problem(name, n_test=100))
