"""A measure gives the same for sparse tables and for words as for dense numbers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import pymulan as pm

TRUTH = arrays(np.int8, (6, 4), elements=st.sampled_from([0, 0, 0, 1, 1, -1]), fill=st.nothing())
DECISIONS = arrays(np.int8, (6, 4), elements=st.integers(0, 1), fill=st.nothing())
AVERAGED = [pm.precision, pm.recall, pm.f_measure, pm.specificity, pm.g_mean, pm.balanced_accuracy]
WHOLE = [pm.hamming_loss, pm.subset_accuracy, pm.example_accuracy]


def assert_same_in_any_storage(measure, truth, decisions, **options):
    expected = measure(truth, decisions, **options)
    for pair in (
        (sparse.csr_array(truth), sparse.csr_array(decisions)),
        (sparse.csc_matrix(np.where(truth == -1, np.nan, truth)), decisions),
        (truth, sparse.coo_matrix(decisions)),
    ):
        np.testing.assert_array_equal(measure(*pair, **options), expected, strict=True)


@pytest.mark.parametrize("measure", WHOLE)
@given(TRUTH, DECISIONS, st.booleans())
def test_sparse_equals_dense(measure, truth, decisions, corrected):
    assert_same_in_any_storage(measure, truth, decisions, corrected=corrected)


@pytest.mark.parametrize("average", ["example", "micro", "macro", None])
@pytest.mark.parametrize("measure", AVERAGED)
@settings(max_examples=6)
@given(TRUTH, DECISIONS, st.booleans())
def test_sparse_equals_dense_in_each_average(measure, average, truth, decisions, corrected):
    assert_same_in_any_storage(measure, truth, decisions, average=average, corrected=corrected)


def test_sparse_tables_are_checked():
    ones = sparse.eye_array(2)
    with pytest.raises(ValueError, match="true labels must be 0 or 1"):
        pm.hamming_loss(2 * ones, ones)
    with pytest.raises(ValueError, match="not confidences"):
        pm.hamming_loss(ones, ones / 2)


@given(TRUTH, DECISIONS)
def test_words_equal_numbers(truth, decisions):
    true_words = pd.DataFrame(np.array(["No", "yes", None])[truth], columns=list("abcd"))
    decided_words = pd.DataFrame(np.array(["false", "TRUE"])[decisions], columns=list("abcd"))
    for measure in (pm.hamming_loss, pm.f_measure):
        np.testing.assert_equal(measure(true_words, decided_words), measure(truth, decisions))
    np.testing.assert_equal(pm.coverage(true_words, decisions), pm.coverage(truth, decisions))


def test_another_word_is_refused():
    with pytest.raises(ValueError, match="'maybe'"):
        pm.hamming_loss([["yes", "maybe"]], [[1, 0]])


@pytest.mark.parametrize("measure", [pm.ranking_loss, pm.auc, pm.auc_pr, pm.log_loss])
def test_a_score_may_be_nan_only_where_the_label_is_missing(measure):
    scores = np.array([[0.8, np.nan], [0.1, 0.9], [0.3, 0.2]])
    with pytest.raises(ValueError, match="row 0, label 1 is NaN"):
        measure([[1, 1], [0, 1], [1, 0]], scores)
    truth = [[1, -1], [0, 1], [1, 0]]
    assert measure(truth, scores) == measure(truth, np.nan_to_num(scores))
