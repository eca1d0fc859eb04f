import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

import pymulan as pm
from pymulan import Features
from pymulan.singlelabel._j48 import _sorted_lists
from pymulan.singlelabel._j48._fitting import TreeFitter
from tests.parity.live import DIFFICULTIES, fitted, generated

problems = st.builds(
    generated,
    st.lists(st.sampled_from(DIFFICULTIES), unique=True).map(tuple),
    st.integers(0, 999),
    st.integers(2, 5),
)


def distributions(problem, learner=None):
    return fitted(learner or pm.J48(), problem).distributions(problem.test)


def stored_as(store, problem):
    train, test = (
        Features(store(part.dense()), part.attributes) for part in (problem.features, problem.test)
    )
    return replace(problem, features=train, test=test)


@pytest.fixture
def weather():
    outlook = pd.Categorical(["sun"] * 6 + ["rain"] * 4, ["sun", "rain", "snow"])
    X = pd.DataFrame({"outlook": outlook, "wind": [1, 2, 3, 7, 8, 9, 1, 2, 3, 4.5]})
    return X, ["go"] * 3 + ["stay"] * 7


def test_prints_its_tree_in_wekas_layout(weather):
    assert str(pm.J48().fit(*weather)) == (
        "J48 pruned tree\n------------------\n\n"
        "outlook = sun\n"
        "|   wind <= 4.5: go (3.0)\n"
        "|   wind > 4.5: stay (3.0)\n"
        "outlook = rain: stay (4.0)\n"
        "outlook = snow: stay (0.0)\n\n"
        "Number of Leaves  : \t4\n\nSize of the tree : \t6\n"
    )


def test_a_binary_split_sets_one_value_against_the_others():
    sky = pd.Categorical(["sun", "rain", "snow"] * 3, ["sun", "rain", "snow", "hail"])
    tree = pm.J48(binary_splits=True).fit(pd.DataFrame({"sky": sky}), ["go", "stay", "go"] * 3)
    assert "sky = rain: stay (3.0)\nsky != rain: go (6.0)\n" in tree.to_text()
    asked = pd.DataFrame({"sky": pd.Categorical(["rain", "hail", None], sky.categories)})
    np.testing.assert_allclose(tree.predict_proba(asked), [[0, 1], [1, 0], [2 / 3, 1 / 3]])


def test_with_missing_values_the_confidences_are_wekas_to_the_last_bit():
    learner = pm.BinaryRelevance(pm.J48()).build(pm.load("outings", split="train"))
    first, second = learner.make_prediction(pm.load("outings", split="test")).confidences[:2]
    java = [
        (0.8367103552496257, 0.8325432956453295),
        (0.004166666666666667, 0.169731977817696),
        (0.11250536607743471, 0.7820890649594376),
        (0.9560706370010593, 0.9026168060021046),
        (0.0, 0.05037383214757516),
    ]
    assert list(zip(first, second, strict=True)) == java


def test_a_stored_tree_without_sums_by_fork_keeps_its_last_bits():
    problem = generated("missing_values")
    trees = fitted(pm.J48(), problem)
    by_fork = trees.distributions(problem.test)
    del vars(trees)["adds_by_fork"]
    flat = trees.distributions(problem.test)
    assert 0 < np.abs(flat - by_fork).max() < 1e-15


def test_an_unfitted_tree_has_no_text():
    assert str(pm.J48(laplace=True)) == "J48(laplace=True)"
    with pytest.raises(NotFittedError):
        pm.J48().to_text()


def test_an_empty_leaf_answers_as_its_parent_and_a_missing_value_takes_every_branch(weather):
    X, y = weather
    tree = pm.J48().fit(X, y)
    asked = pd.DataFrame({"outlook": ["snow", "sun", None], "wind": [1, np.nan, 1]}).astype(
        X.dtypes
    )
    np.testing.assert_allclose(tree.predict_proba(asked), [[0.3, 0.7], [0.5, 0.5], [0.6, 0.4]])


@pytest.mark.parametrize(("is_actual", "threshold"), [(True, "3"), (False, "5")])
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_a_threshold_is_a_training_value_or_a_middle(is_actual, threshold, store):
    X = store([[0.0], [0], [3], [7], [8], [9]])
    tree = pm.J48(actual_thresholds=is_actual).fit(X, [0, 0, 0, 1, 1, 1])
    assert f" <= {threshold}: 0 (3.0)" in tree.to_text()


def test_laplace_smooths_over_the_declared_classes():
    y = pd.Categorical(["a"] * 3, ["a", "b", "c"])
    tree = pm.J48(laplace=True).fit([[0], [1], [2]], y)
    np.testing.assert_allclose(tree.predict_proba([[0]]), [[4 / 6, 1 / 6, 1 / 6]])


