"""REPTree, RandomTree and RandomForest without Java."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import pymulan as pm
from pymulan.singlelabel import ClassColumn, fit_values
from pymulan.singlelabel._trees import _fitting
from tests.parity.live import KINDS, fitted, generated

LEARNERS = [pm.REPTree(), pm.RandomTree(), pm.RandomForest(n_estimators=4)]
each_learner = pytest.mark.parametrize("learner", LEARNERS, ids=repr)
problems = st.builds(generated, st.sampled_from(KINDS), st.integers(0, 1000), st.integers(2, 4))


@pytest.mark.parametrize(
    ("cls", "printed"),
    [
        (pm.REPTree, "-M 2 -V 0.001 -N 3 -S 1 -L -1 -I 0.0"),
        (pm.RandomTree, "-K 0 -M 1.0 -V 0.001 -S 1"),
        (pm.RandomForest, "-P 100 -I 100 -num-slots 1 -K 0 -M 1.0 -V 0.001 -S 1"),
    ],
)
def test_the_options_that_weka_prints_are_the_defaults(cls, printed):
    assert cls.from_options(printed).get_params() == cls().get_params()


@pytest.mark.parametrize(
    "learner",
    [
        pm.REPTree(pruned=False, max_depth=0, min_branch_weight=4, min_variance=0.1, folds=5),
        pm.RandomTree(max_depth=3, max_features=2, min_branch_weight=0.5, random_state=-4),
        pm.RandomForest(n_estimators=7, bag_percent=30, max_depth=2),
    ],
    ids=repr,
)
def test_options_round_trip(learner):
    assert type(learner).from_options(learner.to_options()).get_params() == learner.get_params()


@pytest.mark.parametrize(
    ("cls", "options"),
    [
        (pm.REPTree, "-I 1"),
        (pm.REPTree, "-R"),
        (pm.RandomTree, "-N 3"),
        (pm.RandomTree, "-U"),
        (pm.RandomForest, "-B"),
        (pm.RandomForest, "-O"),
    ],
)
def test_other_options_are_refused_by_name(cls, options):
    with pytest.raises(ValueError, match=f"option {options.split()[0]}"):
        cls.from_options(options)


@each_learner
@settings(max_examples=12)
@given(problems)
def test_probabilities_are_proper_and_owe_nothing_to_other_targets(learner, problem):
    together = fitted(learner, problem).distributions(problem.test)
    assert ((together >= 0) & (together <= 1)).all()
    np.testing.assert_allclose(together.sum(axis=2), 1)
    alone = fitted(learner, replace(problem, targets=problem.targets[:, 1:]))
    np.testing.assert_array_equal(alone.distributions(problem.test), together[:, 1:])


@each_learner
@settings(max_examples=12)
@given(problems)
def test_sparse_and_dense_storage_give_the_same_trees(learner, problem):
    def distributions(store):
        train, test = (
            pm.Features(store(part.dense()), part.attributes)
            for part in (problem.features, problem.test)
        )
        given = problem.targets, problem.n_classes, problem.weights
        models = pm.fit_targets(learner, train, *given, column=ClassColumn(is_sparse=False))
        return models.distributions(test)

    np.testing.assert_array_equal(distributions(np.array), distributions(sparse.csr_array))


@each_learner
@given(st.integers(0, 1000), st.integers(2, 4), st.sampled_from(["heavy_ties", "many_valued"]))
def test_the_short_cuts_of_counting_change_no_bit(learner, seed, n_classes, kind):
    problem = generated((kind, "sparse") if seed % 2 else kind, seed, n_classes)
    quick = fitted(learner, problem).distributions(problem.test)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_fitting, "_are_counts", lambda weights: False)
        np.testing.assert_array_equal(fitted(learner, problem).distributions(problem.test), quick)


def test_columns_may_take_turns_in_the_table_of_ranks(monkeypatch):
    problem, learner = generated("everything"), pm.REPTree(pruned=False)
    expected = fitted(learner, problem).distributions(problem.test)
    monkeypatch.setattr(_fitting, "_MOST_NOTED_RANKS", 200)
    np.testing.assert_array_equal(fitted(learner, problem).distributions(problem.test), expected)


def test_a_tree_as_deep_as_its_rows_are_many():
    X, y = np.arange(1500.0)[::-1, None], np.arange(1500) % 2
    tree = pm.RandomTree().fit(X, y)
    np.testing.assert_array_equal(tree.predict(X), y)
    np.testing.assert_allclose(tree.predict_proba([[np.nan]]), [[0.5, 0.5]])


def test_a_known_row_counts_once_in_regression():
    X, y = [[np.nan], [0], [0], [1], [1]], [5.0, 0, 0, 10, 10]
    tree = pm.RandomTree(task="regression", categorical_features=[0], max_depth=1)
    assert tree.fit(X, y).predict([[0], [1]]).tolist() == [1, 9]
    faulty = tree.set_params(corrected=False).fit(X, y)
    np.testing.assert_allclose(faulty.predict([[0], [1]]), [12.5 / 4.5, 32.5 / 4.5])


@each_learner
@pytest.mark.parametrize(("origin", "unit"), [(0, 1e-7), (1.7e9, 1), (-1e12, 50), (0, 1e200)])
def test_regression_holds_in_any_units(learner, origin, unit):
    X = np.random.default_rng(0).integers(0, 2, (200, 4))
    steps = X @ [1, 2, 4, 0]
    model = clone(learner).set_params(task="regression").fit(X, origin + unit * steps)
    np.testing.assert_allclose((model.predict(X) - origin) / unit, steps, atol=1e-4)


@each_learner
def test_rows_of_weight_zero_teach_nothing(learner):
    X, y = np.arange(60.0)[:, None], np.repeat([0, 1, 2], 20)
    probabilities = clone(learner).fit(X, y, sample_weight=y < 2).predict_proba(X)
    assert not probabilities[:, 2].any()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


@each_learner
def test_a_target_that_is_never_known(learner):
    problem = generated("plain", n_classes=4)
    unknown = replace(problem, targets=np.full((120, 1), -1))
    assert (fitted(learner, unknown).distributions(problem.test) == 0.25).all()
    with pytest.raises(pm.DataError, match="missing in every training row"):
        fit_values(learner, problem.features, np.full((120, 1), np.nan), problem.weights)


@pytest.mark.parametrize("y", [[0, 1, 1], [0.5, 1.5, 2.5]])
def test_empty_samples_are_refused(y):
    with pytest.raises(pm.DataError, match="bag_percent"):
        pm.RandomForest(bag_percent=10).fit([[1], [2], [3]], y)


@each_learner
def test_one_row_is_enough(learner):
    assert clone(learner).fit([[1.0]], [2.5]).predict([[7.0]]).tolist() == [2.5]


@each_learner
def test_saving_keeps_the_predictions(learner, tmp_path):
    data = pm.load("outings")
    model = pm.BinaryRelevance(learner).build(data)
    model.save(tmp_path / "model")
    found = pm.load_model(tmp_path / "model").make_prediction(data)
    np.testing.assert_array_equal(found.confidences, model.make_prediction(data).confidences)


@pytest.mark.parametrize(
    ("array", "field", "place", "value"),
    [
        ("nodes", "start", 0, 0),
        ("nodes", "start", 0, 10**6),
        ("nodes", "start", -1, 10**6),
        ("nodes", "n_tallies", -1, 10**6),
        ("nodes", "n_branches", 0, 1),
        ("nodes", "column", 0, 10**6),
        ("tallies", "label", 0, 3),
        ("roots", slice(None), 1, 10**6),
        ("roots", slice(None), 1, 1),
    ],
)
def test_arrays_that_would_lead_a_kernel_astray_are_refused(array, field, place, value):
    models = copy.deepcopy(fitted(pm.RandomForest(n_estimators=2), generated("plain")))
    models._check_state()
    getattr(models.groves[0], array)[field][place] = value
    with pytest.raises(ValueError, match="do not fit together"):
        models._check_state()


@each_learner
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_scikit_learns_checks(learner, task):
    reason = "the draws depend on the number of rows"
    differing = {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }
    learner = clone(learner).set_params(task=task)
    check_estimator(learner, expected_failed_checks=differing, on_skip=None)


def test_other_columns_are_refused():
    models = fitted(pm.RandomTree(), problem := generated("plain"))
    with pytest.raises(ValueError, match="columns do not fit together"):
        models.distributions(problem.test.select([0, 1]))


def test_many_whole_floats_are_not_taken_for_classes():
    X, prices = np.arange(60)[:, None], np.arange(60) // 2 * 10.0
    with pytest.raises(pm.DataError, match=r"30 different whole numbers.*task='regression'"):
        pm.REPTree().fit(X, prices)
    assert pm.REPTree(task="regression").fit(X, prices).score(X, prices) > 0.9
    assert pm.REPTree().fit(X, prices // 100).classes_.tolist() == [0, 1, 2]
