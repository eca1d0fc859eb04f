"""Pairwise voting, on models that only count: a pair votes for its more frequent label."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

import pymulan as pm

COUNTING = DummyClassifier()


def output_of(learner, Y, **options):
    return learner.fit(np.zeros((len(Y), 1)), Y, **options).make_prediction([[0.0]])


# Labels 0 and 1 always agree, so the first pair has no rows. The labels' shares are 1/4, 1/4, 3/4.
TWINS = [[1, 1, 0], [0, 0, 1], [0, 0, 1], [0, 0, 1]]


def test_a_pair_without_rows_silences_the_later_ones_unless_corrected():
    assert output_of(pm.as_mulan(pm.Pairwise(COUNTING)), TWINS).confidences.tolist() == [[0, 0, 0]]
    corrected = pm.Pairwise(COUNTING)
    assert output_of(corrected, TWINS).confidences.tolist() == [[0, 0, 1]]


def test_calibration_loses_the_label_whose_pairs_are_silenced():
    learner = pm.CalibratedLabelRanking(COUNTING, corrected=False)
    assert not output_of(learner, TWINS).bipartition.any()
    corrected = output_of(learner.set_params(corrected=True), TWINS)
    assert corrected.bipartition.tolist() == [[False, False, True]]


def test_soft_calibration_splits_every_vote():
    output = output_of(pm.CalibratedLabelRanking(COUNTING, soft=True, corrected=True), TWINS)
    np.testing.assert_allclose(output.confidences * 3, [[0.5, 0.5, 2.25]])
    assert output.bipartition.tolist() == [[False, False, True]]


def test_a_tied_pair_votes_for_its_first_label():
    assert output_of(pm.Pairwise(COUNTING), [[1, 0], [0, 1]]).confidences.tolist() == [[1, 0]]


def test_pairs_count_weights_and_skip_missing_labels():
    Y = [[1, 0], [0, 1], [1, np.nan], [1, 1]]
    output = output_of(pm.Pairwise(COUNTING, soft=True), Y, sample_weight=[1, 3, 9, 9])
    np.testing.assert_allclose(output.confidences, [[0.25, 0.75]])


@pytest.mark.parametrize(
    "learner",
    [
        pm.TwoStageVotingArchitecture,
        pm.TwoStageClassifierChainArchitecture,
        pm.TwoStagePrunedClassifierChainArchitecture,
    ],
)
def test_two_stages(learner):
    # Shares of 0.1, 0.2, 0.6 and 0.8: the last two pass, and the virtual label has 2 votes.
    Y = np.arange(10)[:, None] < [1, 2, 6, 8]
    output = output_of(learner(COUNTING), Y)
    assert output.bipartition.tolist() == [[False, False, True, True]]
    np.testing.assert_allclose(output.confidences, [[0.1 / 4, 0.2 / 4, 3 / 4, 4 / 4]])
