"""Our generator, folds and orders against those of a running Java."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from pymulan._util import JavaRandom
from pymulan.data import distinct_labelsets, holdout_splits, shuffled_folds
from tests.parity.live import java_class

pytestmark = pytest.mark.java

seeds = st.integers(-(2**63), 2**63 - 10)


def in_java(n_rows):
    """Instances whose first column is each row's original position."""
    data = pm.MultiLabelInstances.from_arrays(np.arange(n_rows)[:, None], np.ones((n_rows, 1)))
    return pm.to_weka(data).jobject


def shuffled_in_java(n_rows, seed):
    instances = in_java(n_rows)
    instances.randomize(java_class("java.util.Random")(seed))
    return instances


def positions(instances):
    return list(instances.attributeToDoubleArray(0))


@given(seeds, st.lists(st.integers(1, 2**31 - 1) | st.sampled_from([2, 64, 2**30 + 1]), min_size=1))
def test_draws(seed, bounds):
    ours, java = JavaRandom(seed), java_class("java.util.Random")(seed)
    assert ours.each_below(bounds).tolist() == [java.nextInt(bound) for bound in bounds]
    assert ours.reals(3).tolist() == [java.nextDouble() for _ in range(3)]
    assert ours.signed_int() == java.nextInt()


@given(st.integers(0, 300), st.integers(2, 12), seeds)
def test_cross_validation_folds(spare_rows, folds, seed):
    java = shuffled_in_java(folds + spare_rows, seed)
    for fold, (train, test) in enumerate(shuffled_folds(folds + spare_rows, folds, seed)):
        assert train.tolist() == positions(java.trainCV(folds, fold))
        assert test.tolist() == positions(java.testCV(folds, fold))


@given(st.integers(10, 100), st.sampled_from([(5, 2), (10, 10)]), seeds)
def test_repeats_shuffle_the_shuffled_rows(n_rows, design, seed):
    repeats, folds = design
    java, random = in_java(n_rows), java_class("java.util.Random")(seed)
    expected = []
    for _ in range(repeats):
        java.randomize(random)
        parts = [(java.trainCV(folds, fold), java.testCV(folds, fold)) for fold in range(folds)]
        expected += [(positions(train), positions(test)) for train, test in parts]
    ours = shuffled_folds(n_rows, folds, seed, repeats)
    assert [(train.tolist(), test.tolist()) for train, test in ours] == expected


@given(st.integers(20, 300), st.sampled_from([10, 20, 25, 30, 34, 50]), seeds)
def test_holdout_is_wekas_percentage_split(n_rows, percent, seed):
    for repeat, (train, test) in enumerate(holdout_splits(n_rows, percent / 100, 2, seed)):
        order = positions(shuffled_in_java(n_rows, seed + repeat))
        n_train = java_class("java.lang.Math").round(n_rows * (100 - percent) / 100)
        assert (train.tolist(), test.tolist()) == (order[:n_train], order[n_train:])


@given(st.integers(1, 400), st.integers(2, 40), st.integers(0, 1000))
def test_labelsets_come_in_the_order_of_a_hash_set(n_rows, n_labels, seed):
    def as_text(rows):
        return ["".join(map(str, row)) for row in rows.astype(int)]

    Y = np.random.default_rng(seed).random((n_rows, n_labels)) < 0.2
    java = java_class("java.util.HashSet")()
    for labelset in as_text(Y):
        java.add(labelset)
    assert as_text(distinct_labelsets(Y)[0]) == list(java)
