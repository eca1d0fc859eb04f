"""Many rows are predicted a block at a time, with the answers of one pass."""

import tracemalloc
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm
from pymulan.classifier import _blocks
from tests.learners import NAMES, arrays, assert_same_outputs, data_for, kind_of, make


def blocked(model, X, size=256):
    with mock.patch.multiple(_blocks, _MOST_ROWS=size, _ROWS_TOGETHER=size):
        return model.make_prediction(X)


@pytest.mark.parametrize("name", [name for name in NAMES if kind_of(make(name)) != "bags"])
def test_blocks_change_no_bit(name):
    model = make(name).build(data_for(make(name)))
    X, _ = arrays(kind_of(model), n_rows=700, seed=1)
    assert_same_outputs(blocked(model, X), model.make_prediction(X))


@pytest.mark.parametrize(
    "learner",
    [
        *("LabelPowerset(DummyClassifier())", "RAkELd(LabelPowerset(DummyClassifier()), k=4)"),
        *("PrunedSets(DummyClassifier())", "BRkNN(k=4, extension='a')"),
        "ScikitLearner(make_pipeline(StandardScaler(), LabelPowerset(DummyClassifier())))",
    ],
)
@settings(max_examples=4)
@given(st.integers(1, 20))
def test_mulans_draws_on_ties_run_on_from_block_to_block(learner, size):
    Y = np.eye(4)[np.arange(16) % 4]
    model = pm.as_mulan(pm.make_learner(learner)).fit(np.arange(16)[:, None] // 4, Y)
    whole = model.make_prediction(np.zeros((50, 1)))
    assert len(np.unique(whole.bipartition, axis=0)) > 1
    assert_same_outputs(blocked(model, np.zeros((50, 1)), size), whole)


def peak_megabytes(function, *arguments):
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "learner",
    [
        *("LabelPowerset()", "LabelPowerset(corrected=False)", "RandomLabel()"),
        *("SCut(LabelPowerset())", "MultiLabelRandomForest(150, max_depth=2)"),
    ],
)
def test_memory_follows_the_answer(learner):
    """The confidences take 19 MB; the distributions over all labelsets would take 500."""
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(1200, 4)), random.random((1200, 40)) < 0.1
    model, new = pm.make_learner(learner).fit(X, Y), random.normal(size=(60_000, 4))
    model.predict(new[:5])
    assert peak_megabytes(model.predict_proba, new) < 160


def test_sparse_rows_are_made_dense_a_block_at_a_time():
    """All of them would take 240 MB."""
    X = sparse.random_array((6000, 5000), density=0.001, format="csr", rng=0)
    model = pm.make_learner("BinaryRelevance(GaussianNB())").fit(X[:20], np.eye(20, 1))
    assert peak_megabytes(model.predict_proba, X) < 120


@pytest.mark.parametrize("learner", ["ClassifierChain()", "MLkNN()", "LabelPowerset(LinearSVC())"])
@settings(max_examples=6)
@given(st.integers(1, 30), st.integers(0, 9))
def test_sparse_rows_are_cut_anywhere(learner, size, seed):
    model = pm.make_learner(learner).fit(*arrays("rows"))
    X = sparse.random_array((50, 5), density=0.2, rng=seed)
    assert_same_outputs(blocked(model, X, size), model.make_prediction(X), tolerance=1e-12)


@pytest.mark.parametrize(
    "learner",
    [
        *("LabelPowerset(Bagging(IBk(), n_estimators=2))", "RandomLabel(IBk(), threshold=0.2)"),
        "RandomLinearCombinations(IBk(), n_estimators=4)",
    ],
)
def test_wekas_widened_ranges_run_on_from_block_to_block(learner):
    learner = pm.as_mulan(pm.make_learner(learner))
    model = learner.build(data_for(learner))
    X = arrays("rows", n_rows=40, seed=1)[0].copy()
    X[0, 0] = 100
    assert_same_outputs(blocked(model, X, size=8), model.make_prediction(X))
