"""What becomes of a base learner's seed where Mulan replaces it."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import ExtraTreeRegressor

import pymulan as pm
from tests.learners import arrays

RESEEDING = [
    "ClassifierChain({})",
    "EnsembleOfClassifierChains({}, n_estimators=2)",
    "MultiLabelStacking({}, RandomTree(), folds=2)",
    "MultiLabelStacking(ZeroR(), {}, folds=2)",
    "SubsetLearner(estimator={}, subsets=[[0], [1], [2]])",
    "SingleTargetRegressor({})",
    "RandomLinearCombinations({}, n_estimators=3)",
]


def predicted(learner):
    X, Y = arrays(learner._task, n_labels=3)
    return learner.fit(X[::2], Y[::2]).predict(X[1::2])


@pytest.mark.parametrize("expression", RESEEDING)
def test_its_own_seed_counts_except_as_in_mulan(expression):
    first, other = (pm.make_learner(expression.format(f"RandomTree('-S {s}')")) for s in (1, 2))
    assert not np.array_equal(predicted(first), predicted(other))
    np.testing.assert_array_equal(predicted(pm.as_mulan(first)), predicted(pm.as_mulan(other)))


@pytest.mark.parametrize("kind", [pm.ClassifierChain, pm.SingleTargetRegressor])
def test_the_default_seed_gives_mulans_numbers_and_is_left_as_it_was(kind):
    learner = kind(pm.RandomTree())
    np.testing.assert_array_equal(predicted(learner), predicted(pm.as_mulan(learner)))
    assert learner.estimator.random_state == 1


def test_scikit_learns_seeds_are_never_replaced():
    X, Y = arrays("regression", n_labels=3)
    tree = ExtraTreeRegressor(random_state=5)
    ours = predicted(pm.as_mulan(pm.SingleTargetRegressor(tree)))
    np.testing.assert_array_equal(ours[:, 1], tree.fit(X[::2], Y[::2, 1]).predict(X[1::2]))


@pytest.mark.parametrize(
    "expression",
    [
        "SingleTargetRegressor(RandomTree())",
        "MultiTargetStacking(RandomTree())",
        "RandomLinearCombinations(RandomTree(), n_estimators=3)",
        "SubsetLearner(estimator=RandomTree(), subsets=[[0, 1], [2]])",
        "MultiLabelStacking(IBk(k=3))",
    ],
)
def test_models_that_were_fitted_apart_are_saved(expression, tmp_path):
    learner = pm.as_mulan(pm.make_learner(expression))
    data = pm.MultiLabelInstances.from_arrays(*arrays(learner._task, n_labels=3))
    learner.build(replace(data, column_order=("y0", *data.feature_names))).save(tmp_path / "model")
    loaded = pm.load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict(data), learner.predict(data))
