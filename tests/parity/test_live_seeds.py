"""Seeded base learners get Mulan's table and seed, wherever the labels stand."""

import os
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm
from pymulan.classifier import reseeded_on
from pymulan.data import Targets
from tests.parity.live import generated, java_class

pytestmark = pytest.mark.java


def scattered(kind, seed, task="classification"):
    """Four targets among the features. Some labels are declared {1,0}."""
    problem = generated(kind, seed, n_classes=2, n_rows=80, n_targets=4)
    random = np.random.default_rng(seed)
    if task == "classification":
        cells = problem.targets
        labels = [
            pm.Attribute(f"y{j}", "nominal", tuple("10" if j % 2 else "01")) for j in range(4)
        ]
    else:
        cells = np.where(problem.targets < 0, np.nan, problem.targets + random.random((80, 4)))
        labels = [pm.Attribute(f"y{j}") for j in range(4)]
    order = list(problem.features.names)
    for count, place in enumerate(np.sort(random.integers(0, len(order) + 1, 4))):
        order.insert(place + count, f"y{count}")
    targets = Targets(cells, tuple(labels))
    return pm.MultiLabelInstances(problem.features, targets, problem.weights, tuple(order))


@given(
    st.sampled_from([("missing_values", "missing_classes"), ("sparse", "missing_classes")]),
    st.sampled_from(["classification", "regression"]),
    st.integers(0, 999),
)
def test_the_new_seed_is_that_of_wekas_wrapper(kind, task, seed):
    data = scattered(kind, seed, task)
    table = pm.to_weka(data).jobject
    table.setClass(table.attribute("y1"))
    wrapper = java_class("weka.classifiers.meta.FilteredClassifier")()
    wrapper.setFilter(java_class("weka.filters.AllFilter")())
    wrapper.setClassifier(java_class("weka.classifiers.trees.RandomTree")())
    wrapper.setSeed(seed)
    wrapper.buildClassifier(table)
    ours = reseeded_on(pm.RandomTree(random_state=seed), data, corrected=True)
    assert ours.random_state == wrapper.getClassifier().getSeed()


@cache
def parts(kind, task, is_scattered):
    data = scattered(kind, 0, task)
    if not is_scattered:
        data = replace(data, column_order=())
    assert sparse.issparse(data.X) == ("sparse" in kind)
    return data.take(slice(60)), data.take(slice(60, None))


def assert_as_in_mulan(expression, train, test):
    report = pm.parity(pm.make_learner(expression), train, test, mulan=os.environ["MULAN_JAR"])
    assert report.differing_predictions == 0
    assert (report.largest_confidence_gap or 0) < 1e-12


KINDS = [("missing_values",), ("sparse", "missing_values")]


@pytest.mark.mulan
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind[0])
@pytest.mark.parametrize("base", ["RandomTree()", "WekaClassifier('RandomTree')"])
@pytest.mark.parametrize(
    "learner",
    [
        "BinaryRelevance({0})",
        "LabelPowerset({0})",
        "ClassifierChain({0}, order=[2, 1, 3, 0])",
        "EnsembleOfClassifierChains({0}, n_estimators=2)",
        "CalibratedLabelRanking({0}, soft=True)",
        "IncludeLabelsClassifier({0})",
        "MultiClassLearner({0})",
        "MultiLabelStacking({0}, {0})",
        "MultiLabelStacking(IBk(k=3), {0}, include_features=False)",
        "PrunedSets({0})",
        "TwoStageClassifierChainArchitecture({0})",
        "TwoStagePrunedClassifierChainArchitecture({0})",
        "RAkEL(ClassifierChain({0}), n_estimators=3)",
        "SubsetLearner(estimator={0}, subsets=[[0, 3], [1], [2]])",
        "MetaLabeler(MLkNN(), {0}, inputs='ranks')",
    ],
)
def test_learners_of_labels(learner, base, kind):
    assert_as_in_mulan(learner.format(base), *parts(kind, "classification", True))


@pytest.mark.mulan
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind[0])
@pytest.mark.parametrize("base", ["RandomTree()", "WekaRegressor('RandomTree')"])
@pytest.mark.parametrize(
    ("learner", "is_scattered"),
    [
        ("SingleTargetRegressor({})", True),
        ("RegressorChain({}, order=[2, 1, 3, 0], train_on='out-of-fold')", True),
        ("EnsembleOfRegressorChains({}, n_estimators=2)", True),
        # Mulan's own need the targets last.
        ("MultiTargetStacking({}, train_on='out-of-fold')", False),
        ("MultiTargetStacking({}, include_features=False)", False),
        ("RandomLinearCombinations({}, n_estimators=6)", False),
    ],
)
def test_regressors(learner, is_scattered, base, kind):
    assert_as_in_mulan(learner.format(base), *parts(kind, "regression", is_scattered))


@pytest.mark.mulan
@pytest.mark.parametrize("kind", ["weights", "missing_classes"])
@pytest.mark.parametrize(
    ("learner", "task"),
    [
        ("EnsembleOfClassifierChains(REPTree(), n_estimators=3)", "classification"),
        ("MultiLabelStacking(RandomTree(), RandomTree())", "classification"),
        ("SingleTargetRegressor(RandomTree())", "regression"),
        ("MultiTargetStacking(REPTree(), train_on='out-of-fold')", "regression"),
        ("RandomLinearCombinations(REPTree(), n_estimators=6, normalize=False)", "regression"),
    ],
)
def test_rows_with_weights_or_missing_targets(learner, task, kind):
    assert_as_in_mulan(learner, *parts((kind,), task, False))
