import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import pymulan as pm
from pymulan import Attribute, Features
from pymulan._util import as_rows
from pymulan.singlelabel import _preparation
from pymulan.singlelabel._smo import _estimator, _forecast, _machines, _prediction, _training
from pymulan.singlelabel._smo._kernels import Kernel, Space, with_gram
from pymulan.singlelabel._smo._rows import products
from tests.parity.live import KINDS, Problem, fitted, generated

problems = st.builds(
    generated, st.sampled_from(KINDS), st.integers(0, 999), st.integers(2, 5), st.integers(20, 90)
)
learners = st.sampled_from(
    [
        pm.SMO(),
        pm.SMO(C=5, scaling="standardize"),
        pm.SMO(exponent=2, lower_order=True),
        pm.SMO(kernel="rbf", gamma=0.5),
        pm.SMO(calibrate=True),
    ]
)


def distributions(learner, problem):
    return fitted(learner, problem).distributions(problem.test)


def stored_as(store, problem):
    """The same problem on features with a fresh cache."""
    train, test = (
        Features(store(f.dense()), f.attributes) for f in (problem.features, problem.test)
    )
    return replace(problem, features=train, test=test)


def word_problem(n_classes=20):
    """Few rows for each class, and few words in each row, so that many decisions are 0."""
    random = np.random.default_rng(0)
    matrix = (random.random((160, 50)) < 0.16).astype(float)
    attributes = [Attribute(f"word{j}") for j in range(50)]
    train, test = (Features(part, attributes) for part in np.split(matrix, [60]))
    return Problem(train, random.integers(0, n_classes, (60, 2)), n_classes, np.ones(60), test)


def test_scikit_learn_checks():
    reason = "the solver stops within a tolerance, on a path that depends on the rows"
    weka_differs = {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }
    check_estimator(pm.SMO(), expected_failed_checks=weka_differs, on_skip=None)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {"kernel": "linear"}),
        ({"exponent": 3, "lower_order": True}, {"kernel": "poly", "gamma": 1, "coef0": 1}),
        ({"kernel": "rbf", "gamma": 0.7}, {"kernel": "rbf", "gamma": 0.7}),
    ],
)
def test_a_tight_tolerance_reaches_the_optimum(ours, theirs):
    random = np.random.default_rng(1)
    X, weights = random.random((80, 5)), random.uniform(0.5, 2, 80)
    y = X[:, 0] + X[:, 1] + random.normal(0, 0.3, 80) > 1
    learner = pm.SMO(C=2, tol=1e-8, scaling="none", **ours).fit(X, y, sample_weight=weights)
    optimum = SVC(C=2, tol=1e-8, **theirs).fit(X, y, sample_weight=weights)
    decisions = learner.model_.machines.decisions(X)[0]
    np.testing.assert_allclose(decisions, optimum.decision_function(X), atol=1e-3)


@given(st.integers(1, 70), st.integers(1, 70), st.integers(1, 20), st.booleans())
def test_products_add_in_column_order(n_left, n_right, width, is_sparse):
    random = np.random.default_rng(n_left)
    left, right = (
        random.normal(size=(n, width)) * (random.random((n, width)) < 0.6)
        for n in (n_left, n_right)
    )
    rows, others = (as_rows(sparse.csr_array(m) if is_sparse else m) for m in (left, right))
    for result, second in (products(rows, others), right), (products(rows, rows), left):
        np.testing.assert_array_equal(result, np.cumsum(left[:, None] * second, axis=2)[..., -1])


@given(learners, problems)
def test_sparse_equals_dense(learner, problem):
    expected = distributions(learner, stored_as(np.array, problem))
    np.testing.assert_allclose(expected.sum(axis=2), 1)
    for share in (0, 2):  # the solver's own storage: always dense, then always sparse
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(_preparation, "_SPARSE_BELOW", share)
            found = distributions(learner, stored_as(sparse.csr_array, problem))
        np.testing.assert_array_equal(found, expected)


@given(learners, problems, st.sampled_from([0, 0.002, 0.01, 0.03]))
def test_the_cache_size_changes_no_bit(learner, problem, cache_size):
    capped = pm.SMO(**learner.get_params() | {"cache_size": cache_size})
    full, small = fitted(learner, problem), fitted(capped, problem)
    for a, b in zip(*(getattr(m, "parts", [m]) for m in (full, small)), strict=True):
        np.testing.assert_array_equal(a.machines.biases, b.machines.biases)
    np.testing.assert_array_equal(*(m.distributions(problem.test) for m in (full, small)))


@given(learners, problems)
def test_targets_do_not_affect_each_other(learner, problem):
    alone = replace(stored_as(np.array, problem), targets=problem.targets[:, 1:])
    together = replace(problem, targets=problem.targets[:, [0, 1, 0]])
    np.testing.assert_array_equal(
        distributions(learner, together)[:, 1], distributions(learner, alone)[:, 0]
    )


