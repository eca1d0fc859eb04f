"""A learner's own folds follow the groups, the order or the bags of its training rows."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import ClassifierChain
from sklearn.naive_bayes import GaussianNB

import pymulan as pm
from pymulan.data import inner_folds

# The only feature is the row's group or time.
KEYS = np.arange(96) % 12
LABELS = np.random.default_rng(0).integers(2, size=(96, 3))


class Watchful:
    """Notes whether it is asked about a group or a time that it has learnt from."""

    overlaps: list[bool]

    def fit(self, X, y, sample_weight=None):
        self.seen_ = set(np.asarray(X)[:, 0])
        return super().fit(X, y, sample_weight)

    def predict(self, X):
        self.overlaps.append(not self.seen_.isdisjoint(np.asarray(X)[:, 0]))
        return super().predict(X)


class WatchfulClassifier(Watchful, DummyClassifier):
    def predict_proba(self, X):
        self.predict(X)
        return super().predict_proba(X)


class WatchfulRegressor(Watchful, DummyRegressor):
    pass


BASE = WatchfulClassifier()
MEMBER = pm.BinaryRelevance(BASE)


@given(
    st.lists(st.integers(0, 6), min_size=2, max_size=30).filter(lambda keys: len(set(keys)) > 1),
    st.sampled_from(["groups", "order", "bags"]),
    st.integers(2, 8),
)
def test_each_row_is_tested_once_and_never_beside_its_like(keys, kind, folds):
    keys = np.array(keys)
    data = pm.MultiLabelInstances.from_arrays(keys[:, None], LABELS[: len(keys)])
    splits = inner_folds(replace(data, fold_keys={kind: keys}), folds)
    assert 2 <= len(splits) <= folds
    assert sorted(np.concatenate([tested for _, tested in splits])) == list(range(len(keys)))
    for training, tested in splits:
        assert len(training) + len(tested) == len(keys)
        assert not np.isin(keys[tested], keys[training]).any()
        if kind == "order":
            assert not (
                (keys[training] > keys[tested].min()) & (keys[training] < keys[tested].max())
            ).any()


@pytest.mark.parametrize("kind", ["groups", "order", "bags"])
def test_a_single_group_changes_nothing(kind):
    data = pm.MultiLabelInstances.from_arrays(KEYS[:, None], LABELS)
    alike = replace(data, fold_keys={kind: np.zeros_like(KEYS)})
    np.testing.assert_equal(inner_folds(alike, 3), inner_folds(data, 3))


@pytest.mark.parametrize("kind", ["groups", "order"])
@pytest.mark.parametrize(
    "learner",
    [
        pm.OneThreshold(MEMBER),
        pm.MetaLabeler(MEMBER, inputs="scores"),
        pm.MultiLabelStacking(BASE, pm.ZeroR(), folds=3),
        pm.RandomLabel(BASE, 2),
        pm.SubsetLearner(MEMBER, BASE, critical_value=-2, folds=3),
        GridSearchCV(MEMBER, {"n_jobs": [1]}, error_score="raise"),
        pm.RegressorChain(WatchfulRegressor(), train_on="out-of-fold"),
        pm.MultiTargetStacking(WatchfulRegressor(), DummyRegressor(), train_on="out-of-fold"),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_no_inner_fold_tests_on_a_group_or_time_that_it_trained_on(learner, kind, monkeypatch):
    monkeypatch.setattr(Watchful, "overlaps", overlaps := [], raising=False)
    targets = LABELS + 0.5 if "train_on" in learner.get_params() else LABELS
    data = pm.MultiLabelInstances.from_arrays(KEYS[:, None], targets)
    pm.Evaluator(measures="Macro RMSE" if data.task == "regression" else "Hamming Loss").holdout(
        learner, data, **{kind: KEYS}
    )
    assert len(overlaps) > data.n_labels
    assert not any(overlaps)


def test_a_chain_of_scikit_learn_that_wants_no_folds_gets_none():
    X = LABELS @ [[1], [2], [3]] + np.random.default_rng(1).normal(size=(96, 1))
    data = pm.MultiLabelInstances.from_arrays(X, LABELS)
    plain, grouped = (
        pm.ScikitLearner(ClassifierChain(GaussianNB())).build(rows).predict_proba(X)
        for rows in (data, replace(data, fold_keys={"groups": KEYS}))
    )
    np.testing.assert_array_equal(grouped, plain)
