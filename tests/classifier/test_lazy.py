import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import pymulan as pm
from pymulan import Features
from pymulan.singlelabel import NeighbourSearch
from pymulan.singlelabel._neighbours import _search
from tests.parity.live import KINDS, generated
from tests.reference import load

problems = st.builds(generated, st.sampled_from(KINDS), st.integers(0, 999))


def defined_distances(training, queries):
    """Queries x training rows, straight from the definition."""
    total = 0
    for column, n_values in enumerate(training.n_values):
        b, a = training.column(column), queries.column(column)[:, None]
        if n_values:
            total = total + (a != b)
            continue
        low, width = np.fmin.reduce(b), np.fmax.reduce(b) - np.fmin.reduce(b)
        a, b = ((x - low) / width if width > 0 else x * 0 for x in (a, b))
        known = np.fmax(a, b)
        if_missing = np.nan_to_num(np.maximum(known, 1 - known), nan=1)
        total = total + np.where(np.isnan(a - b), if_missing, a - b) ** 2
    return total


@given(problems, st.integers(1, 12))
def test_the_search_finds_the_smallest_distances(problem, k):
    rows, distances = NeighbourSearch.over(problem.features).nearest(problem.test, k)
    expected = defined_distances(problem.features, problem.test)
    np.testing.assert_array_equal(distances, np.sort(expected, axis=1)[:, :k])
    np.testing.assert_array_equal(distances, np.take_along_axis(expected, rows, axis=1))


@given(problems)
def test_neither_storage_nor_blocks_change_the_neighbours(problem):
    dense, stored = (
        Features(store(problem.features.dense()), problem.features.attributes)
        for store in (np.array, sparse.csr_array)
    )
    expected = NeighbourSearch.over(dense).nearest(None, 5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_search, "_PAIRS_IN_BLOCK", 1)
        np.testing.assert_array_equal(NeighbourSearch.over(stored).nearest(None, 5), expected)


def test_a_large_offset_does_not_hide_neighbours():
    x = np.random.default_rng(0).permutation(200)[:, None] + 1e12
    features = pm.MultiLabelInstances.from_arrays(x, np.ones((200, 2))).features
    rows, _ = NeighbourSearch.over(features).nearest(None, 1)
    assert (np.abs(x[rows[:, 0]] - x) == 1).all()


def test_a_row_is_not_its_own_neighbour_but_its_duplicate_is():
    features = pm.MultiLabelInstances.from_arrays([[0], [0], [5]], np.ones((3, 2))).features
    assert NeighbourSearch.over(features).nearest(None, 1)[0].ravel().tolist() == [1, 0, 0]


def test_mlknn_by_hand():
    X, Y = [[0], [1], [10], [11], [13]], [[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]]
    # The nearest row has label 0 for two of its three holders and for neither other row.
    present, absent = 4 / 7 * 3 / 5, 3 / 7 * 1 / 4
    confidence = pm.MLkNN(k=1).fit(X, Y).predict_proba([[0.2]])[0, 0]
    assert confidence == pytest.approx(present / (present + absent))


def test_mlknn_is_blind_to_units_and_to_the_order_of_nominal_codes():
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(60, 2)), random.integers(0, 4, 60)])
    Y = random.integers(0, 2, (60, 3))
    other = np.column_stack([X[:, 0] * 1024, X[:, 1], np.array([2, 0, 3, 1])[X[:, 2].astype(int)]])
    first, second = (pm.MLkNN().fit(x, Y, categorical_features=[2]) for x in (X, other))
    np.testing.assert_array_equal(first.predict_proba(X), second.predict_proba(other))


def test_mlknn_ties_follow_the_seed():
    X, Y = np.arange(4.0)[:, None], np.tile([[1], [1], [0], [0]], 8)
    first, again, other = (pm.MLkNN(k=2, random_state=s).fit(X, Y) for s in (1, 1, 2))
    assert (first.posteriors_ == 0.5).any()
    np.testing.assert_array_equal(first.decisions_, again.decisions_)
    assert (first.decisions_ != other.decisions_).any()


@pytest.mark.parametrize("learner", [pm.MLkNN(smoothing=0), pm.DMLkNN(smoothing=0, delta=0)])
def test_no_smoothing_gives_no_nan(learner):
    confidences = learner.build(load("topics", "train")).predict_proba(load("topics", "test"))
    assert np.isfinite(confidences).all()


