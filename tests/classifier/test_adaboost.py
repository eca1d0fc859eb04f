"""The stump search against trying every split, and boosting against Weka's."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import entropy

import pymulan as pm
from pymulan import Attribute, Features
from pymulan.classifier.transformation._stumps import best_for_cells, cell_branches
from pymulan.singlelabel import Split, SplitSearch
from tests.reference import load

COLUMNS = [Attribute("a"), Attribute("b", "nominal", ("p", "q", "r")), Attribute("c")]


def conditional_entropy(split, features, weights):
    branches = cell_branches(split, features, weights.shape[1])
    sums = [weights[branches == branch].sum(axis=0) for branch in range(3)]
    return sum(pair.sum() * entropy(pair) for pair in sums if pair.any())


@given(
    arrays(float, (8, 3), elements=st.sampled_from([0.0, 1.0, 2.0, np.nan])),
    arrays(float, (8, 2, 2), elements=st.sampled_from([0.5, 1.0, 7.0]), fill=st.nothing()),
)
def test_no_split_is_better_than_the_one_found(cells, weights):
    features = Features(cells - [1, 0, 0], COLUMNS)
    splits = [Split(3, 0.0)]
    for column in range(3):
        values = np.unique(features.column(column)[~np.isnan(cells[:, column])])
        splits += [Split(column, value) for value in (values if column == 1 else values[:-1])]
    least = min(conditional_entropy(split, features, weights) for split in splits)
    found = best_for_cells(SplitSearch(features), 3, weights)
    assert conditional_entropy(found, features, weights) == pytest.approx(least)


def test_a_perfect_stump_ends_the_boosting():
    learner = pm.AdaBoostMH(corrected=False).fit([[1.0], [2.0], [4.0]], [[0, 0], [0, 0], [1, 1]])
    assert learner.splits_ == [Split(0, 3.0)]
    expected = [[0, 0], [1, 1], [1 / 3, 1 / 3]]
    np.testing.assert_allclose(learner.predict_proba([[3.0], [3.1], [np.nan]]), expected)


@pytest.mark.java
def test_equals_wekas_boosting_of_the_copied_rows():
    data = load("outings", "train")
    hidden = np.arange(data.Y.size).reshape(data.Y.shape) % 11 == 0
    data = data.with_labels(np.where(hidden, -1, data.Y))
    data = replace(data, weights=np.linspace(0.5, 3, len(data)))
    weka = pm.IncludeLabelsClassifier(pm.WekaClassifier("weka.classifiers.meta.AdaBoostM1"))
    ours, java = (
        x.build(data).predict_proba(load("outings")) for x in (pm.AdaBoostMH(corrected=False), weka)
    )
    np.testing.assert_allclose(ours, java, atol=1e-10)


def test_each_label_follows_its_own_feature_but_not_in_mulan():
    X = np.random.default_rng(0).normal(size=(300, 3))
    Y = (X > 0.3).astype(int)
    np.testing.assert_array_equal(pm.AdaBoostMH(n_estimators=50).fit(X, Y).predict(X), Y)
    ranks = pm.as_mulan(pm.AdaBoostMH()).fit(X, Y).make_prediction(X).ranking
    assert len(np.unique(ranks, axis=0)) == 1


@given(st.integers(0, 999))
def test_real_votes_follow_the_papers_formulas(seed):
    random = np.random.default_rng(seed)
    X = random.integers(-2, 3, (25, 3)) * random.choice([1, np.nan], (25, 3), p=[0.9, 0.1])
    signs, row_weights = (
        random.choice([-1, 0, 1], (25, 2), p=[0.45, 0.1, 0.45]),
        1 + random.random(25),
    )
    Y = np.where(signs == 0, np.nan, signs > 0)
    learner = pm.AdaBoostMH(n_estimators=3).fit(X, Y, sample_weight=row_weights)
    weights, totals = row_weights[:, None] * (signs != 0), np.zeros(Y.shape)

    def sums_by_branch(column, value):
        branches = np.where(np.isnan(X[:, column]), 2, X[:, column] > value)
        within = np.eye(3)[branches].T
        return branches, within @ (weights * (signs > 0)), within @ (weights * (signs < 0))

    def loss(column, value):
        _, positive, negative = sums_by_branch(column, value)
        return np.sqrt(positive * negative).sum()

    for split in learner.splits_:
        weights = weights / weights.sum()
        cuts = [(j, v) for j in range(3) for v in np.unique(X[~np.isnan(X[:, j]), j])[:-1]]
        assert loss(split.column, split.value) == pytest.approx(min(loss(*cut) for cut in cuts))
        branches, positive, negative = sums_by_branch(split.column, split.value)
        smoothing = 1 / np.count_nonzero(signs)
        votes = np.log((positive + smoothing) / (negative + smoothing))[branches] / 2
        weights, totals = weights * np.exp(-signs * votes), totals + votes
    np.testing.assert_allclose(learner.predict_proba(X), 1 / (1 + np.exp(-2 * totals)))


def test_constant_features_give_the_labels_frequencies():
    learner = pm.AdaBoostMH().fit(np.ones((40, 1)), [[1, 0]] * 30 + [[0, 1]] * 10)
    np.testing.assert_allclose(learner.predict_proba([[1]]), [[0.75, 0.25]], atol=1e-6)
