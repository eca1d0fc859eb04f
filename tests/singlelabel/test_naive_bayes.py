import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import pymulan as pm
from pymulan import Features, fit_targets
from pymulan.singlelabel._naive_bayes import _models
from tests.parity.live import KINDS, fitted, generated

problems = st.builds(generated, st.sampled_from(KINDS), st.integers(0, 999), st.integers(2, 5))

LEARNERS = [pm.NaiveBayes.from_options(options) for options in ("", "-K", "-D")]
learners = st.sampled_from(LEARNERS)
with_each_learner = pytest.mark.parametrize("learner", LEARNERS, ids=repr)


def distributions(problem, learner):
    return fitted(learner, problem).distributions(problem.test)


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


@with_each_learner
def test_values_too_large_to_square_give_probabilities(learner):
    X = np.array([[1e308], [-1e308], [1e200], [0]])
    probabilities = clone(learner).fit(X, [0, 1, 0, 1]).predict_proba(X)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("kind", ["plain", "sparse"])
@with_each_learner
def test_without_labelled_rows_all_classes_are_equally_likely(learner, kind):
    problem = generated(kind, n_classes=4)
    problem.targets[:] = -1
    np.testing.assert_allclose(distributions(problem, learner), 0.25)


@given(problems, learners)
def test_storage_changes_no_bit(problem, learner):
    def stored(store):
        train, test = (
            Features(store(part.dense()), part.attributes)
            for part in (problem.features, problem.test)
        )
        arguments = problem.targets, problem.n_classes, problem.weights
        return fit_targets(learner, train, *arguments).distributions(test)

    np.testing.assert_array_equal(stored(np.array), stored(sparse.csr_array))


@given(problems, learners)
def test_neither_other_targets_nor_other_rows_change_a_bit(problem, learner):
    arguments = problem.targets[:, 1:], problem.n_classes, problem.weights
    alone = fit_targets(learner, problem.features.take(slice(None)), *arguments)
    np.testing.assert_array_equal(
        alone.distributions(problem.test.take([7]))[0, 0], distributions(problem, learner)[7, 1]
    )


@with_each_learner
def test_models_larger_than_their_data_are_not_kept_and_predict_the_same(learner, monkeypatch):
    problem = generated("everything", n_classes=8, n_targets=5)
    expected = distributions(problem, learner)
    monkeypatch.setattr(_models, "_MOST_PARAMETERS", 0)
    assert isinstance(fitted(learner, problem), _models.DeferredTables)
    np.testing.assert_array_equal(distributions(problem, learner), expected)


@pytest.mark.parametrize("options", ["-K", "-D"])
def test_a_saved_model_predicts_the_same(options, tmp_path):
    data = pm.load("outings")
    learner = pm.BinaryRelevance(pm.NaiveBayes.from_options(options)).build(data)
    pm.save(learner, tmp_path / "model")
    np.testing.assert_array_equal(
        pm.load_model(tmp_path / "model").predict_proba(data), learner.predict_proba(data)
    )


def test_options():
    assert pm.NaiveBayes.from_options("-batch-size 100").to_options() == []
    assert pm.NaiveBayes.from_options("-K").kernel_density
    assert pm.NaiveBayes(discretize=True).to_options() == ["-D"]
    with pytest.raises(ValueError, match="not both"):
        pm.NaiveBayes.from_options("-K -D")


def test_a_kernel_density_follows_a_class_with_two_peaks():
    X = np.concatenate([np.linspace(-6, -4, 200), np.linspace(4, 6, 200), np.linspace(-9, 9, 400)])
    X, y, asked = X[:, None], [0] * 400 + [1] * 400, [[-5], [0], [5]]
    assert pm.NaiveBayes(kernel_density=True).fit(X, y).predict(asked).tolist() == [0, 1, 0]


def test_intervals_are_cut_midway_and_counted_as_nominal_values():
    X, y = np.arange(90.0)[:, None], [0] * 30 + [1] * 30 + [0] * 30
    model = pm.NaiveBayes(discretize=True).fit(X, y)
    nominal = pm.NaiveBayes(categorical_features=[0]).fit(X // 30, y)
    np.testing.assert_array_equal(
        model.predict_proba([[29.5], [29.6], [99], [np.nan]]),
        nominal.predict_proba([[0], [1], [2], [np.nan]]),
    )


def test_a_column_is_cut_even_among_hundreds_of_classes():
    y = np.arange(700).repeat(30)
    model = pm.NaiveBayes(discretize=True).fit((y[:, None] >= 350) * 1.0, y)
    assert model.predict([[0], [1]]).tolist() == [0, 350]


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
