"""Our quicksort against the one by which Weka orders the rows of a table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from pymulan._util._weka_sort import sort_as_weka

pytestmark = pytest.mark.java


def order_in_java(values):
    table = np.column_stack([values, np.arange(len(values))])
    data = pm.MultiLabelInstances.from_arrays(table, np.ones((len(values), 1)))
    instances = pm.to_weka(data).jobject
    instances.sort(0)
    return list(instances.attributeToDoubleArray(1))


@given(
    n_rows=st.integers(1, 12) | st.integers(1, 700),
    n_values=st.sampled_from([1, 2, 5, 50, 10**6]),
    missing=st.sampled_from([0, 0.2]),
    seed=st.integers(0, 2**32),
)
def test_equal_keys_end_in_wekas_order(n_rows, n_values, missing, seed):
    random = np.random.default_rng(seed)
    values = random.integers(0, n_values, n_rows).astype(float)
    values[random.random(n_rows) < missing] = np.nan
    unsorted = np.nan_to_num(values, nan=np.inf)
    keys, rows = unsorted.copy(), np.arange(n_rows)
    sort_as_weka(keys, rows)
    assert list(rows) == order_in_java(values)
    np.testing.assert_array_equal(keys, unsorted[rows])