@given(learners, problems)
def test_rows_without_weight_or_class_are_dropped(learner, problem):
    problem = replace(problem, targets=problem.targets[:, :1])
    rows = np.arange(len(problem.features))
    kept = rows % 5 > 1
    ignored = replace(
        problem,
        targets=np.where(rows[:, None] % 5 == 0, -1, problem.targets),
        weights=np.where(rows % 5 == 1, 0, problem.weights),
    )
    dropped = replace(
        problem,
        features=problem.features.take(kept),
        targets=problem.targets[kept],
        weights=problem.weights[kept],
    )
    np.testing.assert_array_equal(distributions(learner, ignored), distributions(learner, dropped))


def test_support_rows_vote_as_hyperplanes_do_even_at_zero(monkeypatch):
    problem = word_problem()
    compact = fitted(pm.SMO(), problem)
    assert isinstance(compact.machines, _machines.SupportVectors)
    monkeypatch.setattr(_machines, "_are_hyperplanes_compact", lambda *_: True)
    expected = distributions(pm.SMO(), problem)
    monkeypatch.setattr(_machines, "_REFIT_CELLS", 500)
    monkeypatch.setattr(_prediction, "_BATCH_CELLS", 1)
    restored = pickle.loads(pickle.dumps(compact))
    np.testing.assert_array_equal(restored.distributions(problem.test), expected)
    careless = replace(compact.machines, slacks=np.zeros_like(compact.machines.slacks))
    assert (replace(compact, machines=careless).distributions(problem.test) != expected).any()


@pytest.mark.parametrize("n_classes", [2, 20])
@pytest.mark.parametrize("cache_size", [0, 0.001, 0.004, 0.02])
def test_binary_rows_without_a_gram_matrix(cache_size, n_classes):
    problem = word_problem(n_classes)
    full, small = fitted(pm.SMO(), problem), fitted(pm.SMO(cache_size=cache_size), problem)
    np.testing.assert_array_equal(small.machines.biases, full.machines.biases)


@pytest.mark.parametrize("values", [(0.0, 1.0), (0.0, 0.3, 1.0)])
@pytest.mark.parametrize("cache_size", [0.9, 1.5, 512])
def test_lines_that_grow_change_no_bit(values, cache_size):
    """Noise in many columns keeps most rows free. Without a cache, no line is kept."""
    random = np.random.default_rng(0)
    X = random.choice(values, (500, 900)) * (random.random((500, 900)) < 0.1)
    y = random.integers(0, 2, 500)
    grown, unkept = (pm.SMO(cache_size=size).fit(X, y).model_.machines for size in (cache_size, 0))
    np.testing.assert_array_equal(grown.normals, unkept.normals)


@pytest.mark.parametrize("width", [65_535, 65_536])
def test_overlaps_are_kept_in_16_bits_only_if_they_fit(width):
    rows = as_rows(sparse.csr_array(np.ones((1, width))))
    space = with_gram(Space(rows, np.array([float(width)]), Kernel(False, 0.0, 0.0, 1.0)))
    assert [*space.overlaps.ravel(), *space.gram.ravel()] == [width]
    assert len(space.overlaps) == (width < 2**16)


@pytest.mark.parametrize(
    ("calls", "is_long"),
    [
        ([[21_519] * 22], True),  # tmc2007
        ([[21_519]] * 22, True),  # the same as a chain
        ([[10_000] * 1000] * 10, True),
        ([[4880] * 159], False),  # bibtex
        ([[15_000] * 14], False),
        ([[500] * 20_000] * 100, False),
    ],
)
def test_a_long_fit_is_foretold_once(calls, is_long, caplog):
    forecast = _forecast.Forecast()
    for n_rows in calls:
        forecast.expect(np.array(n_rows))
    assert ["LinearOneVsAll" in message for message in caplog.messages] == [True] * is_long


def test_a_long_evaluation_is_foretold_once_and_before_the_work(monkeypatch, caplog):
    monkeypatch.setattr(_estimator, "FORECAST", _forecast.Forecast())
    monkeypatch.setattr(_forecast, "_MANY_ROWS", 100)
    monkeypatch.setattr(_forecast, "_ROW_PAIRS_IN_MINUTES", 100**2)
    n_said, original = [], _estimator.shared_training
    monkeypatch.setattr(
        _estimator,
        "shared_training",
        lambda *a: n_said.append(len(caplog.messages)) or original(*a),
    )
    pm.Evaluator().cross_validate(pm.ClassifierChain(pm.SMO()), pm.load("outings"))
    assert n_said == [1] * 50
    assert "324 rows" in caplog.text


