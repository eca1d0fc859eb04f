"""A row's decision depends on the model and that row alone, and on its base learner's own rule."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pymulan as pm
from tests.reference import load

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(300, 2))
Y = (X + RANDOM.normal(size=X.shape) > 1.6).astype(int)
FIXED = FixedThresholdClassifier(LogisticRegression(), threshold=0.1)


class Wary(LogisticRegression):
    def predict(self, X):
        return 1 * (self.predict_proba(X)[:, 1] > 0.1)


@pytest.mark.parametrize(
    "text",
    [
        *("LabelPowerset()", "PrunedSets()", "EnsembleOfPrunedSets()", "RAkEL(LabelPowerset())"),
        *("BRkNN(k=2, extension='a')", "BRkNN(extension='b')", "ClusteringBased()"),
    ],
)
def test_rows_in_reverse(text):
    test, model = load("outings", "test"), pm.make_learner(text).build(load("outings", "train"))
    backwards = model.predict(test.take(np.arange(len(test))[::-1]))
    np.testing.assert_array_equal(backwards[::-1], model.predict(test))


def test_the_commoner_labelset_wins_a_tie_where_mulan_draws():
    learner = pm.LabelPowerset(DummyClassifier(strategy="uniform"))
    for labels in ([[1, 0], [0, 1], [0, 1]], [[0, 1], [1, 0], [1, 0]]):
        assert learner.fit(X[:3], labels).predict(X).tolist() == [labels[1]] * 300
        assert len(np.unique(pm.as_mulan(learner).fit(X[:3], labels).predict(X), axis=0)) == 2


@pytest.mark.parametrize("extension", ["a", "b"])
def test_the_commoner_label_wins_a_tie_among_neighbours(extension):
    for common in range(3):
        labels = np.eye(3)[[0, 1, 2, common]]
        learner = pm.BRkNN(3, extension).fit([[0], [0], [0], [9]], labels)
        assert learner.predict([[0]]).tolist() == labels[3:].tolist()


def test_a_powersets_confidences_are_sums_unless_it_is_told_otherwise():
    labels = np.tile([[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)], (10, 1))
    features = labels + RANDOM.normal(scale=0.05, size=labels.shape)

    def auc(learner):
        return pm.auc(labels, learner.fit(features, labels).predict_proba(features), "micro")

    for confidence, own, mulans in ((None, 1, 0), ("sum", 1, 1), ("winner", 0, 0)):
        learner = pm.LabelPowerset(pm.SMO(), confidence)
        assert (auc(learner), auc(pm.as_mulan(learner))) == (own, mulans)


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    "base",
    [
        FIXED,
        TunedThresholdClassifierCV(LogisticRegression(), cv=3, thresholds=10),
        make_pipeline(StandardScaler(), FIXED),
        Wary(),
    ],
    ids=["fixed", "tuned", "pipeline", "own"],
)
def test_a_base_learners_own_threshold_decides(base, n_jobs):
    fitted = [clone(base).fit(X, y) for y in Y.T]
    output = pm.BinaryRelevance(base, n_jobs).fit(X, Y).make_prediction(X)
    np.testing.assert_array_equal(output.bipartition.T, [each.predict(X) for each in fitted])
    np.testing.assert_allclose(
        output.confidences.T, [each.predict_proba(X)[:, 1] for each in fitted]
    )


@pytest.mark.parametrize("values", [("0", "1"), ("1", "0")])
@pytest.mark.parametrize(
    "learner",
    [
        pm.ClassifierChain(FIXED),
        pm.IncludeLabelsClassifier(FIXED),
        pm.MultiLabelStacking(LogisticRegression(), FIXED, folds=2),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_it_decides_in_other_learners_too_however_the_labels_are_declared(learner, values):
    data = pm.MultiLabelInstances.from_arrays(X, Y)
    labels = tuple(replace(label, values=values) for label in data.labels)
    data = replace(data, targets=replace(data.targets, labels=labels))
    output = learner.build(data).make_prediction(data)
    np.testing.assert_array_equal(output.bipartition, output.confidences >= 0.1)
