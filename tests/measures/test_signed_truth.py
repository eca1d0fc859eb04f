"""A user's labels of -1 and +1 are refused. In a data set, -1 is missing even without a 0."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import pymulan as pm
from pymulan.data import Protocol
from pymulan.measures import MEASURES, find_measure
from tests import learners

X, Y = learners.arrays("rows")
SIGNED = 2 * Y - 1
NAMES = [name for name, measure in MEASURES.items() if measure.needs != "values"]
NAMES += ["Precision@2", "nDCG@2"]
REFUSAL = "holds -1 but no 0"


@pytest.fixture(scope="module")
def model():
    return pm.BinaryRelevance(pm.NaiveBayes()).fit(X, Y)


@pytest.fixture(scope="module")
def only_positives():
    return pm.MultiLabelInstances.from_arrays(X, np.where(Y == 1, 1, np.nan))


@pytest.mark.parametrize("name", NAMES)
def test_every_measure_and_scorer_refuses_it(model, name):
    measure = find_measure(name)
    context = {"parents": [-1] * 4} if measure.context else {}
    with pytest.raises(pm.DataError, match=REFUSAL):
        measure.function(SIGNED, Y, **context)
    with pytest.raises(pm.DataError, match=REFUSAL):
        pm.scorer(name)(model, X, SIGNED.astype(np.int8))


@pytest.mark.parametrize("store", [np.array, pd.DataFrame, sparse.csr_array, np.ndarray.tolist])
def test_score_refuses_it_in_any_storage_and_with_gaps(model, store):
    for truth in (SIGNED, np.where(np.eye(*Y.shape), np.nan, SIGNED)):
        with pytest.raises(pm.DataError, match=REFUSAL):
            model.score(X, store(truth))


@given(arrays(np.int8, (3, 2), elements=st.integers(-1, 1), fill=st.nothing()), st.booleans())
def test_minus_one_is_missing_exactly_where_there_is_a_zero(truth, is_sparse):
    given_truth, decisions = sparse.csr_array(truth) if is_sparse else truth, np.eye(3, 2)
    if -1 in truth and 0 not in truth:
        with pytest.raises(pm.DataError, match=REFUSAL):
            pm.hamming_loss(given_truth, decisions)
    else:
        with_nan = np.where(truth == -1, np.nan, truth)
        assert pm.hamming_loss(given_truth, decisions) == pm.hamming_loss(with_nan, decisions)


def test_a_regression_target_may_be_minus_one():
    regressor = pm.SingleTargetRegressor().fit(X, SIGNED)
    expected = np.abs(regressor.predict(X) - SIGNED).mean()
    assert pm.scorer("Macro MAE")(regressor, X, SIGNED) == pytest.approx(-expected)


def test_a_data_set_whose_known_labels_all_apply_is_measured(model, only_positives):
    measures = pm.Evaluator(measures="default").evaluate(model, only_positives).measures
    assert measures["Micro-averaged Recall"] == model.predict(X)[Y == 1].mean() < 1
    assert model.score(*only_positives.to_frames()) == pytest.approx(measures["Subset Accuracy"])


@pytest.mark.parametrize(
    "learner",
    [
        *("OneThreshold()", "SCut()", "RCut(measure='Hamming Loss')"),
        *("ECCRU(tune_for='f-measure')", "COCOA(tune_for='f-measure')", "Resampled(MLROS())"),
    ],
)
def test_and_is_tuned_on_and_stratified(only_positives, learner):
    evaluator, folds = pm.Evaluator(measures="Hamming Loss"), pm.IterativeStratification(2)
    result = evaluator.cross_validate(pm.make_learner(learner), only_positives, folds)
    assert result.mean == {"Hamming Loss": 0}


def test_and_is_split_and_described(only_positives):
    assert len(Protocol(folds=3, stratify="powerset").splits(only_positives)) == 3
    assert pm.imbalance(only_positives).mean_ir == pm.imbalance(Y).mean_ir
