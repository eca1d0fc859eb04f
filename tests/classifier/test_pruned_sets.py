"""Labelset pruning, on cases worked out from its definition."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.dummy import DummyClassifier

import pymulan as pm
from pymulan.classifier.transformation._pruning import best_subsets, prune

COUNTS = {"1000": 2, "0100": 3, "0010": 4, "1100": 5, "0110": 6, "0000": 2, "1110": 1, "0001": 1}


def rows_learnt(learner):
    """How many training rows each labelset has after pruning, read from the class priors."""
    Y = np.repeat([list(map(int, bits)) for bits in COUNTS], list(COUNTS.values()), axis=0)
    learner.set_params(estimator=DummyClassifier(), p=1).fit(np.zeros((len(Y), 1)), Y)
    names = ["".join(map(str, row)) for row in learner.powerset_.labelsets_.astype(int)]
    priors = dict(zip(names, learner.powerset_.model_.members[0].class_prior_, strict=True))
    return {name: round(prior * COUNTS["0000"] / priors["0000"]) for name, prior in priors.items()}


@pytest.mark.parametrize(
    ("learner", "subsets"),
    [
        ("PrunedSets(b=1)", ["0110"]),
        ("PrunedSets(b=3)", ["0110", "1100", "0010"]),
        ("PrunedSets(b=0)", ["0110", "1100", "0010", "0100", "1000"]),
        ("PrunedSets(strategy='b', b=1)", ["0110", "1100"]),
        ("PPT(corrected=False)", ["0010", "0100", "1000"]),
        ("PPT()", ["0110", "1000"]),
        ("PPT(information_loss=True)", []),
    ],
)
def test_the_subsets_that_replace_1110(learner, subsets):
    expected = {bits: n + (bits in subsets) for bits, n in COUNTS.items() if n > 1}
    assert rows_learnt(pm.make_learner(learner)) == expected


@given(
    arrays(np.int8, (30, 3), elements=st.integers(0, 1), fill=st.nothing()),
    st.integers(1, 3),
    st.booleans(),
)
def test_pruning_equals_enumerating_the_subsets(Y, p, keeps_weights):
    labelsets = [tuple(np.flatnonzero(row)) for row in Y]
    expected = []
    for row, labelset in enumerate(labelsets):
        subsets = [s for size in range(1, len(labelset)) for s in combinations(labelset, size)]
        if labelsets.count(labelset) > p:
            expected.append((row, labelset, 2.0))
        else:
            expected += [(row, s, 1.0 + keeps_weights) for s in subsets if labelsets.count(s) > p]
    data = pm.MultiLabelInstances.from_arrays(np.arange(30)[:, None], Y, weights=np.full(30, 2))
    pruned = prune(data, p, lambda candidates: best_subsets(candidates, 0), keeps_weights)
    kept = [tuple(np.flatnonzero(row)) for row in pruned.Y]
    assert sorted(zip(pruned.X[:, 0], kept, pruned.weights, strict=True)) == sorted(expected)


def test_large_labelsets_are_not_enumerated():
    Y = np.vstack([np.ones((1, 80)), np.tile(np.eye(80)[:2], (4, 1))])
    assert len(pm.PrunedSets().fit(np.zeros((9, 1)), Y).powerset_.labelsets_) == 2


def test_without_a_frequent_labelset_nothing_is_pruned():
    with pytest.warns(UserWarning, match="no labelset occurs more than p=3 times"):
        learner = pm.PrunedSets().fit(np.eye(3), np.eye(3))
    assert len(learner.powerset_.labelsets_) == 3
