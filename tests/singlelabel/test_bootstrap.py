"""Bagging's draws, against their weights and against Weka's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from pymulan._util import JavaRandom
from pymulan.singlelabel._bootstrap import WeightedRows, bootstrap_samples
from tests.parity.live import java_class


def test_rows_are_drawn_in_proportion_to_their_weights():
    weights = np.array([0, 5, 1, 0.5, 0, 3.5])
    counts = np.bincount(WeightedRows(weights).draw(JavaRandom(1), 100_000))
    np.testing.assert_allclose(counts / 100_000, weights / 10, atol=0.005)
    assert not counts[weights == 0].any()


def test_rows_without_any_weight_are_refused():
    with pytest.raises(pm.DataError, match="none has a positive weight"):
        WeightedRows(np.zeros(3))


def test_the_members_seeds_overflow_as_javas_do():
    last = bootstrap_samples(np.ones(20), 2**31 - 1, 2)[1]
    np.testing.assert_array_equal(last, bootstrap_samples(np.ones(20), -(2**31), 1)[0])


@pytest.mark.java
@given(
    st.lists(st.sampled_from([0, 0.1, 1, 1, 3.7]), min_size=1, max_size=60).filter(any),
    st.integers(-999, 999),
    st.integers(1, 100),
)
def test_the_draws_are_wekas(weights, seed, percent):
    columns = java_class("java.util.ArrayList")([java_class("weka.core.Attribute")("row")])
    table = java_class("weka.core.Instances")("rows", columns, 0)
    for row, weight in enumerate(weights):
        table.add(java_class("weka.core.DenseInstance")(float(weight), np.array([float(row)])))
    sample = table.resampleWithWeights(java_class("java.util.Random")(seed), None, False, percent)
    found = bootstrap_samples(np.array(weights, dtype=float), seed, 1, percent)
    assert found.tolist() == [list(sample.attributeToDoubleArray(0))]
