"""Measures from each row's top labels, and those scored by propensity."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm
from pymulan.measures import MEASURES, _ranking, _score_sources
from tests.measures.test_known_cells import with_gaps

CHANCES = [0.9, 0.2, 0.5, 0.35]
AT_K = [
    (pm.precision_at_k, ()),
    (pm.ndcg_at_k, ()),
    (pm.ps_precision_at_k, (CHANCES,)),
    (pm.ps_ndcg_at_k, (CHANCES,)),
]


def top_of(scores, k):
    labels = np.argsort(pm.ranks_from_confidences(scores))[:, :k]
    return labels, np.take_along_axis(scores, labels, axis=1)


@given(st.integers(0, 999), st.integers(1, 5), st.booleans())
def test_the_top_labels_give_what_the_table_does(seed, k, corrected):
    truth, scores = with_gaps(seed)
    truth[:, 1:] = truth[:, 1:] > 0
    top = top_of(scores, k + corrected)
    for measure, more in AT_K:
        expected = measure(truth, scores, k, *more, corrected=corrected)
        assert measure(sparse.csr_array(truth), top, k, *more, corrected=corrected) == expected
    assert pm.one_error(truth, top_of(scores, 2)) == pm.one_error(truth, scores)


@given(st.integers(0, 999), st.integers(1, 5))
def test_propensity_scores_follow_their_definition(seed, k):
    truth, scores = with_gaps(seed)
    precision, ndcg = np.zeros((2, 2))
    for row, order in zip(truth, top_of(scores, 4)[0], strict=True):
        worths = [row[label] / CHANCES[label] for label in order if row[label] >= 0]
        found_and_best = np.array([worths[:k], sorted(worths, reverse=True)[:k]])
        discounts = 1 / np.log2(2 + np.arange(found_and_best.shape[1]))
        if any(worths):
            precision += found_and_best.sum(axis=1) / k
            ndcg += found_and_best @ discounts / discounts[: (row == 1).sum()].sum()
    assert pm.ps_precision_at_k(truth, scores, k, CHANCES) == pytest.approx(np.divide(*precision))
    assert pm.ps_ndcg_at_k(truth, scores, k, CHANCES) == pytest.approx(np.divide(*ndcg))


def test_propensities():
    Y = sparse.csr_array(np.arange(1000)[:, None] < [0, 1, 500])
    # The model gives a label that occurs once the propensity 1 / ln N, whatever a and b are.
    assert pm.propensities(Y, 0.6, 2.6)[1] == pytest.approx(1 / np.log(1000))
    assert pm.propensities(Y).round(4).tolist() == [0.1133, 0.1448, 0.7576]
    assert pm.propensities([[0, 1]]).tolist() == [1, 1]
    with pytest.raises(ValueError, match="b must be"):
        pm.propensities(Y, b=0)


@given(st.integers(0, 999), st.integers(1, 30), st.booleans())
def test_blocks_change_no_bit(seed, n_cells, corrected):
    truth, scores = with_gaps(seed)
    measures = [m for m in MEASURES.values() if m.needs in ("ranking", "confidences")]
    expected = [m.function(truth, scores, corrected=corrected) for m in measures]
    with (
        mock.patch.object(_score_sources, "CELLS_IN_BLOCK", n_cells),
        mock.patch.object(_ranking, "_CELLS_AT_ONCE", n_cells),
        mock.patch("pymulan.measures._scored._BLOCK_CELLS_PER_TRUE_CELL", seed % 2),
    ):
        found = [m.function(truth, scores, corrected=corrected) for m in measures]
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pm.precision_at_k([[1, 0, 0]], ([[0]], [[1]]), 2), "top 2 labels.*given 1"),
        (lambda: pm.one_error([[-1, 0, 1]], ([[0]], [[1]])), "missing label takes no rank"),
        (lambda: pm.coverage([[1, 0]], ([[0]], [[1]])), "score of every label"),
        (lambda: pm.one_error([[1, 0]], ([[2]], [[1]])), "positions from 0 to 1"),
        (lambda: pm.one_error([[1, 0]], ([[0.9]], [[0]])), "positions from 0 to 1"),
        (lambda: pm.one_error([[1, 0]], ([[0, 0]], [[1, 1]])), "same top label twice"),
        (lambda: pm.one_error([[1, 0]], ([[0], [1]], [[1], [1]])), "1 rows x k"),
        (lambda: pm.one_error([[1, 0]], ([[1]], [[np.nan]])), "row 0, label 1 is NaN"),
        (lambda: pm.ps_precision_at_k([[1, 0]], [[1, 0]], 1, [2, 3]), "at most 1"),
        (lambda: pm.scorer("PSP@3"), "needs propensities="),
        (lambda: pm.scorer("Coverage", propensities=[1]), "takes no propensities"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
