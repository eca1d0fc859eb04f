"""A change to what scikit-learn's estimators are given revises only the fits that it can touch."""

import numpy as np
import pytest
from sklearn.base import clone

import pymulan as pm
from pymulan.catalogue import Situation, as_released, mends
from pymulan.classifier import as_learner
from pymulan.experiment._fingerprints import digest
from tests.learners import arrays

X, Y = arrays("rows")
DATA = {
    "plain": pm.MultiLabelInstances.from_arrays(X, Y),
    "missing": pm.MultiLabelInstances.from_arrays(np.where(X == 0, np.nan, X), Y),
    "weighted": pm.MultiLabelInstances.from_arrays(X, Y, weights=1 + np.arange(len(X)) % 2),
}
IMPUTING = "make_pipeline(SimpleImputer(), GaussianNB())"
SCALING = "make_pipeline(StandardScaler(), GaussianNB())"


def is_revised(learner, data):
    parts = [learner, *(part for part in learner.get_params().values() if hasattr(part, "fit"))]
    return any(as_released(part, part.get_params(False), Situation.of(data))[1] for part in parts)


@pytest.mark.parametrize(
    ("expression", "touched"),
    [
        (f"BinaryRelevance({IMPUTING})", {"missing"}),
        (f"RAkEL(LabelPowerset({IMPUTING}))", {"missing"}),
        (f"MultiLabelStacking(final_estimator={IMPUTING})", {"missing"}),
        (f"MultiOutputClassifier({IMPUTING})", {"missing"}),
        ("BinaryRelevance(GridSearchCV(DecisionTreeClassifier(), {}))", {"missing"}),
        (f"BinaryRelevance({SCALING})", {"weighted"}),
        ("make_pipeline(BinaryRelevanceSelector(), BinaryRelevance(SMO()))", {"weighted"}),
        (f"BinaryRelevance(CalibratedClassifierCV({IMPUTING}))", {"missing", "weighted"}),
        (f"MultiClassLearner({SCALING}, 'copy-weight')", set(DATA)),
        ("LabelPowerset(SVC(decision_function_shape='ovo'))", set(DATA)),
        ("LabelPowerset(SVC())", set()),
        ("BinaryRelevance(DecisionTreeClassifier())", set()),
        ("BinaryRelevance(CalibratedClassifierCV(GaussianNB()))", set()),
        ("BinaryRelevance(make_pipeline(MaxAbsScaler(), GaussianNB()))", set()),
        ("make_pipeline(MaxAbsScaler(), BinaryRelevance(SMO()))", set()),
        ("BinaryRelevance()", {"missing"}),
        ("RAkEL(LabelPowerset(J48()))", {"missing"}),
    ],
)
def test_the_data_on_which_a_learner_is_revised(expression, touched):
    learner = as_learner(pm.make_learner(expression))
    assert {name for name, data in DATA.items() if is_revised(learner, data)} == touched


def test_geometric_means_are_named_only_where_they_are_measured():
    situation = Situation.of(pm.MultiLabelInstances.from_arrays(np.eye(9), np.eye(9, 400)))
    choices = (None, "Geometric Mean Average Precision", "Precision@5")
    named = [any(mends(pm.Evaluator(measures=choice), situation)) for choice in choices]
    assert named == [True, True, False]


@pytest.mark.parametrize(
    ("expression", "n_labels", "is_kept"),
    [
        ("BinaryRelevance(NaiveBayes())", 20, True),
        ("ClassifierChain(Bagging(NaiveBayes()))", 20, True),
        ("RandomLabel(NaiveBayes())", 15, True),
        ("RandomLabel(NaiveBayes())", 16, False),
        ("LabelPowerset(NaiveBayes())", 15, False),
    ],
)
def test_only_many_classes_give_naive_bayes_another_key(expression, n_labels, is_kept):
    words = np.eye(64)
    data = pm.MultiLabelInstances.from_arrays(
        words, words[:, :n_labels], categorical_features=range(64)
    )
    learner = pm.make_learner(expression)
    switches = [name for name in learner.get_params() if name.endswith("estimator__corrected")]
    multiplying = clone(learner).set_params(**{switches[-1]: False})
    keys = {digest(each, situation=Situation.of(data)) for each in (learner, multiplying)}
    assert (len(keys) == 1) == is_kept
