import numpy as np
import pytest
from scipy.stats import chi2_contingency

import pymulan as pm

TESTS = [pm.UnconditionalChiSquareIdentifier(), pm.ConditionalDependenceIdentifier(pm.NaiveBayes())]
from_arrays = pm.MultiLabelInstances.from_arrays

# Java Mulan's leading pairs on outings.
CHI_SQUARED = [
    ("hiking", "swimming", 52.694137138581574),
    ("swimming", "cycling", 22.85714285714286),
    ("hiking", "cycling", 22.76094276094276),
    ("museum", "picnic", 22.370540851553514),
]
CONDITIONAL = [
    ("hiking", "picnic", 1.0000000000000306),
    ("cycling", "picnic", 0.9999999999999953),
    ("picnic", "swimming", 0.8017837257372548),
    ("cycling", "hiking", 0.408248290463864),
    ("swimming", "hiking", 7.155912789610417e-15),
    ("hiking", "museum", -1.0),
]


@pytest.mark.parametrize(
    ("test", "java", "n_dependent"), [(TESTS[0], CHI_SQUARED, 6), (TESTS[1], CONDITIONAL, 0)]
)
def test_mulans_pairs_and_scores(test, java, n_dependent):
    pairs = test.calculate_dependence(pm.load("outings"))
    assert (len(pairs), pairs.dependent.sum()) == (10, n_dependent)
    for found, (label, other, score) in zip(pairs.itertuples(), java, strict=False):
        assert (found.label, found.other) == (label, other)
        assert found.score == pytest.approx(score, rel=1e-12)


def test_chi_squared_counts_the_rows_that_know_both_labels():
    Y = [[1, 1]] * 7 + [[1, 0]] * 2 + [[0, 1]] * 3 + [[0, 0]] * 8 + [[1, np.nan]] * 5
    pairs = pm.UnconditionalChiSquareIdentifier(5).calculate_dependence(from_arrays(np.eye(25), Y))
    expected = chi2_contingency([[7, 2], [3, 8]], correction=False).statistic
    assert (pairs.score.item(), pairs.dependent.item()) == (pytest.approx(expected), True)


def test_labels_that_follow_one_feature_depend_only_unconditionally():
    X = np.arange(60.0)[:, None]
    data = from_arrays(X, np.hstack([X < 30, X >= 30]))
    tests = pm.UnconditionalChiSquareIdentifier(), pm.ConditionalDependenceIdentifier()
    assert [test.calculate_dependence(data).dependent.item() for test in tests] == [True, False]


@pytest.mark.parametrize("test", TESTS, ids=repr)
def test_a_lone_label_has_no_pair_and_other_input_is_refused(test):
    assert test.calculate_dependence(pm.load("outings").select_labels([0])).empty
    with pytest.raises(pm.DataError, match="not regression targets"):
        test.calculate_dependence(from_arrays(np.eye(3), np.eye(3) / 2))
    with pytest.raises(TypeError, match="from_arrays"):
        test.calculate_dependence(np.eye(3))
