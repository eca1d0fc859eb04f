import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm
from pymulan.data import distinct_labelsets, hash_order

from_arrays = pm.MultiLabelInstances.from_arrays
X, Y = [[1.0, 2.0], [3.0, 0.0], [1.0, np.nan]], [[1, 0], [0, 1], [1, 1]]


def test_data_is_a_read_only_copy():
    source = np.array(X)
    data = from_arrays(source, Y)
    source[0, 0] = 9
    assert data.X[0, 0] == 1
    for array in (data.X, data.Y, data.weights):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_sparse_data_stays_sparse_through_frames_and_row_selection():
    data = from_arrays(sparse.random_array((40, 30), density=0.02, rng=0), np.eye(40)[:, :3])
    again = from_arrays(*data.take([5, 1, 5]).to_frames())
    assert sparse.issparse(again.X)
    np.testing.assert_array_equal(again.X.toarray(), data.X.toarray()[[5, 1, 5]])


@pytest.mark.parametrize("name", ["outings", "topics", "instruments"])
def test_frames_keep_the_schema(name):
    data = pm.load(name)
    features, labels = data.to_frames()
    again = from_arrays(features.iloc[::2], labels.iloc[::2])
    assert again.features.attributes == data.features.attributes
    assert (again.labels, again.hierarchy) == (data.labels, data.hierarchy)
    assert again.column_names == data.column_names
    np.testing.assert_array_equal(again.features.dense(), data.features.dense()[::2])


def test_a_frame_keeps_its_column_order_and_types():
    frame = pd.DataFrame({"a": [1, 0], "sky": ["sun", None], "b": [True, False], "t": [1.5, 2]})
    data = pm.MultiLabelInstances.from_frame(frame, ["b", "a"])
    assert (data.label_names, data.column_names) == (["a", "b"], list(frame))
    assert [attribute.values for attribute in data.features.attributes] == [("sun",), ()]
    assert np.isnan(data.X[1, 0])


@pytest.mark.parametrize("columns", [[0], ["x0"], [True, False], [-2]])
def test_categorical_features_by_position_name_or_mask(columns):
    data = from_arrays(X, Y, categorical_features=columns)
    assert data.features.attributes[0].values == ("1", "3")
    assert data.X[:, 0].tolist() == [0, 1, 0]


def test_the_task_follows_the_targets_unless_it_is_given():
    assert from_arrays(X, [[1, np.nan], [0, 1], [1, 1]]).Y[0].tolist() == [1, -1]
    assert from_arrays(X, [[1, 0.5], [0, 1], [1, 1]]).task == "regression"
    assert from_arrays(X, Y, task="regression").Y.dtype == np.float64
    steps = from_arrays(X, [[-1, 0], [0, 1], [1, 1]], task="regression")
    assert from_arrays(*steps.to_frames()).task == "regression"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"Y": Y[:2]}, "3 examples but Y has 2"),
        ({"Y": [1, 0, 1]}, "a column for each label"),
        ({"Y": [[1, 2]] * 3, "task": "classification"}, "'y1' is 2 in row 0"),
        ({"Y": [[1, -1]] * 3}, "-1 means missing"),
        ({"X": [[np.inf, 0]] * 3}, "infinity"),
        ({"X": [["a", 0]] * 3}, "text columns in a data frame"),
        ({"X": [np.ones((1, 2)), np.ones((2, 3)), np.ones((1, 2))]}, "bag 1 has 3 features"),
        ({"weights": [1, -1, 1]}, "not negative"),
        ({"label_names": ["b", "b"]}, "two columns are named 'b'"),
        ({"feature_names": ["a", "a"]}, "two columns are named 'a'"),
        ({"Y": [["sea"], ["sea", "sky"], []]}, "MultiLabelBinarizer"),
        ({"Y": [["sea"], ["sky"], ["sun"]]}, "MultiLabelBinarizer"),
        ({"Y": [[0, 2], [1, 2], [0, 1]], "task": "classification"}, "MultiLabelBinarizer"),
        ({"weights": np.ma.masked_equal([1, 9, 1], 9)}, "must be finite"),
        ({"categorical_features": ["x00"]}, "did you mean 'x0'"),
        ({"hierarchy": {"y1": "y0"}}, "row 1 has label 'y1' without its parent"),
        ({"hierarchy": {"y1": "y0", "y0": "y1"}}, "its own ancestor"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(pm.DataError, match=message):
        from_arrays(**{"X": X, "Y": Y, **arguments})


def test_the_cache_is_not_pickled_nor_passed_to_a_subset():
    features = from_arrays(X, Y).features
    assert features.cached("key", lambda: 1) == features.cached("key", lambda: 2) == 1
    assert pickle.loads(pickle.dumps(features)).cached("key", lambda: 3) == 3
    assert features.take(np.array([0])).cached("key", lambda: 4) == 4


@given(st.lists(st.integers(0, 3), min_size=1, max_size=8).filter(any), st.data())
def test_taking_bags_is_indexing_them(sizes, choices):
    bags = [np.full((size, 2), float(index)) for index, size in enumerate(sizes)]
    rows = choices.draw(st.lists(st.integers(0, len(sizes) - 1), min_size=1))
    taken = from_arrays(bags, np.zeros((len(bags), 2))).take(rows)
    assert [bag.tolist() for bag in taken.X] == [bags[row].tolist() for row in rows]


@given(st.lists(st.lists(st.booleans(), min_size=11, max_size=11), min_size=1, max_size=40))
def test_labelsets_come_in_the_hash_order_of_their_bit_strings(rows):
    labelsets, classes = distinct_labelsets(np.array(rows))
    np.testing.assert_array_equal(labelsets[classes], rows)
    texts = list(dict.fromkeys("".join("01"[bit] for bit in row) for row in rows))
    expected = [texts[position] for position in hash_order(texts)]
    assert ["".join("01"[bit] for bit in row) for row in labelsets.tolist()] == expected


@pytest.mark.parametrize("Y", [[[1.5, np.nan], [0, 2], [4, 1]], [[1, -1], [0, 1], [1, 0]]])
def test_a_weight_counts_as_rows_in_the_targets_means(Y):
    data = pm.MultiLabelInstances.from_arrays(np.eye(3), Y)
    weighted = pm.MultiLabelInstances.from_arrays(np.eye(3), Y, weights=[3, 2, 1])
    np.testing.assert_allclose(weighted.target_means, data.take([0, 0, 0, 1, 1, 2]).target_means)