@given(st.integers(0, 999), st.integers(1, 70))
def test_binary_rows_of_any_length_give_the_bits_of_dense_ones(seed, width):
    random = np.random.default_rng(seed)
    X = (random.random((40, width)) < random.random((40, 1)) ** 3).astype(float)
    y, found = np.arange(40) % 2, []
    for share in (0, 2):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(_preparation, "_SPARSE_BELOW", share)
            machines = pm.SMO().fit(X, y).model_.machines
        found.append(np.append(machines.normals, machines.biases))
    np.testing.assert_array_equal(*found)


def test_mostly_zero_rows_are_kept_sparse():
    assert sparse.issparse(fitted(pm.SMO(), word_problem()).machines.training)


def test_fits_on_the_same_features_share_one_gram_matrix(monkeypatch):
    calls, original = [], _training.with_gram
    monkeypatch.setattr(_training, "with_gram", lambda *a: calls.append(a) or original(*a))
    problem = generated("plain")
    fitted(pm.SMO(), problem), fitted(pm.SMO(C=3), problem)
    assert len(calls) == 1
    fitted(pm.SMO(exponent=2), problem)
    assert len(calls) == 2


def test_a_decision_of_zero_votes_for_the_earlier_class():
    learner = pm.SMO(C=10).fit([[0.0], [1.0]], ["a", "b"])
    assert learner.predict([[0.5], [0.5001]]).tolist() == ["a", "b"]


def test_classes_without_rows_lose_every_vote_and_do_not_vote_together():
    y = pd.Categorical(list("bbdd"), categories=list("abcd"))
    learner = pm.SMO(C=10).fit([[0.0], [0.1], [0.9], [1.0]], y)
    np.testing.assert_array_equal(learner.predict_proba([[0.0]]), [[0, 3 / 5, 0, 2 / 5]])


def test_a_column_that_is_constant_in_training_is_ignored():
    learner = pm.SMO(kernel="rbf", gamma=2, calibrate=True).fit([[0, 7], [1, 7]], [0, 1])
    np.testing.assert_array_equal(*learner.predict_proba([[0.4, 7], [0.4, 1e6]]))


def test_calibrated_probabilities_follow_the_noise():
    random = np.random.default_rng(0)
    x = random.uniform(-3, 3, 1500)
    y = random.random(1500) < 1 / (1 + np.exp(-2 * x))
    found = pm.SMO(calibrate=True).fit(x[:, None], y).predict_proba([[-1], [0], [0.5]])[:, 1]
    np.testing.assert_allclose(found, [0.12, 0.5, 0.73], atol=0.05)


WEKA_DEFAULTS = (
    "-C 1.0 -L 0.001 -P 1.0E-12 -N 0 -V -1 -W 1 "
    '-K "weka.classifiers.functions.supportVector.PolyKernel -E 1.0 -C 250007" '
    '-calibrator "weka.classifiers.functions.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4"'
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (WEKA_DEFAULTS, pm.SMO()),
        ("-C 2 -L 0.01 -P 1e-9 -W 3", pm.SMO(2.0, tol=0.01, epsilon=1e-9, random_state=3)),
        ("-N 2 -M", pm.SMO(scaling="none", calibrate=True)),
        ('-K "PolyKernel -E 2 -L -C 0"', pm.SMO(exponent=2.0, lower_order=True)),
        ('-N 1 -K "RBFKernel -G 0.2"', pm.SMO(scaling="standardize", kernel="rbf", gamma=0.2)),
    ],
)
def test_options_both_ways(options, expected):
    assert pm.SMO.from_options(options).get_params() == expected.get_params()
    assert pm.SMO.from_options(expected.to_options()).get_params() == expected.get_params()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-no-checks", "-no-checks"),
        ("-M -V 5", "-V 5"),
        ("-N 3", "0, 1 or 2"),
        ("-K Puk", "Puk.*PolyKernel and RBFKernel"),
        ('-K ""', "PolyKernel and RBFKernel"),
        ('-K "RBFKernel -E 2"', "-E"),
        ('-calibrator "Logistic -R 1"', "-R 1: only 1e-08"),
        ("-calibrator weka.classifiers.trees.J48", "only Logistic"),
        ("-C 0", "C must be"),
    ],
)
def test_options_we_lack_are_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        pm.SMO.from_options(options)


def test_a_target_without_rows_is_an_error():
    problem = generated("plain")
    with pytest.raises(pm.DataError, match="known class"):
        fitted(pm.SMO(), replace(problem, targets=np.full_like(problem.targets, -1)))


@pytest.mark.parametrize(
    ("learner", "X"),
    [
        (pm.SMO(scaling="none"), [[1e200], [-1e200]]),
        (pm.SMO(scaling="none", exponent=400), [[10.0], [20.0]]),
        (pm.SMO(scaling="none", exponent=1.5), [[1.0], [-1.0]]),
    ],
)
def test_a_kernel_without_finite_values_is_an_error(learner, X):
    with pytest.raises(pm.DataError, match="scal"):
        learner.fit(X, [0, 1])