@pytest.mark.parametrize("learner", [pm.MLkNN(3), pm.DMLkNN(3), pm.IBLR_ML(3), pm.BRkNN(4)])
def test_too_few_rows_is_a_clear_error(learner):
    with pytest.raises(pm.DataError, match="at least 4 training rows, but there are 3"):
        learner.fit(np.eye(3), np.eye(3))


def test_dmlknn_honours_delta():
    train, test = load("outings", "train"), load("outings", "test")
    near, far = (pm.DMLkNN(delta=d).build(train).predict_proba(test) for d in (1, 6))
    assert np.abs(near - far).max() > 0.1


def test_brknn_weighs_every_row_as_near_as_the_kth():
    X, Y = [[0], [2], [2], [9]], [[1, 0], [0, 1], [0, 1], [1, 1]]
    learner = pm.BRkNN(k=1).fit(X, Y, sample_weight=[5, 1, 2, 1])
    expected = np.array([[1 / 4 + 5, 1 / 4 + 3]]) / (2 / 4 + 8)
    np.testing.assert_allclose(learner.predict_proba([[1]]), expected)


def test_brknn_b_can_predict_no_label_and_every_label():
    X, Y = np.repeat([[0], [1]], 20, axis=0), np.repeat([[0, 0, 0], [1, 1, 1]], 20, axis=0)
    np.testing.assert_array_equal(pm.BRkNN(extension="b").fit(X, Y).predict(X), Y)


def test_brknn_selects_the_k_with_the_fewest_leave_one_out_errors():
    data = load("instruments", "train")
    distances = defined_distances(data.features, data.features)
    np.fill_diagonal(distances, np.inf)
    votes = data.Y[distances.argsort(axis=1)[:, :15]].cumsum(axis=1)
    errors = ((2 * votes > np.arange(1, 16)[:, None]) != data.Y[:, None]).sum(axis=(0, 2))
    assert 1 < pm.BRkNN(k=15, select_k=True).build(data).k_ == errors.argmin() + 1


@pytest.mark.parametrize("add_features", [False, True])
def test_iblr_is_logistic_regression_on_the_neighbours_shares(add_features):
    random = np.random.default_rng(0)
    X = random.normal(size=(150, 3))
    data = pm.MultiLabelInstances.from_arrays(X, X + 2 * random.normal(size=X.shape) > 0)
    train, test = data.take(slice(100)), data.take(slice(100, None))

    def inputs(part):
        distances = defined_distances(train.features, part.features)
        shares = train.Y[np.where(distances, distances, np.inf).argsort()[:, :10]].mean(axis=1)
        return np.hstack([part.X, shares]) if add_features else shares

    # scikit-learn 1.10 replaces C by its inverse.
    penalty = {"alpha": 1e-12} if "alpha" in LogisticRegression().get_params() else {"C": 1e12}
    logistic = LogisticRegression(**penalty, tol=1e-12, solver="newton-cholesky")
    expected = [logistic.fit(inputs(train), y).predict_proba(inputs(test))[:, 1] for y in train.Y.T]
    ours = pm.IBLR_ML(add_features=add_features).build(train).predict_proba(test)
    np.testing.assert_allclose(ours, np.transpose(expected), atol=1e-7)


def test_iblr_copes_with_separable_and_constant_labels():
    X = np.arange(40.0)[:, None] + 100 * (np.arange(40)[:, None] >= 20)
    Y = np.column_stack([X[:, 0] > 50, X[:, 0] < 50, np.zeros(40), np.ones(40)])
    np.testing.assert_allclose(pm.IBLR_ML().fit(X, Y).predict_proba(X), Y, atol=1e-6)


def test_identical_rows_can_be_skipped():
    features = pm.MultiLabelInstances.from_arrays([[0], [0], [5], [7]], np.ones((4, 2))).features
    search = NeighbourSearch.over(features)
    assert search.nearest(features, 1, skips_identical=True)[0].ravel().tolist() == [2, 2, 3, 2]
    with pytest.raises(pm.DataError, match="3 training rows that differ"):
        search.nearest(None, 3, skips_identical=True)


def test_rounding_settles_a_tie_between_numbers_of_neighbours_only_as_in_mulan():
    train = load("outings").take(np.arange(100))
    learner = pm.BRkNN(k=15, select_k=True)
    assert pm.as_mulan(learner).build(train).k_ == 5
    assert learner.build(train).k_ == 2
