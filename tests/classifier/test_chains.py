"""Classifier chains, stacking, and the order of a label's declared values."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain as ScikitChain

import pymulan as pm
from pymulan._util import JavaRandom
from pymulan.classifier import ChainLayout, bootstrap_rows
from tests.learners import arrays
from tests.reference import load


def declared_backwards(data):
    labels = tuple(replace(label, values=("1", "0")) for label in data.labels)
    return replace(data, targets=replace(data.targets, labels=labels))


@settings(max_examples=5)
@given(st.permutations(range(4)))
def test_a_chain_in_any_order_equals_scikit_learns(order):
    X, Y = arrays("rows")
    base = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    ours = pm.ClassifierChain(base, order=order).fit(X, Y)
    theirs = ScikitChain(base, order=order).fit(X, Y)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-7)


def test_an_order_may_name_the_labels():
    data = load("outings")
    by_name = pm.ClassifierChain(order=data.label_names[::-1]).build(data)
    assert by_name.chain_.order.tolist() == [4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ([0, 1, 2, 3], "'picnic' 0 times"),
        ([0, 0, 2, 3, 4], "'hiking' 2 times"),
        ([0, 1, 2, 3, 5], "from 0 to 4, not 5"),
        ([0, 1, 2, 3, 4.0], "not 4.0"),
        (["hikng", 1, 2, 3, 4], "did you mean 'hiking'"),
    ],
)
def test_a_bad_order_is_an_error(order, message):
    with pytest.raises(ValueError, match=message):
        pm.ClassifierChain(order=order).build(load("outings"))


def test_earlier_labels_stand_where_the_file_had_them():
    frame = pd.DataFrame({"a": [1, 0], "x": [5.0, 6.0], "b": [0, None], "y": [7.0, 8.0], "c": 1})
    data = pm.MultiLabelInstances.from_frame(frame, ["a", "b", "c"])
    inputs = ChainLayout.of(data).inputs(data.features, data.Y, [1, 0])
    assert inputs.names == ("a", "x", "b", "y")
    assert inputs.n_values.tolist() == [2, 0, 2, 0]
    np.testing.assert_array_equal(inputs.matrix, [[1, 5, 0, 7], [0, 6, np.nan, 8]])


@pytest.mark.parametrize("make", [pm.ClassifierChain, lambda b: pm.MultiLabelStacking(b, b, 2)])
def test_a_tie_goes_to_the_second_declared_value(make):
    data = pm.MultiLabelInstances.from_arrays(np.zeros((4, 1)), [[0, 1], [1, 0]] * 2)
    learner = make(DummyClassifier())
    assert learner.build(data).predict(data).all()
    assert not learner.build(declared_backwards(data)).predict(data).any()


@pytest.mark.parametrize(
    "name", ["ClassifierChain", "MultiLabelStacking", "TwoStageClassifierChainArchitecture"]
)
def test_without_ties_the_declared_order_changes_nothing(name):
    data = pm.MultiLabelInstances.from_arrays(*arrays("rows"))
    learner = getattr(pm, name)(pm.NaiveBayes())
    expected = learner.build(data).predict_proba(data)
    actual = learner.build(declared_backwards(data)).predict_proba(data)
    np.testing.assert_allclose(actual, expected, atol=1e-9)


def test_the_bootstrap_draws_in_proportion_to_weight():
    weights = np.tile([0.0, 1.0, 3.0], 2000)
    drawn = bootstrap_rows(np.arange(6000), weights, JavaRandom(1))
    shares = np.bincount(drawn % 3) / 6000
    assert shares[0] == 0
    assert shares[2] == pytest.approx(0.75, abs=0.02)


def test_hard_votes_of_whole_samples_are_those_of_the_chains():
    data = load("topics", "train")
    ensemble = pm.EnsembleOfClassifierChains(
        n_estimators=3, soft=False, bootstrap=False, percentage=100
    ).build(data)
    orders = [member.learner.order for member in ensemble.members_]
    votes = [pm.ClassifierChain(order=order).build(data).predict(data) for order in orders]
    assert len(set(map(tuple, orders))) == 3
    np.testing.assert_allclose(ensemble.predict_proba(data), np.mean(votes, axis=0))


def test_only_corrected_stacking_can_use_confidences_below_one():
    X, Y = arrays("rows", n_rows=200)
    stack = pm.MultiLabelStacking(
        LogisticRegression(), folds=2, include_features=False, corrected=False
    )
    assert len(np.unique(stack.fit(X, Y).predict_proba(X), axis=0)) == 1
    constant_hits = (stack.predict(X) == Y).mean(axis=0)
    hits = (stack.set_params(corrected=True).fit(X, Y).predict(X) == Y).mean(axis=0)
    assert (hits > constant_hits + 0.1).all()


def test_pruned_stacking_keeps_the_features_and_the_most_correlated_labels():
    X, Y = arrays("rows")
    Y = np.column_stack([Y[:, 0], Y[:, 1], 1 - Y[:, 0], Y[:, 1]])
    stack = pm.MultiLabelStacking(None, LogisticRegression(), folds=2, label_share=0.5).fit(X, Y)
    assert stack.shown_.tolist() == [[0, 2], [1, 3], [0, 2], [1, 3]]
    assert [m.members[0].n_features_in_ for m in stack.second_level_] == [X.shape[1] + 2] * 4


def test_normalized_confidences_reach_from_zero_to_one():
    data = pm.MultiLabelInstances.from_arrays(*arrays("rows"))
    stack = pm.MultiLabelStacking(
        LogisticRegression(), folds=2, include_features=False, normalize=True, corrected=True
    ).build(data)
    confidences = np.linspace(stack.lowest_, stack.highest_, 3)
    inputs = stack._second_inputs(data.features, confidences, np.arange(4))
    np.testing.assert_allclose(inputs.matrix.T, [[0, 0.5, 1]] * 4)
