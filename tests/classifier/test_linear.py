"""`LinearOneVsAll` and `ProbabilisticLabelTree`."""

import copy
import tracemalloc
from dataclasses import replace
from functools import cache

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

import pymulan as pm
from pymulan.classifier.linear import _learners
from pymulan.classifier.linear._inputs import BIAS

LEARNERS = [
    pm.LinearOneVsAll(),
    pm.ProbabilisticLabelTree(beam=2, leaf_size=3),
    pm.ProbabilisticLabelTree(beam=3, leaf_size=20, n_estimators=3),
]
every_learner = pytest.mark.parametrize("learner", LEARNERS, ids=repr)


@cache
def documents(n_rows=900, n_labels=96, seed=0):
    """Sparse word counts. Label j has word j, and shares word 100 + j % 8 with its topic."""
    random = np.random.default_rng(seed)
    topics = random.integers(8, size=n_rows)
    Y = (np.arange(n_labels) % 8 == topics[:, None]) & (random.random((n_rows, n_labels)) < 0.2)
    X = (random.random((n_rows, 150)) < 0.02) * 1.0
    X[:, :n_labels] += Y & (random.random(Y.shape) < 0.9)
    X[np.arange(n_rows), 100 + topics] += 1
    return sparse.csr_array(X), Y.astype(np.int8)


@cache
def fitted(place):
    return clone(LEARNERS[place]).fit(*documents())


