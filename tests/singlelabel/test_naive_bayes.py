import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.utils.estimator_checks import check_estimator

import pymulan as pm
from pymulan import Features, fit_targets
from pymulan.singlelabel._naive_bayes import _models
from tests.parity.live import KINDS, fitted, generated

problems = st.builds(generated, st.sampled_from(KINDS), st.integers(0, 999), st.integers(2, 5))


def distributions(problem):
    return fitted(pm.NaiveBayes(), problem).distributions(problem.test)


def test_nominal_columns_use_laplaces_correction_and_skip_missing_values():
    X, y = [[0], [0], [1], [np.nan], [2]], [0, 0, 0, 0, 1]
    model = pm.NaiveBayes(categorical_features=[0]).fit(X, y, sample_weight=[1, 1, 1, 1, 2])
    scores = np.array([5 / 8 * 3 / 6, 3 / 8 * 1 / 5])
    expected = [scores / scores.sum(), [5 / 8, 3 / 8]]
    np.testing.assert_allclose(model.predict_proba([[0], [np.nan]]), expected, rtol=1e-14)


@given(st.integers(0, 999), st.sampled_from([6, 40, 600]))
def test_a_numeric_factor_is_the_normal_mass_over_one_precision(seed, n_rows):
    random = np.random.default_rng(seed)
    y = np.arange(n_rows) % 2
    x, queries = random.normal(size=n_rows) * (1 + y), random.normal(size=50) * 2
    step = np.ptp(x) / (n_rows - 1)
    rounded, asked = np.rint(x / step) * step, np.rint(queries / step) * step
    masses = []
    for own in (rounded[y == 0], rounded[y == 1]):
        normal = stats.norm(own.mean(), max(own.std(), step / 6))
        masses.append(normal.cdf(asked + step / 2) - normal.cdf(asked - step / 2))
    masses = np.maximum(np.transpose(masses) / step, 1e-75)
    usable = masses.max(axis=1) > 1e-7
    ours = pm.NaiveBayes().fit(x[:, None], y).predict_proba(queries[:, None])
    expected = masses / masses.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(ours[usable], expected[usable], rtol=0, atol=1e-8)


def test_far_above_the_means_wekas_mass_vanishes_but_not_far_below():
    model = pm.NaiveBayes().fit([[0], [2], [1], [3]], [0, 0, 1, 1])
    below, above = model.predict_proba([[-12], [15]])
    assert below[0] > 0.999
    assert above.tolist() == [0.5, 0.5]


@pytest.mark.parametrize("scale", [1e-300, 1e-30, 1e-3, 1e30])
def test_neither_many_sharp_densities_nor_tiny_ones_overflow(scale):
    X = np.random.default_rng(0).normal(size=(30, 400)) * scale
    y = np.arange(30) == 0
    probabilities = pm.NaiveBayes().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities[0, 1] > 0.999


def test_values_too_large_to_square_give_probabilities():
    X = np.array([[1e308], [-1e308], [1e200], [0]])
    probabilities = pm.NaiveBayes().fit(X, [0, 1, 0, 1]).predict_proba(X)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("kind", ["plain", "sparse"])
def test_without_labelled_rows_all_classes_are_equally_likely(kind):
    problem = generated(kind, n_classes=4)
    problem.targets[:] = -1
    np.testing.assert_allclose(distributions(problem), 0.25)


@given(problems)
def test_storage_changes_no_bit(problem):
    def stored(store):
        train, test = (
            Features(store(part.dense()), part.attributes)
            for part in (problem.features, problem.test)
        )
        arguments = problem.targets, problem.n_classes, problem.weights
        return fit_targets(pm.NaiveBayes(), train, *arguments).distributions(test)

    np.testing.assert_array_equal(stored(np.array), stored(sparse.csr_array))


@given(problems)
def test_neither_other_targets_nor_other_rows_change_a_bit(problem):
    arguments = problem.targets[:, 1:], problem.n_classes, problem.weights
    alone = fit_targets(pm.NaiveBayes(), problem.features.take(slice(None)), *arguments)
    np.testing.assert_array_equal(
        alone.distributions(problem.test.take([7]))[0, 0], distributions(problem)[7, 1]
    )


def test_models_larger_than_their_data_are_not_kept_and_predict_the_same(monkeypatch):
    problem = generated("everything", n_classes=8, n_targets=5)
    expected = distributions(problem)
    monkeypatch.setattr(_models, "_MOST_PARAMETERS", 0)
    assert isinstance(fitted(pm.NaiveBayes(), problem), _models.DeferredTables)
    np.testing.assert_array_equal(distributions(problem), expected)


def test_options():
    assert pm.NaiveBayes.from_options("-batch-size 100").to_options() == []
    for flag in ("-K", "-D"):
        with pytest.raises(ValueError, match=f"option {flag}"):
            pm.NaiveBayes.from_options(flag)


def test_scikit_learns_checks():
    reason = "as in Weka, a row of weight 0 still counts towards a column's precision"
    weka_differs = {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }
    check_estimator(pm.NaiveBayes(), expected_failed_checks=weka_differs, on_skip=None)


def test_a_whole_weight_is_that_many_copies_of_a_row():
    random = np.random.default_rng(0)
    X, y, copies = random.normal(size=(30, 4)), np.arange(30) % 3, random.integers(1, 4, 30)
    weighted = pm.NaiveBayes().fit(X, y, sample_weight=copies)
    repeated = pm.NaiveBayes().fit(X.repeat(copies, axis=0), y.repeat(copies))
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-12)
