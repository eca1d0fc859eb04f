"""Many targets to a fit, dense or sparse."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

import pymulan as pm
from pymulan.singlelabel import _adapter
from tests.learners import arrays, assert_same_outputs

X, Y = arrays("rows")
WITH_GAPS = np.where(np.arange(Y.size).reshape(Y.shape) % 7 == 0, -1, Y)
FEATURES = pm.MultiLabelInstances.from_arrays(X, Y).features

BASES = [
    *(pm.J48(), pm.NaiveBayes(), pm.SMO(), LogisticRegression()),
    *(pm.RandomForest(n_estimators=3), pm.REPTree(), pm.IBk(3), pm.Logistic(1.0), pm.ZeroR()),
    *(pm.Bagging(n_estimators=2), pm.AdaBoostM1(n_estimators=3)),
]
each_base = pytest.mark.parametrize("base", BASES, ids=repr)


@each_base
@pytest.mark.parametrize("n_jobs", [None, 2])
def test_each_target_gets_the_model_that_it_would_get_alone(base, n_jobs):
    classes, weights = Y[:, :3] + Y[:, 1:], 1 + np.arange(len(X)) % 3
    together = pm.fit_targets(base, FEATURES, classes, 3, weights, n_jobs).distributions(FEATURES)
    assert together.shape == (len(X), 3, 3)
    for target, column in enumerate(classes.T):
        alone = clone(base).fit(X, column, sample_weight=weights).predict_proba(X)
        np.testing.assert_allclose(together[:, target], alone, atol=1e-12)
    assert not hasattr(base, "classes_")


def test_a_missing_class_is_neither_class():
    models = pm.fit_targets(DummyClassifier(), FEATURES, WITH_GAPS)
    shares = (WITH_GAPS == 1).sum(axis=0) / (WITH_GAPS != -1).sum(axis=0)
    np.testing.assert_allclose(models.distributions(FEATURES)[0, :, 1], shares)


def test_none_means_j48():
    default, tree = (pm.fit_targets(base, FEATURES, Y) for base in (None, pm.J48()))
    np.testing.assert_array_equal(default.distributions(FEATURES), tree.distributions(FEATURES))


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("targets", "weights", "message"),
    [
        (Y[:-1], None, "48 rows need a weight and a row of targets each"),
        (Y[:, 0], None, "48 rows need a weight and a row of targets each"),
        (Y, np.ones(47), "48 rows need a weight and a row of targets each"),
        (2 * Y, None, "a class must be 0 to 1"),
        (-2 * Y, None, "a class must be 0 to 1"),
        (np.where(Y, np.nan, 0), None, "-1 if it is missing"),
        (Y / 2, None, "a class must be 0 to 1"),
    ],
    ids=["few rows", "a vector", "few weights", "too high", "too low", "NaN", "fractions"],
)
def test_what_is_no_table_of_classes_is_refused(store, targets, weights, message):
    with pytest.raises(ValueError, match=message):
        pm.fit_targets(pm.NaiveBayes(), FEATURES, store(targets), weights=weights)


def test_free_text_is_refused():
    notes = pd.DataFrame({"note": [f"this is the remark on visit number {n}" for n in range(48)]})
    features = pm.MultiLabelInstances.from_arrays(notes, Y).features
    with pytest.raises(pm.DataError, match="'note'"):
        pm.fit_targets(pm.NaiveBayes(), features, Y)


@each_base
@pytest.mark.parametrize(("cells_at_once", "widest"), [(10**6, 4), (100, 2), (1, 1)])
def test_sparse_labels_are_made_dense_by_blocks_and_change_no_prediction(
    monkeypatch, base, cells_at_once, widest
):
    expected = pm.BinaryRelevance(base).fit(X, WITH_GAPS).make_prediction(X)
    widths, toarray = [], sparse.csc_array.toarray

    def noting_widths(block, *arguments, **options):
        widths.append(block.shape[1])
        return toarray(block, *arguments, **options)

    data = pm.MultiLabelInstances.from_arrays(X, sparse.csr_array(WITH_GAPS))
    with monkeypatch.context() as patch:
        patch.setattr(_adapter, "_SPARSE_CELLS_AT_ONCE", cells_at_once)
        patch.setattr(sparse.csc_array, "toarray", noting_widths)
        patch.setattr(pm.MultiLabelInstances, "Y", property(lambda _: pytest.fail("Y was made")))
        learner = pm.BinaryRelevance(base).build(data)
    assert widths == [widest] * (4 // widest)
    assert_same_outputs(learner.make_prediction(X), expected, tolerance=1e-12)
