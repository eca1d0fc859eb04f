import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor

import pymulan as pm
from pymulan.classifier import ForestArrays


def test_a_leaf_gives_its_rows_weighted_label_frequencies():
    X, Y = np.zeros((400, 1)), np.tile([[1, 0], [0, 1]], (200, 1))
    forest = pm.MultiLabelRandomForest(30).fit(X, Y, sample_weight=np.tile([3, 1], 200))
    np.testing.assert_allclose(forest.predict_proba([[0]]), [[0.75, 0.25]], atol=0.02)
    assert forest.predict([[0]]).tolist() == [[1, 0]]
    assert forest.set_params(threshold=0.2).fit(X, Y).predict([[0]]).tolist() == [[1, 1]]


@pytest.mark.parametrize("density", [0.05, 0.5])
def test_storage_changes_no_tree(density):
    random = np.random.default_rng(0)
    X, Y = 1.0 * (random.random((80, 30)) < density), random.integers(0, 2, (80, 3))
    dense, stored = (
        pm.MultiLabelRandomForest(5).fit(store(X), Y) for store in (np.array, sparse.csr_array)
    )
    np.testing.assert_array_equal(dense.predict_proba(X), stored.predict_proba(X))


def test_the_arrays_predict_as_scikit_learns_forest_does():
    random = np.random.default_rng(0)
    X, queries = random.normal(size=(2, 150, 6)).round(1)
    Y = X[:, :3] + random.normal(size=(150, 3)) > 0
    forest = RandomForestRegressor(7, min_samples_leaf=3, random_state=0).fit(X, Y)
    frequencies = ForestArrays.of(forest).mean_frequencies(sparse.csr_array(queries))
    np.testing.assert_allclose(frequencies, forest.predict(queries), rtol=0, atol=1e-14)