def test_without_labelled_rows_every_probability_is_zero():
    problem = generated("plain")
    assert not distributions(replace(problem, targets=np.full((120, 1), -1))).any()


def test_a_near_tie_goes_to_the_first_class():
    X, y = [[0], [0]], ["a", "b"]
    assert pm.J48().fit(X, y, sample_weight=[1, 1 + 1e-7]).predict([[0]]) == ["a"]
    assert pm.J48().fit(X, y, sample_weight=[1, 1 + 1e-4]).predict([[0]]) == ["b"]


def test_a_tree_deeper_than_pythons_stack():
    X, y = np.arange(2400.0)[:, None], np.arange(2400) // 2 % 2
    tree = pm.J48(mdl_correction=False, min_branch_weight=1)
    # So many declared classes let a cut leave just two rows on one side.
    tree.fit(X, pd.Categorical(y, range(200)))
    assert "|   " * 1100 in tree.to_text()
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(tree)).predict(X), y)


@given(problems)
def test_sparse_and_dense_storage_give_the_same_bits(problem):
    dense, compressed = stored_as(np.array, problem), stored_as(sparse.csr_array, problem)
    np.testing.assert_array_equal(distributions(dense), distributions(compressed))


@given(problems)
def test_a_target_does_not_depend_on_the_others(problem):
    alone = distributions(replace(problem, targets=problem.targets[:, 1:]))
    np.testing.assert_array_equal(alone, distributions(problem)[:, 1:])


@given(problems)
def test_distributions_sum_to_one(problem):
    np.testing.assert_allclose(distributions(problem).sum(axis=2), 1, atol=1e-5)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("kind", ["plain", "heavy_ties", "sparse"])
def test_the_general_search_agrees_with_the_searches_for_unit_weights(kind, n_classes):
    problem = generated(kind, n_classes=n_classes, n_rows=400)
    nudged = replace(problem, weights=problem.weights + 1e-13)
    np.testing.assert_allclose(distributions(nudged), distributions(problem), atol=1e-9)


def test_running_out_of_room_changes_nothing(monkeypatch):
    problem = generated("everything", n_rows=400)
    expected = distributions(problem, pm.J48(pruned=False)), distributions(problem)
    allocate, rooms = TreeFitter._allocate, []

    def start_cramped(fitter):
        if not hasattr(fitter, "_tree"):
            fitter._room[:] = 1, 400, len(fitter._columns.lists), 1
        rooms.append(fitter._room.copy())
        allocate(fitter)

    monkeypatch.setattr(TreeFitter, "_allocate", start_cramped)
    found = distributions(problem, pm.J48(pruned=False)), distributions(problem)
    np.testing.assert_array_equal(found, expected)
    assert (rooms[-1] > rooms[0]).all()


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(_sorted_lists, "MOST_ROWS", 3)
    with pytest.raises(pm.DataError, match="at most 3 rows"):
        pm.J48().fit([[1], [2], [3], [4]], [0, 0, 1, 1])


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_prints_the_trees_within_binary_relevance(n_jobs):
    data = pm.load("topics")
    learner = pm.BinaryRelevance(pm.J48(), n_jobs=n_jobs).build(data)
    X, Y = data.to_frames()
    alone = [pm.J48().fit(X, labels).to_text() for labels in np.asarray(Y, dtype=int).T]
    assert pm.J48.trees_to_text(learner.models_) == alone
    with pytest.raises(ValueError, match="2 classes but 1 names"):
        pm.J48.trees_to_text(learner.models_, ["no"])


def test_only_its_own_models_can_be_printed():
    with pytest.raises(ValueError, match="models that J48 fitted"):
        pm.J48.trees_to_text(pm.BinaryRelevance())


@pytest.mark.parametrize(
    "options",
    ["-C 0.25 -M 2", "-U -O -B -M 1 -A", "-S -C 0.1 -M 5 -J -doNotMakeSplitPointActualValue"],
)
def test_options_come_back_as_given(options):
    assert pm.J48.from_options(options).to_options() == options.split()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-R -N 3", "option -R"),
        ("-C 1", "confidence must be"),
        ("-M 1.5", "option -M 1.5"),
        ("-U -S", "subtree_raising"),
        ("-U -C 0.1", "confidence"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        pm.J48.from_options(options)


def test_scikit_learns_checks():
    reason = "as in Weka, numeric cuts count rows and not weight, and rows of weight 0 count too"
    weka_differs = {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }
    check_estimator(pm.J48(), expected_failed_checks=weka_differs, on_skip=None)
