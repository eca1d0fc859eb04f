"""Our REPTree, RandomTree and RandomForest beside Weka's own, to the last bit."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm
from pymulan.singlelabel import fit_values
from pymulan.singlelabel._trees._logarithm import ln
from tests.parity.live import (
    DIFFICULTIES,
    PUBLIC_SETS,
    both_distributions,
    generated,
    java_class,
    public_binary,
    public_multiclass,
)

pytestmark = pytest.mark.java

OPTIONS = {
    "REPTree": ("", "-P", "-P -M 0", "-N 5 -S -7", "-M 1 -L 3", "-M 6 -V 0.1", "-L 0"),
    "RandomTree": ("", "-K 1 -S 9", "-K 100", "-M 0.5", "-M 3 -V 0.1", "-depth 3"),
    "RandomForest": ("-I 3", "-I 3 -P 40 -S -2", "-I 2 -K 2 -M 2 -V 0.1 -depth 4"),
}

each_learner = pytest.mark.parametrize("name", OPTIONS)
difficulties = st.frozensets(st.sampled_from(DIFFICULTIES), max_size=4).map(tuple)
seeds = st.integers(0, 10**6)


def learner_of(name, choice=0):
    options = OPTIONS[name][choice % len(OPTIONS[name])]
    return getattr(pm, name).from_options(options).set_params(corrected=False)


def assert_same_classes(learner, problem):
    np.testing.assert_array_equal(*both_distributions(learner, problem))


@each_learner
@given(difficulties, seeds, st.integers(2, 5), st.booleans())
@example(DIFFICULTIES, 0, 3, False)
def test_classes(name, kinds, seed, n_classes, has_whole_weights):
    problem = generated(kinds, seed, n_classes)
    # Weka fails at a leaf whose rows all weigh 0.
    weights = np.where(problem.weights == 0, 0.3, problem.weights)
    weights = np.ceil(weights) if has_whole_weights else weights
    assert_same_classes(learner_of(name, seed), replace(problem, weights=weights))


@each_learner
@given(difficulties, seeds)
@example(DIFFICULTIES, 0)
@example(("missing_values", "heavy_ties"), 0)
def test_numbers(name, kinds, seed):
    problem, ours = generated(kinds, seed), learner_of(name, seed)
    noise = np.random.default_rng(seed).normal(size=problem.targets.shape).round(1)
    targets = np.where(problem.targets < 0, np.nan, problem.targets + noise)
    found, expected = (
        fit_values(side, problem.features, targets, problem.weights).values(problem.test)
        for side in (ours, pm.WekaRegressor(ours.weka_classname, ours.to_options()))
    )
    np.testing.assert_array_equal(found, expected)


@each_learner
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_many_rows_of_rare_values(name, store, n_classes):
    """Here small nodes search a column's list for their rows, and sort them by comparing."""
    random = np.random.default_rng(n_classes)
    cells = random.integers(-3, 6, (3200, 6)) * (random.random((3200, 6)) < 0.2) * 1.0
    cells[:, 0], cells[:, 1], cells[:, 2] = random.random(3200), cells[:, 1] != 0, cells[:, 2] % 3
    declared = [pm.Attribute(f"x{j}") for j in range(6)]
    declared[2] = pm.Attribute("x2", "nominal", ("a", "b", "c"))
    classes = (cells.sum(axis=1) + random.random(3200)).astype(int)[:3000, None] % n_classes
    train, test = (pm.Features(store(part), declared) for part in np.split(cells, [3000]))
    problem = replace(generated("plain"), features=train, test=test, n_classes=n_classes)
    assert_same_classes(learner_of(name), replace(problem, targets=classes, weights=np.ones(3000)))


@pytest.mark.public_data
@each_learner
@pytest.mark.parametrize("data", PUBLIC_SETS)
def test_public_sets(name, data):
    assert_same_classes(learner_of(name), public_binary(data, n_labels=1, n_rows=200))
    assert_same_classes(learner_of(name), public_multiclass(data, n_rows=200))


def test_logarithms_are_rounded_as_javas():
    numbers = np.append(np.random.default_rng(0).uniform(1.1, 8, 10_000), [9170, 1e-16, 0.3, 1])
    java = java_class("java.lang.Math").log
    assert [ln(x) for x in numbers.tolist()] == [java(x) for x in numbers.tolist()]
