import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier

import pymulan as pm
from pymulan.classifier import confidences_by_size, multiclass_rows


def with_labels(Y):
    return pm.MultiLabelInstances.from_arrays(np.zeros((len(Y), 1)), Y)


def test_the_papers_label_powerset_example():
    data = with_labels([[1, 1, 0]] * 7 + [[0, 1, 1]] * 2 + [[1, 0, 0]])
    learner = pm.LabelPowerset(DummyClassifier(), confidence="sum", threshold=0.5).build(data)
    assert learner.predict_proba([[0]])[0] == pytest.approx([0.8, 0.9, 0.2])
    assert learner.predict([[0]]).tolist() == [[1, 1, 0]]


def test_the_papers_select_random_example_ignores_rows_without_labels():
    data = with_labels([[1, 0, 0]] * 6 + [[0, 1, 0]] + [[0, 0, 1]] * 3 + [[0, 0, 0]] * 5)
    learner = pm.SelectRandom(DummyClassifier(), threshold=0.2).build(data)
    assert learner.predict_proba([[0]])[0] == pytest.approx([0.6, 0.1, 0.3])
    assert learner.predict([[0]]).tolist() == [[1, 0, 1]]
    assert learner.set_params(threshold=0.3).build(data).predict([[0]]).tolist() == [[1, 0, 0]]


@given(st.integers(0, 1000))
def test_each_row_draws_evenly_among_its_own_labels(seed):
    learner = pm.SelectRandom(DummyClassifier(), threshold=0.2, random_state=seed)
    [shares] = learner.build(with_labels([[1, 0, 1, 1]] * 3000)).predict_proba([[0]])
    assert shares == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.04)
    assert shares[1] == 0


def test_smaller_ensembles_are_the_first_members_of_larger_ones():
    data, base = pm.load("outings"), pm.NaiveBayes()
    by_size = confidences_by_size(pm.RandomLabel(base), data, data, [1, 5, 20])
    learners = {
        1: pm.SelectRandom(base, threshold=0.2),
        5: pm.RandomLabel(base, threshold=0.2),
        20: pm.RandomLabel(base, "4L", threshold=0.2, n_jobs=2),
    }
    for size, learner in learners.items():
        np.testing.assert_array_equal(learner.build(data).predict_proba(data), by_size[size])
    assert (by_size[5] != by_size[20]).any()


@pytest.mark.parametrize("base", [pm.J48, pm.NaiveBayes, pm.SMO])
def test_the_default_threshold_gives_new_rows_the_training_cardinality(base):
    train, test = pm.load("topics", split="train"), pm.load("topics", split="test")
    predicted = pm.RandomLabel(base()).build(train).predict(test)
    assert predicted.sum(axis=1).mean() == pytest.approx(train.cardinality, rel=0.25)


def test_a_threshold_that_predicts_nothing_is_warned_of():
    data = pm.load("topics")
    with pytest.warns(UserWarning, match="predicts no label"):
        pm.RandomLabel(pm.SMO(), threshold=0.3).build(data).predict(data)


def test_data_without_any_label_is_refused():
    with pytest.raises(pm.DataError, match="needs a training row that has a label"):
        pm.RandomLabel().build(with_labels([[0, 0]] * 4))


def test_selection_by_frequency_keeps_mulans_fault_unless_corrected():
    data = with_labels([[1, 0], [1, 0], [0, 1], [0, 0]])
    assert multiclass_rows(data, "select-max", 1, corrected=False)[1].tolist() == [0, 0, 0, 0]
    rows, classes, _ = multiclass_rows(data, "select-max", 1, corrected=True)
    assert (rows.tolist(), classes.tolist()) == ([0, 1, 2], [0, 0, 1])


def test_label_powerset_with_one_labelset_and_with_ties():
    assert pm.LabelPowerset().build(with_labels([[1, 0]] * 3)).predict_proba([[0]]).tolist() == [
        [1, 0]
    ]
    tied = pm.LabelPowerset(DummyClassifier(), corrected=False).build(with_labels([[1, 0], [0, 1]]))
    decisions = tied.predict(np.zeros((40, 1)))
    assert 10 < decisions[:, 0].sum() < 30
    np.testing.assert_array_equal(tied.predict(np.zeros((40, 1))), decisions)
