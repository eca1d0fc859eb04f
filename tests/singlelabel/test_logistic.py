from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, special
from sklearn.exceptions import ConvergenceWarning

import pymulan as pm
from pymulan.singlelabel import Design, fit_log_odds
from pymulan.singlelabel._logistic import _design, _hessians, _solver
from tests.parity.live import KINDS, fitted, generated

problems = st.builds(
    generated, st.sampled_from(KINDS), st.integers(0, 999), st.integers(2, 3), st.just(50)
)


def words(seed, shape, n_classes):
    random = np.random.default_rng(seed)
    X = (random.random(shape) < 0.1).astype(float)
    scores = X @ random.normal(size=(shape[1], n_classes))
    return X, (scores + random.normal(size=scores.shape)).argmax(axis=1)


@given(
    seed=st.integers(0, 999),
    shape=st.sampled_from([(200, 10), (60, 50), (30, 200)]),
    n_classes=st.integers(2, 4),
    ridge=st.sampled_from([1e-8, 1e-3, 10.0]),
    store=st.sampled_from([np.array, sparse.csr_array]),
)
def test_the_gradient_vanishes_even_where_classes_separate(seed, shape, n_classes, ridge, store):
    X, y = words(seed, shape, n_classes)
    weights = np.random.default_rng(seed).choice([0.5, 1, 3], len(X))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_design, "_MOST_CELLS_MADE_DENSE", 0)
        found = fit_log_odds(Design(store(X)), y, n_classes, weights, ridge)
    shares = special.softmax(X @ found[:, 1:].T + found[:, 0], axis=1)
    errors = (weights[:, None] * (shares - np.eye(n_classes)[y]))[:, :-1]
    tolerance = 1e-4 * np.abs(errors).sum()
    np.testing.assert_allclose(errors.sum(axis=0), 0, atol=tolerance)
    np.testing.assert_allclose(errors.T @ X, -2 * ridge * found[:-1, 1:], 0, tolerance)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    ("module", "limit"),
    [(_hessians, "_MOST_CELLS"), (_hessians, "_MOST_JOINT_UNKNOWNS"), (_design, "_MOST_GRAM_ROWS")],
)
def test_the_ways_for_large_problems_reach_the_same_optimum(module, limit, n_classes, monkeypatch):
    X, y = words(0, (60, 150), n_classes)
    expected = pm.Logistic(0.01).fit(X, y).predict_proba(X[::-1, ::-1])
    monkeypatch.setattr(module, limit, 0)
    found = pm.Logistic(0.01).fit(X, y).predict_proba(X[::-1, ::-1])
    np.testing.assert_allclose(found, expected, atol=2e-3)


def test_neither_storage_nor_units_change_a_prediction():
    X, y = words(0, (300, 400), 2)
    X[:, 0] = np.arange(300) % 7
    expected = pm.Logistic(1.0).fit(X[:200], y[:200]).predict_proba(X[200:])
    X[:, 0] += 1.7e9
    stored = sparse.csr_array(X * np.logspace(-200, 200, 400))
    found = pm.Logistic(1.0).fit(stored[:200], y[:200]).predict_proba(stored[200:])
    np.testing.assert_allclose(found, expected, atol=1e-6)


@given(problems)
def test_other_targets_change_no_bit(problem):
    together = fitted(pm.Logistic(), problem).distributions(problem.test)
    alone = fitted(pm.Logistic(), replace(problem, targets=problem.targets[:, 1:]))
    np.testing.assert_array_equal(alone.distributions(problem.test), together[:, 1:])


def test_without_a_useful_column_it_gives_the_shares_of_the_classes():
    y = pd.Categorical(list("bbbc"), list("abcd"))
    model = pm.Logistic().fit([[1, np.nan]] * 4, y, sample_weight=[1, 1, 2, 1])
    np.testing.assert_allclose(model.predict_proba([[5, 5]]), [[0, 0.8, 0.2, 0]])


def test_without_a_ridge_it_copes_with_separable_classes_and_equal_columns():
    x = np.arange(10.0)
    X = np.column_stack([x, x])
    np.testing.assert_allclose(pm.Logistic(0).fit(X, x > 4).predict_proba(X)[:, 1], x > 4, 0, 1e-8)


def test_huge_weights_do_not_overflow():
    X, y = words(0, (200, 5), 2)
    heavy = pm.Logistic().fit(X, y, sample_weight=np.full(200, 1e150))
    np.testing.assert_allclose(
        heavy.predict_proba(X), pm.Logistic().fit(X, y).predict_proba(X), 1e-5
    )


def test_it_warns_if_it_stops_short(monkeypatch):
    monkeypatch.setattr(_solver, "_MOST_STEPS", 2)
    with pytest.warns(ConvergenceWarning, match="greater ridge"):
        pm.Logistic().fit(*words(0, (30, 50), 2))


def test_options():
    pasted = "-R 0.5 -M -1 -num-decimal-places 4"
    assert pm.Logistic.from_options(pasted).to_options() == ["-R", "0.5"]
    with pytest.raises(ValueError, match="-M 10: only -1"):
        pm.Logistic.from_options("-M 10")
