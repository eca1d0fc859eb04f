"""DecisionStump, and the faults of Weka's that it mends."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm
from tests.parity.live import KINDS, fitted, generated


def test_a_missing_value_has_a_branch_of_its_own():
    X, y = [[1], [2], [4], [np.nan]], [0.5, 1.5, 7.0, -3.0]
    assert pm.DecisionStump().fit(X, y).predict([[3], [3.1], [np.nan]]).tolist() == [1, 7, -3]


def test_a_nominal_column_is_asked_for_one_value():
    model = pm.DecisionStump(categorical_features=[0]).fit([[0], [1], [2]], ["a", "b", "a"])
    assert model.predict([[0], [1], [2]]).tolist() == ["a", "b", "a"]
    np.testing.assert_allclose(model.predict_proba([[np.nan]]), [[2 / 3, 1 / 3]])


def test_constant_columns_give_the_mean_where_weka_gives_zero():
    X, y = np.ones((2, 1)), [4.5, 5.5]
    assert pm.DecisionStump().fit(X, y).predict(X).tolist() == [5, 5]
    assert pm.DecisionStump(corrected=False).fit(X, y).predict(X).tolist() == [0, 0]


def test_a_target_far_from_zero_finds_its_column():
    X = np.random.default_rng(0).normal(size=(200, 5))
    y = 1.7e9 + (X[:, 3] > 0) + 0.5
    np.testing.assert_allclose(pm.DecisionStump().fit(X, y).predict(X), y, 0, 1e-6)
    assert abs(pm.DecisionStump(corrected=False).fit(X, y).predict(X) - y).max() > 0.4


def test_neighbouring_numbers_are_told_apart():
    X = [[np.nextafter(1, 0)], [1.0]]
    assert pm.DecisionStump().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


def test_rounding_leaves_no_negative_probability():
    X, y, weights = [[3], [2], [1], [9]], [0, 0, 0, 1], [0.1, 0.2, 0.2, 2]
    assert pm.DecisionStump(corrected=False).fit(X, y, weights).predict_proba(X).min() < 0
    assert pm.DecisionStump().fit(X, y, weights).predict_proba([[9]]).tolist() == [[0, 1]]


@given(st.sampled_from(KINDS), st.integers(0, 999))
def test_sparse_rows_and_the_mends_change_nothing_on_ordinary_data(kind, seed):
    problem = generated(kind, seed, n_rows=40)
    as_weka = fitted(pm.DecisionStump(corrected=False), problem).distributions(problem.test)
    train, test = (
        pm.Features(sparse.csr_array(part.matrix), part.attributes)
        for part in (problem.features, problem.test)
    )
    models = pm.fit_targets(
        pm.DecisionStump(), train, problem.targets, problem.n_classes, problem.weights
    )
    np.testing.assert_allclose(models.distributions(test), as_weka, 0, 1e-12)


@pytest.mark.parametrize("learner", [pm.DecisionStump(), pm.AdaBoostM1(), pm.ZeroR()], ids=repr)
def test_without_features_or_known_classes_there_are_priors(learner):
    features = generated("plain", n_rows=3).features
    models = pm.fit_targets(learner, features.select([]), np.array([[0], [0], [1]]))
    assert models.distributions(features.select([]))[0].tolist() == [[0.6, 0.4]]
    models = pm.fit_targets(learner, features, np.full((3, 1), -1))
    assert models.distributions(features)[0].tolist() == [[0.5, 0.5]]
