"""`predict_top` and `predict_sparse` give parts of the whole table, without holding it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import NotFittedError

import pymulan as pm
from tests.classifier.test_blocks import peak_megabytes
from tests.learners import arrays


class Echo(pm.MultiLabelLearner):
    """Its features are its confidences."""

    def _fit(self, data):
        self.has_sparse_labels_ = sparse.issparse(data.targets.cells)

    def _predict(self, features):
        return pm.MultiLabelOutput(features.dense() > 0.5, features.dense())


def echo(n_labels):
    return Echo().fit(np.zeros((1, n_labels)), np.zeros((1, n_labels)))


@given(st.integers(1, 80), st.integers(1, 90), st.sampled_from([1, 3, 1000]), st.integers(0, 99))
def test_the_top_follows_the_ranking_through_ties(n_labels, k, n_levels, seed):
    X = np.random.default_rng(seed).integers(n_levels, size=(6, n_labels)) / n_levels
    model = echo(n_labels)
    labels, confidences = model.predict_top(X, k)
    np.testing.assert_array_equal(labels, np.argsort(model.make_prediction(X).ranking)[:, :k])
    np.testing.assert_array_equal(confidences, np.sort(X)[:, ::-1][:, :k])


def test_a_bare_ranker_gives_negated_ranks():
    class Ranker(Echo):
        def _predict(self, features):
            return pm.MultiLabelOutput(explicit_ranking=features.dense().astype(int))

    model = Ranker().fit([[1, 2, 3]], [[0, 1, 0]])
    labels, confidences = model.predict_top([[2, 3, 1]], 2)
    assert (labels.tolist(), confidences.tolist()) == ([[2, 0]], [[-1, -2]])
    with pytest.raises(AttributeError, match="makes no decisions"):
        model.predict_sparse([[2, 3, 1]])


@pytest.mark.parametrize("k", [0, -1, 2.0, "3", None, True])
def test_a_bad_k_is_refused(k):
    with pytest.raises(ValueError, match="predict_top: k must be"):
        echo(2).predict_top([[0, 1]], k)


def test_it_needs_a_fit():
    with pytest.raises(NotFittedError):
        Echo().predict_top(arrays("rows")[0])


def test_rows_by_labels_is_never_held():
    """The confidences would take 320 MB."""
    rows = np.arange(10_000)
    X = sparse.csr_array((np.ones(len(rows)), (rows, rows % 4000)))
    model = Echo().fit(X, X)
    assert model.has_sparse_labels_
    assert peak_megabytes(model.predict_top, X, 1) < 160
    assert peak_megabytes(model.predict_sparse, X) < 160
    assert (model.predict_top(X, 1)[0][:, 0] == rows % 4000).all()
    assert model.score(X, X) == 1
