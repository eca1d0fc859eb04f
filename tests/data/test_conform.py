"""New rows are matched to the training schema, or refused; never silently shifted."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm


@pytest.fixture(scope="module")
def outings():
    data = pm.load("outings")
    learner = pm.BinaryRelevance(pm.NaiveBayes()).build(data)
    return learner, data, data.to_frames()[0], learner.predict_proba(data)


def test_columns_and_values_in_another_order_are_matched_by_name(outings):
    learner, data, frame, expected = outings
    other = frame[frame.columns[::-1]].assign(note="ignored")
    other["sky"] = other["sky"].cat.reorder_categories(["rain", "clear", "cloudy"])
    for rows in (other, pm.MultiLabelInstances.from_arrays(other, data.Y), data.X):
        np.testing.assert_array_equal(learner.predict_proba(rows), expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.rename(columns={"wind": "Wind"}), "lacks column 'wind'.*is it 'Wind'"),
        (lambda f: f.assign(wind="strong"), "'wind' was numeric"),
        (lambda f: f.assign(sky=1.0), "'sky' holds '1'"),
        (lambda f: f.assign(season="monsoon"), "'season' holds 'monsoon'"),
        (lambda f: pd.concat([f, f["wind"]], axis=1), "two columns are named 'wind'"),
        (lambda f: np.zeros((2, 8)), "8 features.*expecting 9"),
        (lambda f: np.full((2, 9), 7.0), "'season' holds 7.*codes 0 to 3"),
    ],
)
def test_what_does_not_match_is_named(outings, change, message):
    learner, _, frame, _ = outings
    with pytest.raises(pm.DataError, match=message):
        learner.predict(change(frame))


def test_categorical_numbers_are_matched_by_value():
    X, Y = np.array([[10.0], [30.0], [10.0], [30.0]]), [[1, 0], [0, 1], [1, 0], [0, 1]]
    at_fit = pm.BinaryRelevance(pm.NaiveBayes()).fit(X, Y, categorical_features=[0])
    in_base = pm.BinaryRelevance(pm.NaiveBayes(categorical_features=[0])).fit(X, Y)
    for learner in (at_fit, in_base):
        assert learner.predict_proba([[30.0]])[0] == pytest.approx([0.25, 0.75])
        with pytest.raises(pm.DataError, match="'x0' holds '20'"):
            learner.predict([[20.0]])


class Echo(pm.MultiLabelLearner):
    """Its scores are the features that it is given."""

    def _fit(self, data):
        pass

    def _predict(self, features):
        return pm.MultiLabelOutput(confidences=features.dense(), probabilistic=False)


def fitted_on(X, **options):
    return Echo().fit(X, np.ones((len(X), 1)), **options)


def as_data(X, **options):
    return pm.MultiLabelInstances.from_arrays(X, np.ones((len(X), 1)), **options)


MIXED = pd.DataFrame(
    {
        "real": [0.5, np.nan, 0, -2],
        "size": [10, 30, 20, 10],
        "count": pd.array([1, None, 3, 0], dtype="Int64"),
        "sky": ["rain", "sun", None, "fog"],
        "flag": [True, False, False, True],
        "level": [20.0, 10.0, np.nan, 30.0],
        "small": np.array([0.25, 0, 1, 2], dtype=np.float32),
        "wind": pd.Categorical(["low", "high", "low", None], ["low", "high"]),
    }
)
NOMINAL_NUMBERS = {"categorical_features": ["size", "level"]}
CELLS = np.array(
    [
        [0.5, 0, 1, 1, 1, 1, 0.25, 0],
        [np.nan, 2, np.nan, 2, 0, 0, 0, 1],
        [0, 1, 3, np.nan, 0, np.nan, 1, 0],
        [-2, 0, 0, 0, 1, 2, 2, np.nan],
    ]
)


@given(st.permutations(MIXED.columns.tolist()), st.lists(st.integers(0, 3), min_size=1))
def test_any_rows_of_mixed_columns_in_any_order_give_the_same_features(columns, rows):
    rows = [*rows, 0]  # In a data set, each nominal column needs a value.
    learner, frame = fitted_on(MIXED, **NOMINAL_NUMBERS), MIXED[columns].iloc[rows]
    retyped = frame.astype({"size": float, "level": "Int64", "sky": "category", "wind": object})
    for given_rows in (frame, retyped, as_data(frame, **NOMINAL_NUMBERS)):
        np.testing.assert_array_equal(learner.decision_function(given_rows), CELLS[rows])


@given(st.lists(st.integers(0, 3), min_size=1))
def test_nominal_numbers_are_values_in_arrays_frames_and_data_sets(rows):
    names = ["size", "real", "level"]
    learner, frame = fitted_on(MIXED[names], **NOMINAL_NUMBERS), MIXED[names].iloc[rows]
    array, expected = frame.to_numpy(), CELLS[rows][:, [1, 0, 5]]
    for given_rows in (frame, array, sparse.csr_array(array), as_data(frame), as_data(array)):
        np.testing.assert_array_equal(learner.decision_function(given_rows), expected)


def test_a_stray_value_is_blamed_on_its_own_column():
    frame = pd.DataFrame(dict.fromkeys("abc", ("rain", "sun")))
    with pytest.raises(pm.DataError, match="'b' holds 'fog'"):
        fitted_on(frame).predict(frame.assign(b=["sun", "fog"]))


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("values", [["no", "yes"], ["False", "True"], [False, True], ["0", "1"]])
def test_bare_codes_are_taken_for_a_column_of_no_and_yes(values, store):
    learner = fitted_on(pd.DataFrame({"wet": values[::-1]}))
    assert learner.decision_function(pd.DataFrame({"wet": values})).tolist() == [[0], [1]]
    assert learner.decision_function(store([[0.0], [1.0]])).tolist() == [[0], [1]]


@pytest.mark.parametrize(
    "column",
    [["rain", "sun"], ["yes"], ["no", "unsure", "yes"], pd.Categorical(["no"], ["yes", "no"])],
    ids=["other words", "yes alone", "a third value", "yes first"],
)
def test_bare_codes_are_refused_for_other_text(column):
    with pytest.raises(pm.DataError, match="'wet' held text"):
        fitted_on(pd.DataFrame({"wet": column})).predict([[0.0]])
