"""scikit-learn's classifiers as base learners."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, NuSVC

import pymulan as pm
from pymulan.singlelabel import PlainEncoding

BASES = [
    "LogisticRegression(solver='newton-cg')",
    "GaussianNB()",
    "make_pipeline(StandardScaler(), LinearSVC())",
    "RandomForestClassifier(5)",
    "HistGradientBoostingClassifier(max_iter=10)",
]


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("name", ["outings", "topics"])
def test_nominal_missing_and_sparse_data_with_constant_labels(base, name):
    data = pm.load(name).select_labels([0, 1, 2])
    data = data.with_labels(np.column_stack([data.Y[:, 0], [[0, 1]] * len(data)]).astype(np.int8))
    confidences = pm.make_learner(f"BinaryRelevance({base})").build(data).predict_proba(data)
    assert pm.auc(data.Y, confidences, None)[0] > 0.65
    assert (confidences[:, 1:] == [0, 1]).all()


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_one_hot_encoding_and_imputation(store):
    X = store([[5, 1, 0], [6, np.nan, 1], [7, 3, 0], [np.nan, 2, 1]])
    data = pm.MultiLabelInstances.from_arrays(X, np.eye(4), categorical_features=[0, 2])
    encoded = sparse.csr_array(PlainEncoding.imputing(data.features).transform(data.features))
    expected = [[1, 0, 0, 1, 0], [0, 1, 0, 2, 1], [0, 0, 1, 3, 0], [1 / 3, 1 / 3, 1 / 3, 2, 1]]
    np.testing.assert_allclose(encoded.toarray(), expected)


def test_weights_are_used_or_refused():
    X, Y, weights = np.zeros((6, 1)), [[1, 0], [0, 1]] * 3, [3, 1] * 3
    learner = pm.BinaryRelevance(LogisticRegression()).fit(X, Y, weights)
    assert learner.predict_proba(X)[0] == pytest.approx([0.75, 0.25], abs=1e-3)
    with pytest.raises(pm.DataError, match="KNeighborsClassifier cannot use"):
        pm.BinaryRelevance(KNeighborsClassifier()).fit(X, Y, weights)


class AlwaysTheLastClass(BaseEstimator, ClassifierMixin):
    """Mixins in the order that many users write, and no confidences."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.full(len(X), self.classes_[-1])


def test_a_users_own_classifier():
    learner = pm.BinaryRelevance(AlwaysTheLastClass()).fit(np.eye(2), [[1, 0], [0, 0]])
    assert learner.predict_proba([[0, 0]]).tolist() == [[1, 0]]


PAIRWISE = SVC(kernel="linear", decision_function_shape="ovo")


@pytest.mark.parametrize("n_classes", [3, 4])
@pytest.mark.parametrize(
    "base",
    [
        PAIRWISE,
        make_pipeline(StandardScaler(), NuSVC(decision_function_shape="ovo")),
        GridSearchCV(SVC(), {"decision_function_shape": ["ovo"]}, cv=2),
        RFE(PAIRWISE, n_features_to_select=3),
    ],
    ids=lambda base: type(base).__name__,
)
def test_scores_of_pairs_are_not_taken_for_those_of_classes(base, n_classes):
    Y = np.eye(n_classes, dtype=int)[np.arange(60) % n_classes]
    X = 5 * Y + np.random.default_rng(0).normal(scale=0.3, size=Y.shape)
    np.testing.assert_array_equal(pm.LabelPowerset(base).fit(X, Y).predict(X), Y)
    assert PAIRWISE.decision_function_shape == "ovo"


class ScoresPairs(AlwaysTheLastClass):
    def decision_function(self, X):
        return np.zeros((len(X), 6))


def test_scores_of_another_width_are_refused():
    with pytest.raises(ValueError, match="ScoresPairs gives 6 columns for 4 classes"):
        pm.LabelPowerset(ScoresPairs()).fit(np.eye(4), np.eye(4)).predict(np.eye(4))


def test_one_against_one_decides_by_its_votes():
    X, Y = np.arange(12)[:, None] // 4, [[0]] * 7 + [[1]] * 5
    base = pm.make_learner("OneVsOneClassifier(DecisionTreeClassifier())")
    assert pm.BinaryRelevance(base).fit(X, Y).predict([[0], [1], [2]]).tolist() == [[0], [0], [1]]
