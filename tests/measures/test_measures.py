import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import pymulan as pm
from pymulan.measures import MEASURES, find_measure

seeds = st.integers(0, 10_000)


def ordinary_case(seed):
    """No ties, and no empty, full or constant rows and labels: where scikit-learn agrees."""
    random = np.random.default_rng(seed)
    truth = np.vstack([np.eye(5, dtype=int), random.random((12, 5)) < 0.4])
    truth = truth[(truth.sum(axis=1) > 0) & (truth.sum(axis=1) < 5)]
    return truth, random.random(truth.shape)


@given(seeds)
def test_ordinary_cases_agree_with_scikit_learn(seed):
    truth, scores = ordinary_case(seed)
    decided = scores > 0.5
    pairs = [
        (pm.hamming_loss(truth, decided), metrics.hamming_loss(truth, decided)),
        (pm.subset_accuracy(truth, decided), metrics.accuracy_score(truth, decided)),
        (
            pm.example_accuracy(truth, decided),
            metrics.jaccard_score(truth, decided, average="samples"),
        ),
        (
            pm.f_measure(truth, decided, "macro", 2),
            metrics.fbeta_score(truth, decided, beta=2, average="macro"),
        ),
        (pm.recall(truth, decided, "micro"), metrics.recall_score(truth, decided, average="micro")),
        (pm.coverage(truth, scores) + 1, metrics.coverage_error(truth, scores)),
        (pm.ranking_loss(truth, scores), metrics.label_ranking_loss(truth, scores)),
        (
            pm.average_precision(truth, scores),
            metrics.label_ranking_average_precision_score(truth, scores),
        ),
        (pm.ndcg_at_k(truth, scores, 3), metrics.ndcg_score(truth, scores, k=3)),
        (pm.mean_average_precision(truth, scores), metrics.average_precision_score(truth, scores)),
    ]
    for ours, theirs in pairs:
        assert ours == pytest.approx(theirs)


@given(seeds)
def test_areas_agree_with_scikit_learn_under_ties(seed):
    truth, scores = ordinary_case(seed)
    tied = scores.round(1)
    assert pm.auc_pr(truth, tied) == pytest.approx(metrics.average_precision_score(truth, tied))
    for average in ("micro", "macro"):
        expected = metrics.roc_auc_score(truth, tied, average=average)
        assert pm.auc(truth, tied, average) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("function", "empty", "full"),
    [
        (pm.average_precision, np.nan, 1),
        (pm.coverage, 0, 2),
        (pm.one_error, 1, 0),
        (pm.is_error, 0, 0),
        (pm.error_set_size, 0, 0),
        (pm.ranking_loss, 0, 0),
    ],
)
def test_rows_with_no_label_or_all_labels(function, empty, full):
    scores = [[0.1, 0.5, 0.3]]
    np.testing.assert_equal(
        [function([[0] * 3], scores), function([[1] * 3], scores)], [empty, full]
    )


def test_zero_denominators():
    truth, decided = [[0, 0, 1, 1]], [[0, 1, 0, 1]]
    assert pm.precision(truth, decided, None).tolist() == [1, 0, 0, 1]
    assert pm.recall(truth, decided, None).tolist() == [1, 0, 0, 1]
    assert pm.f_measure(truth, decided, None).tolist() == [1, 0, 0, 1]
    assert pm.specificity(truth, decided, None).tolist() == [1, 0, 0, 1]


def test_of_tied_labels_the_later_ranks_better_and_tied_rows_keep_their_order():
    assert pm.one_error([[0, 1]], [[0.5, 0.5]]) == 0
    assert pm.mean_average_precision([[0], [1]], [[0.5], [0.5]]) == 0.5


def test_the_old_tolerance_groups_from_each_groups_first_value():
    scores = np.array([[1.2e-6, 0.6e-6, 0.0]])
    assert pm.ranks_from_confidences(scores, 1e-6).tolist() == [[1, 3, 2]]


def test_at_k():
    truth, scores = [[1, 0, 1], [0, 0, 0]], [[0.9, 0.5, 0.1], [0.1, 0.2, 0.3]]
    assert pm.precision_at_k(truth, scores, 2) == 0.25
    assert pm.precision_at_k(truth, scores, 4) == 0.25
    assert pm.ndcg_at_k(truth, scores, 9) == pytest.approx(1.5 / (1 + 1 / np.log2(3)) / 2)


def test_hierarchical_loss_counts_the_topmost_mistake_alone():
    assert pm.hierarchical_loss([[1, 1, 1, 0]], [[0, 1, 0, 1]], parents=[-1, 0, 1, -1]) == 2


@given(seeds)
def test_in_mulan_a_row_with_a_missing_label_changes_no_default_measure(seed):
    truth, scores = ordinary_case(seed)
    more_truth, more_scores = np.vstack([[1, -1, 0, 0, 1], truth]), np.vstack([scores[-1], scores])
    for measure in MEASURES.values():
        if measure.is_default and measure.needs != "values" and not measure.context:
            given_as = (lambda s: s > 0.5) if measure.needs == "bipartition" else (lambda s: s)
            expected = measure.function(truth, given_as(scores))
            assert measure.function(more_truth, given_as(more_scores), corrected=False) == expected


def test_three_measures_leave_out_only_the_missing_cells():
    truth, decided = [[1, -1], [0, 1], [1, 0]], [[0, 1], [0, 1], [1, 0]]
    assert pm.balanced_accuracy(truth, decided, None).tolist() == [0.75, 1]
    assert pm.g_mean(truth, decided, None).tolist() == [np.sqrt(0.5), 1]
    assert pm.auc_pr(truth, decided, None) == pytest.approx([5 / 6, 1])


def test_regression_skips_missing_cells():
    truth, values = [[1, np.nan], [3, 4]], [[2, 100], [0, 6]]
    assert pm.mae(truth, values, None).tolist() == [2, 2]
    assert pm.relative_mae(truth, values, means=[2, 0]) == 1.25
    assert (pm.max_error(truth, values), pm.max_error(truth, values, "example")) == (2.5, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pm.hamming_loss([[1, 0]], [[0.7, 0.1]]), "not confidences"),
        (lambda: pm.hamming_loss([[1, 0]], [[1, 0, 0]]), "shapes"),
        (lambda: pm.coverage([[2, 0]], [[1, 0]]), "must be 0 or 1"),
        (lambda: pm.precision([[1, 0]], [[1, 0]], "samples"), "average must be"),
        (lambda: find_measure("Haming loss"), "did you mean 'Hamming Loss'"),
        (lambda: find_measure("precision@0"), "unknown measure"),
    ],
)
def test_misuse_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
