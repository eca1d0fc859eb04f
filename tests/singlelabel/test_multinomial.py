import numpy as np
import pytest
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

import pymulan as pm
from pymulan.singlelabel import _multinomial


def test_it_is_scikit_learns_with_smoothed_priors(monkeypatch):
    monkeypatch.setattr(_multinomial, "_CELLS_AT_ONCE", 20)
    random = np.random.default_rng(0)
    X, y, weights = random.poisson(0.5, (30, 8)), np.arange(30) % 3, random.random(30) + 1
    priors = (np.bincount(y, weights) + 1) / (weights.sum() + 3)
    expected = MultinomialNB(class_prior=priors).fit(X, y, weights).predict_proba(X)
    model = pm.NaiveBayesMultinomial().fit(sparse.csr_array(X), y, weights)
    np.testing.assert_allclose(model.predict_proba(X), expected)


def test_words_that_are_declared_nominal_are_counted():
    data = pm.load("topics")
    learner = pm.BinaryRelevance(pm.NaiveBayesMultinomial())
    declared = learner.build(data).predict_proba(data)
    cells = data.features.matrix
    np.testing.assert_array_equal(declared, learner.fit(cells, data.Y).predict_proba(cells))


def test_a_negative_count_is_refused_by_column():
    with pytest.raises(pm.DataError, match="holds -2"):
        pm.NaiveBayesMultinomial().fit([[1, 0], [0, -2]], [0, 1])
