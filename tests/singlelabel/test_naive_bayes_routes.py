"""NaiveBayes's quick routes, each beside the plain computation that it stands for."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm
from pymulan.catalogue import Situation, as_released
from pymulan.singlelabel import LogarithmTables
from pymulan.singlelabel._naive_bayes import _logarithms, _models
from pymulan.singlelabel._naive_bayes._normal_integral import normal_below, normal_mass
from tests.parity.live import Problem, fitted

QUICK, EXACT = pm.NaiveBayes(), pm.NaiveBayes(corrected=False)
WEIGHTS = {"none": [1], "whole": [0, 1, 3], "fractions": [0.1, 1, 3.7], "vast": [1, 1e40, 1e90]}


def nominal(seed, n_classes=20, width=100, density=0.05, missing=0, weights="none", n_rows=60):
    """Classes of very different sizes, some of them empty, in three targets that mostly agree."""
    random = np.random.default_rng(seed)
    sizes = random.choice([1, 2, 2, 2, 3, 7], width)
    shape = n_rows + 41, width
    matrix = random.integers(0, sizes, shape) * 1.0 * (random.random(shape) < density)
    matrix[random.random(shape) < missing] = np.nan
    drawn = (random.random((n_rows, 3)) ** 3 * (n_classes + 1)).astype(int) - 1
    targets = np.where(random.random(drawn.shape) < 0.7, drawn[:, :1], drawn)
    attributes = [
        pm.Attribute(f"x{j}", "nominal", tuple("abcdefg"[:size])) for j, size in enumerate(sizes)
    ]
    train, test = (pm.Features(sparse.csr_array(x), attributes) for x in np.split(matrix, [n_rows]))
    return Problem(train, targets, n_classes, random.choice(WEIGHTS[weights], n_rows), test)


def problems(least_classes, widths):
    return st.builds(
        nominal,
        seed=st.integers(0, 999),
        n_classes=st.sampled_from([k for k in (2, 5, 16, 33, 150) if k >= least_classes]),
        width=st.sampled_from(widths),
        density=st.sampled_from([0, 0.02, 0.3, 1]),
        missing=st.sampled_from([0, 0.1]),
        weights=st.sampled_from(list(WEIGHTS)),
        n_rows=st.sampled_from([12, 60]),
    )


def distributions(learner, problem):
    return fitted(learner, problem).distributions(problem.test)


def multiplied_plainly(priors, factors_by_column):
    """Weka's product. Each column's factors have the shape of the result."""
    scores = priors
    for factors in factors_by_column:
        scores = scores * np.maximum(factors, 1e-75)
        scores = np.where(scores.max(axis=-1, keepdims=True) < 1e-75, scores * 1e75, scores)
    return scores / np.cumsum(scores, axis=-1)[..., -1:]


@given(problems(2, [1, 63, 64, 130, 700]))
def test_stretches_of_nominal_columns_give_the_plain_product_bit_for_bit(problem):
    problem = replace(problem, targets=problem.targets[:, :2], test=problem.test.take(slice(7)))
    models, sizes = fitted(EXACT, problem), problem.test.n_values
    lines = np.concatenate([models.probabilities, np.ones((2, 1, problem.n_classes))], axis=1)
    slots = np.nan_to_num(problem.test.dense() + np.cumsum(sizes) - sizes, nan=-1).astype(int)
    factors = (lines[:, column].swapaxes(0, 1) for column in slots.T)
    expected = multiplied_plainly(models.priors, factors)
    np.testing.assert_array_equal(models.distributions(problem.test), expected)


@given(problems(16, [64, 200, 1500]))
def test_logarithms_keep_the_products_winners_ties_and_cuts(problem):
    quick, exact = distributions(QUICK, problem), distributions(EXACT, problem)
    np.testing.assert_allclose(quick, exact, rtol=0, atol=1e-9)
    np.testing.assert_array_equal(*(d == d.max(axis=2, keepdims=True) for d in (quick, exact)))
    np.testing.assert_array_equal(quick == 1, exact == 1)
    for threshold in (0.1, 0.2, 0.25, 1 / 3, 0.5):
        np.testing.assert_array_equal(quick > threshold, exact > threshold)
        np.testing.assert_array_equal(*(d.mean(axis=1) > threshold for d in (quick, exact)))


def test_most_rows_need_no_product_and_small_probabilities_keep_their_digits(monkeypatch):
    problem = nominal(0, width=400, n_rows=300)
    exact = distributions(EXACT, problem)
    monkeypatch.delattr(_logarithms, "nominal_distributions")
    assert isinstance(fitted(QUICK, problem), LogarithmTables)
    assert exact.min() < 1e-50
    np.testing.assert_allclose(distributions(QUICK, problem), exact, rtol=1e-10)


def test_a_class_that_underflows_in_weka_does_not_come_back():
    X = np.repeat([[0] * 400, [1] * 400], 200, axis=0)
    y = np.repeat([0, 15], 200)
    features = pm.MultiLabelInstances.from_arrays(
        X, np.ones((400, 1)), categorical_features=range(400)
    ).features
    # The first columns speak against class 15, and still more of the later ones for it.
    asked = pm.Features(np.array([[0] * 170 + [1] * 230]), features.attributes)
    problem = Problem(features, y[:, None], 16, np.ones(400), asked)
    np.testing.assert_array_equal(distributions(QUICK, problem), distributions(EXACT, problem))
    assert distributions(QUICK, problem)[0, 0, 15] == 0


@given(problems(16, [100]), st.sampled_from([QUICK, EXACT]))
def test_no_bit_depends_on_storage_or_on_other_rows_and_targets(problem, learner):
    train, test = (pm.Features(f.dense(), f.attributes) for f in (problem.features, problem.test))
    alone = replace(problem, features=train, targets=problem.targets[:, 2:], test=test.take([7]))
    np.testing.assert_array_equal(
        distributions(learner, alone)[0, 0], distributions(learner, problem)[7, 2]
    )


@pytest.mark.parametrize("learner", [QUICK, EXACT], ids=repr)
def test_many_rows_or_none(learner):
    problem = nominal(1, n_classes=150)
    models, rows = fitted(learner, problem), np.arange(999) % len(problem.test)
    expected = models.distributions(problem.test)[rows]
    np.testing.assert_array_equal(models.distributions(problem.test.take(rows)), expected)
    assert models.distributions(problem.test.take(slice(0))).shape == (0, 3, 150)


def wide_data(width):
    problem = nominal(0, width=width)
    Y = np.random.default_rng(0).random((len(problem.features), 20)) < 0.1
    return replace(pm.MultiLabelInstances.from_arrays(Y, Y), features=problem.features)


@pytest.mark.parametrize("most_parameters", [0, 1 << 20])
def test_a_saved_model_still_adds_logarithms(most_parameters, monkeypatch, tmp_path):
    monkeypatch.setattr(_models, "_MOST_PARAMETERS", most_parameters)
    data = wide_data(100)
    learner = pm.RandomLabel(QUICK, n_models=3).build(data)
    learner.save(tmp_path / "model")
    found = pm.load_model(tmp_path / "model").make_prediction(data)
    np.testing.assert_array_equal(found.confidences, learner.predict_proba(data))
    exact = pm.as_mulan(learner).build(data).make_prediction(data)
    np.testing.assert_array_equal(found.bipartition, exact.bipartition)
    assert 0 < np.abs(found.confidences - exact.confidences).max() < 1e-12


@pytest.mark.parametrize(
    ("learner", "width", "is_kept"), [(QUICK, 30, True), (QUICK, 64, False), (EXACT, 64, True)]
)
def test_a_study_keeps_its_folds_unless_logarithms_may_be_added(learner, width, is_kept):
    released, revisions = as_released(learner, learner.get_params(), Situation.of(wide_data(width)))
    assert not revisions
    assert ("corrected" not in released) == is_kept


def test_the_table_of_the_upper_tail_changes_no_bit():
    for z in np.random.default_rng(0).uniform(2.9, 9.1, 20_000).tolist():
        assert normal_below(z) == 1 - 0.5 * math.erfc(z * math.sqrt(0.5))


@given(
    seed=st.integers(0, 999),
    kind=st.sampled_from(["heavy tails", "counts", "sparse"]),
    n_rows=st.sampled_from([20, 2000]),
)
def test_numeric_columns_give_the_product_of_differences_of_the_integral(seed, kind, n_rows):
    random = np.random.default_rng(seed)
    X = random.standard_t(2, (n_rows + 20, 8))
    X = {"counts": np.rint(X), "sparse": X * (random.random(X.shape) < 0.06)}.get(kind, X)
    y = np.minimum(np.arange(n_rows) // 2, 3)
    model = pm.NaiveBayes().fit(X[:n_rows], y)
    tables, steps = model.model_, model.model_.precisions[0, :, None]
    offsets = np.rint(X[n_rows:, :, None] / steps) * steps - tables.means
    densities = np.vectorize(normal_mass)(offsets, steps, tables.deviations) / steps
    expected = multiplied_plainly(tables.priors, densities.swapaxes(0, 1))
    np.testing.assert_allclose(model.predict_proba(X[n_rows:]), expected, rtol=1e-8, atol=1e-300)
