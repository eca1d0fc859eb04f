"""A change to what scikit-learn's estimators are given revises only the fits that it can touch."""

import numpy as np
import pytest

import pymulan as pm
from pymulan.catalogue import Situation, as_released, mends
from pymulan.classifier import as_learner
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
