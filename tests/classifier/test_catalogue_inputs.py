"""Every transformation and meta learner on the inputs that the contract's defaults leave out."""

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier

import pymulan as pm
from tests.learners import arrays, parts

ON_A_BASE_LEARNER = [
    "ClassifierChain",
    "EnsembleOfClassifierChains",
    "PrunedSets",
    "PPT",
    "EnsembleOfPrunedSets",
    "Pairwise",
    "CalibratedLabelRanking",
    "TwoStageVotingArchitecture",
    "TwoStageClassifierChainArchitecture",
    "TwoStagePrunedClassifierChainArchitecture",
    "MultiLabelStacking",
    "IncludeLabelsClassifier",
]
ON_A_MEMBER = [
    "RAkEL",
    "RAkELd",
    "HMC",
    "HOMER",
    "SubsetLearner",
    "EnsembleOfSubsetLearners",
    "ClusteringBased",
    "MLCSSP",
]


@pytest.mark.parametrize("name", [*ON_A_BASE_LEARNER, *ON_A_MEMBER, "AdaBoostMH"])
def test_a_scikit_learn_base_with_weights_and_constant_labels(name):
    X, Y = arrays("rows", n_labels=2)
    Y = np.column_stack([Y, np.zeros(len(Y)), np.ones(len(Y))])
    inner = [RidgeClassifier()] if name in ON_A_BASE_LEARNER else []
    inner += [pm.LabelPowerset(RidgeClassifier(), "sum")] if name in ON_A_MEMBER else []
    learner = getattr(pm, name)(*inner).fit(X, Y, np.arange(len(Y)) % 3, hierarchy={2: 0})
    confidences = learner.predict_proba(X)
    assert (confidences[:, 3] > confidences[:, 2]).all()
    no_rows = pm.MultiLabelInstances.from_arrays(X, Y).take(slice(0))
    assert {part.shape for part in parts(learner.make_prediction(no_rows)).values()} == {(0, 4)}