def noisy_table(n_rows, seed):
    """Columns in very different units, and labels whose true probabilities are known."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, 6))
    chances = expit(X * [1, 2, 3, 1.5, 4, 2] - [0, 1, 3, 2, -1, 4])
    return (
        X * [1, 1e-4, 1e6, 1, 50, 1] + [0, 0, -3e7, 1e3, 0, 0],
        random.binomial(1, chances),
        chances,
    )


@given(st.integers(0, 1000), st.integers(1, 20), st.sampled_from([0.1, 1, 4]), st.booleans())
def test_the_solver_reaches_the_weights_of_linear_svc(seed, n_labels, C, is_weighted):
    random = np.random.default_rng(seed)
    X = random.normal(size=(60, 9)) * (random.random((60, 9)) < 0.5) / 2
    Y = (X @ random.normal(size=(9, n_labels)) + random.normal(size=(60, n_labels)) > 0.3) * 1
    Y[random.random(Y.shape) < 0.1] = -1
    weights = random.uniform(0.2, 3, 60) if is_weighted else np.ones(60)
    exact = pm.LinearOneVsAll(C, scaling=None, min_weight=0, tol=1e-11, max_iter=5000)
    exact.fit(X, Y, weights)
    for label, column in enumerate(Y.T):
        known = column >= 0
        theirs = LinearSVC(C=C, intercept_scaling=BIAS, tol=1e-10, dual=False)
        theirs.fit(X[known], column[known], weights[known])
        np.testing.assert_allclose(exact.coef_[[label]].toarray(), theirs.coef_, atol=1e-4)
        assert exact.intercept_[label] == pytest.approx(theirs.intercept_[0], abs=1e-4)


def scored_exhaustively(model, X):
    """Every node of the tree for every row, in plain NumPy, as docs/many-labels.md states it."""
    (tree,) = model.trees_
    rows = X.toarray() / model.inputs_.units
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    rows = np.column_stack([rows, np.full(len(rows), BIAS)])
    chances = np.ones((len(rows), len(tree.priors)))
    for parent in range(len(tree.children) - 1):
        for place, node in enumerate(range(*tree.children[parent : parent + 2])):
            panel, table = tree.panels[parent] + place // 16, np.zeros(tree.width * 16)
            cells = slice(*tree.starts[panel : panel + 2])
            table[tree.places[cells]] = tree.weights[cells]
            past_knee = rows @ table[place % 16 :: 16] + 0.5
            below, above, height = tree.curves[node]
            p, q = (
                chances[:, parent],
                expit(np.where(past_knee > 0, above, below) * past_knee + height),
            )
            chances[:, node] = (
                p * q / (p + (1 - p) * np.sqrt((1.001 - q) / (1.001 - tree.priors[node])))
            )
    return chances[:, -len(tree.labels) :][:, np.argsort(tree.labels)]


@pytest.mark.parametrize("leaf_size", [2, 5, 40, 96])
def test_a_beam_as_wide_as_the_tree_equals_exhaustive_scoring(leaf_size):
    model = pm.ProbabilisticLabelTree(beam=96, leaf_size=leaf_size).fit(*documents())
    X = documents(50, seed=1)[0]
    expected = scored_exhaustively(model, X)
    np.testing.assert_allclose(model.predict_proba(X), expected, rtol=1e-4, atol=1e-30)
    narrow = model.set_params(beam=1).predict_proba(X)
    assert ((narrow > 0).sum(axis=1) <= leaf_size).all()
    np.testing.assert_allclose(narrow[narrow > 0], expected[narrow > 0], rtol=1e-4, atol=1e-30)


@given(st.integers(0, 2), st.lists(st.integers(0, 299), min_size=1, max_size=12))
def test_a_row_is_answered_alike_in_any_batch_to_the_last_bit(place, rows):
    model, X = fitted(place), documents(300, seed=1)[0]
    np.testing.assert_array_equal(model.predict_proba(X[rows]), model.predict_proba(X)[rows])


def test_a_short_row_is_answered_alike_without_laying_out_the_weights():
    """With one word, searching for it is quicker; with many rows it is not."""
    model, X = fitted(0), sparse.eye_array(150, format="csr")
    singly = np.vstack([model.predict_proba(X[[row]]) for row in range(150)])
    np.testing.assert_array_equal(singly, model.predict_proba(X))


@given(st.integers(0, 2), st.integers(1, 100), st.sampled_from([0, 0.05, 0.5]))
def test_the_top_and_the_sparse_decisions_are_those_of_the_whole_table(place, k, threshold):
    model, X = copy.copy(fitted(place)).set_params(threshold=threshold), documents(30, seed=1)[0]
    output = model.make_prediction(X)
    labels, confidences = model.predict_top(X, k)
    np.testing.assert_array_equal(labels, np.argsort(output.ranking, axis=1)[:, :k])
    np.testing.assert_array_equal(confidences, np.take_along_axis(output.confidences, labels, 1))
    np.testing.assert_array_equal(model.predict_sparse(X).toarray(), output.confidences > threshold)


@pytest.mark.parametrize("place", range(3))
def test_small_blocks_and_two_threads_change_nothing(place, monkeypatch):
    X, Y = documents()
    expected = fitted(place).predict_proba(X)
    monkeypatch.setattr(_learners, "_CANDIDATES_IN_BLOCK", 5000)
    model = clone(LEARNERS[place]).set_params(n_jobs=2).fit(X, sparse.csr_array(Y))
    np.testing.assert_array_equal(model.predict_proba(X), expected)


def test_subtrees_are_fitted_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    X, Y = documents()
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(processes=False, **options) as client:
        with distributed.get_task_stream(client) as stream, joblib.parallel_config("dask"):
            model = clone(LEARNERS[1]).set_params(n_jobs=2).fit(X, Y)
        assert len(stream.data) > 4
    np.testing.assert_array_equal(model.predict_proba(X), fitted(1).predict_proba(X))


def test_like_labels_share_a_cluster():
    (tree,) = pm.ProbabilisticLabelTree(leaf_size=12).fit(*documents()).trees_
    topics = tree.labels.reshape(8, 12) % 8
    # By chance, one pair in eight has the same topic.
    assert (topics[:, :, None] == topics[:, None, :]).mean() > 0.8


@pytest.mark.parametrize("place", range(3))
def test_it_finds_the_labels_of_new_documents(place):
    X, Y = documents(500, seed=1)
    labels, _ = fitted(place).predict_top(X, 1)
    assert np.take_along_axis(Y, labels, 1).mean() > 0.7  # Knowing the topic gives 0.2.


@pytest.mark.parametrize("learner", [pm.LinearOneVsAll(), pm.ProbabilisticLabelTree()], ids=repr)
def test_the_confidence_at_each_rank_is_its_precision(learner):
    X, Y = documents(2000, seed=1)
    labels, confidences = clone(learner).fit(*documents(3000)).predict_top(X)
    precisions = np.take_along_axis(Y, labels, 1).mean(axis=0)
    np.testing.assert_allclose(confidences.mean(axis=0), precisions, atol=0.05)


@pytest.mark.parametrize("missing", [0, 0.6])
def test_probabilities_are_near_the_true_ones_whatever_the_units_and_gaps(missing):
    X, Y, _ = noisy_table(8000, seed=0)
    Y = np.where(np.random.default_rng(1).random(Y.shape) < missing, -1, Y)
    new_X, _, chances = noisy_table(1000, seed=2)
    assert np.abs(pm.LinearOneVsAll().fit(X, Y).predict_proba(new_X) - chances).mean() < 0.035


def test_a_tree_does_not_read_missing_labels_as_absent():
    X, Y = documents(3000)
    is_hidden = np.random.default_rng(1).random(Y.shape) < 0.5
    new_X, new_Y = documents(500, seed=1)
    expected_labels = [
        pm.ProbabilisticLabelTree(leaf_size=12)
        .fit(X, np.where(is_hidden, cell, Y))
        .predict_proba(new_X)
        .sum()
        for cell in (-1, 0)
    ]
    assert expected_labels[0] == pytest.approx(new_Y.sum(), rel=0.2)
    assert expected_labels[1] < 0.65 * new_Y.sum()


@pytest.mark.parametrize("n_estimators", [1, 2])
def test_a_tree_expects_the_true_number_of_labels_though_most_are_missing(n_estimators, tmp_path):
    X, Y = documents(4000)
    with_gaps = np.where(np.random.default_rng(1).random(Y.shape) < 0.8, -1, Y)
    model = pm.ProbabilisticLabelTree(leaf_size=3, n_estimators=n_estimators).fit(X, with_gaps)
    new_X, new_Y = documents(500, seed=1)
    probabilities = model.predict_proba(new_X)
    assert probabilities.sum() == pytest.approx(new_Y.sum(), rel=0.15)

    labels, confidences = model.predict_top(new_X)
    np.testing.assert_array_equal(confidences, np.take_along_axis(probabilities, labels, 1))
    np.testing.assert_array_equal(model.predict_sparse(new_X).toarray(), probabilities > 0.5)
    model.save(tmp_path / "tree")
    again = pm.load_model(tmp_path / "tree")
    np.testing.assert_array_equal(again.predict_proba(new_X), probabilities)


@every_learner
def test_rows_without_weight_are_left_out(learner):
    X, Y = documents()
    weights = np.arange(900) % 3
    weighted = clone(learner).fit(X, np.where(weights[:, None], Y, 1 - Y), weights)
    without = clone(learner).fit(X[weights > 0], Y[weights > 0], weights[weights > 0])
    np.testing.assert_array_equal(weighted.predict_proba(X), without.predict_proba(X))


def test_weights_count_in_the_probabilities():
    Y = np.arange(2000)[:, None] % 2
    model = pm.LinearOneVsAll().fit(np.ones((2000, 1)), Y, np.where(Y[:, 0], 3, 1))
    assert model.predict_proba([[1]])[0, 0] == pytest.approx(0.75, abs=0.05)


@every_learner
def test_labels_that_are_never_or_always_true(learner):
    X, Y = documents(200)
    Y = Y.copy()
    Y[:, :40], Y[:, 40] = 0, 1
    confidences = clone(learner).fit(X, Y).predict_proba(X)
    assert confidences[:, :40].max() < 1e-30
    assert confidences[:, 40].min() > 0.9


@every_learner
@pytest.mark.parametrize("n_rows", [1, 2, 9])
def test_a_handful_of_rows(learner, n_rows):
    X, Y = documents()
    confidences = clone(learner).fit(X[:n_rows], Y[:n_rows]).predict_proba(X[:20])
    assert ((confidences >= 0) & (confidences <= 1)).all()
    assert confidences[:n_rows][Y[:n_rows] == 1].mean() > confidences[:n_rows].mean()


def test_nominal_columns_missing_cells_and_constant_columns():
    random = np.random.default_rng(0)
    sky = pd.Categorical(random.choice(["sun", "rain", "fog", None], 600))
    frame = pd.DataFrame({"sky": sky, "depth": random.normal(-40, 3, 600), "year": 2020.1})
    Y = np.column_stack([sky == "rain", frame["depth"] < -40])
    frame.loc[::20, "depth"] = np.nan
    model = pm.LinearOneVsAll().fit(frame, Y)
    assert (model.predict(frame) == Y).mean() > 0.95
    later = frame.assign(year=1e9)
    np.testing.assert_array_equal(model.predict_proba(later), model.predict_proba(frame))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("scaling", ["rows", "columns", None])
def test_huge_cells_still_give_probabilities(scaling):
    X, Y, _ = noisy_table(100, seed=0)
    model = pm.LinearOneVsAll(scaling=scaling).fit(X, Y)
    confidences = model.predict_proba(np.array([[1e300, -1e300, 0, 0, 1e-300, 0], [0] * 6]))
    assert ((confidences >= 0) & (confidences <= 1)).all()


@given(st.integers(-290, 290))
def test_the_unit_of_the_features_does_not_matter(exponent):
    X, Y, _ = noisy_table(100, seed=0)
    scaled = X * 10.0**exponent
    expected = pm.LinearOneVsAll().fit(X, Y).predict_proba(X)
    found = pm.LinearOneVsAll().fit(scaled, Y).predict_proba(scaled)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_weighing_every_row_alike_only_changes_the_cost():
    X, Y = documents()
    weighted = pm.LinearOneVsAll(C=2.0**-20).fit(X, Y, np.full(900, 2.0**20))
    np.testing.assert_array_equal(weighted.predict_proba(X), fitted(0).predict_proba(X))


def test_a_small_cost_does_not_prune_the_model_away():
    X, Y = documents()
    model = pm.ProbabilisticLabelTree(C=1e-3, leaf_size=12).fit(X, Y)
    assert pm.auc(Y, model.predict_proba(X)) > 0.9


def test_it_warns_if_the_passes_run_out():
    with pytest.warns(ConvergenceWarning, match="raise max_iter"):
        assert pm.LinearOneVsAll(max_iter=1).fit(*documents()).n_iter_ == 1


@pytest.mark.parametrize("learner", [pm.LinearOneVsAll(), pm.ProbabilisticLabelTree()], ids=repr)
def test_no_table_of_rows_by_labels_is_made(learner, monkeypatch):
    monkeypatch.setattr(_learners, "_CANDIDATES_IN_BLOCK", 1 << 16)
    fitted(1).predict_top(documents()[0])  # Compiling takes memory too.
    n = 4000
    X = sparse.csr_array((np.ones(n), (np.arange(n), np.arange(n) % 50)))
    Y = sparse.csr_array((np.ones(n), (np.arange(n), np.arange(n) % 3000)))
    tracemalloc.start()
    try:
        model = clone(learner).fit(X, Y)
        labels, _ = model.predict_top(X)
        model.predict_sparse(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < n * 3000
    assert (labels % 50 == (np.arange(n) % 50)[:, None]).mean() > 0.5  # Chance gives 0.02.


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("places", lambda places: places + 16 * 151),
        ("children", lambda children: children + 1),
        ("children", lambda children: children + (np.arange(len(children)) == 1)),
        ("panels", lambda panels: panels * 2),
        ("starts", lambda starts: starts[:-1]),
        ("labels", lambda labels: labels + 1),
        ("curves", lambda curves: curves[1:]),
        ("priors", lambda priors: priors[1:]),
    ],
)
def test_a_file_whose_arrays_do_not_fit_is_refused(part, damage, tmp_path):
    model = copy.copy(fitted(1))
    (tree,) = model.trees_
    model.trees_ = [replace(tree, **{part: damage(getattr(tree, part))})]
    with pytest.raises(ValueError, match="do not fit together"):
        model.save(tmp_path / "model")
