"""The recorded runs whose ranking measures differ from Java's: the cause, and a bound."""

import numpy as np
import pytest
from sklearn.base import clone

import pymulan as pm
from tests import reference
from tests.parity.recorded import LAST_BIT_TIES, TOLERANCES

pytestmark = pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param(
            name, text, marks=[] if name in reference.SAMPLES else [pytest.mark.public_data]
        )
        for name, text, _ in LAST_BIT_TIES
    ],
)

LAST_BITS = 1e-15


def recorded_case(name, text):
    """The training data, the test data and Java's measures."""
    measures = reference.recorded_run(name, "holdout", text)["measures"]
    return reference.load(name, "train"), reference.load(name, "test"), measures


def test_javas_value_lies_between_the_best_and_worst_way_to_settle_the_ties(name, text):
    train, test, java = recorded_case(name, text)
    evaluation = reference.EVALUATOR.train_test(pm.as_mulan(pm.make_learner(text)), train, test)
    towards_truth = 2 * LAST_BITS * (2.0 * test.Y - 1)
    settled = [
        reference.EVALUATOR.measure(pm.MultiLabelOutput(confidences=confidences), test).measures
        for confidences in (evaluation.output.confidences + s * towards_truth for s in (1, -1))
    ]
    differing = reference.differing_measures(evaluation.measures, java)
    assert differing, "this run now matches: take it out of LAST_BIT_TIES"
    for measure, (ours, theirs) in differing.items():
        low, high = sorted(measures[measure] for measures in settled)
        assert low - 1e-12 <= theirs <= high + 1e-12
        assert abs(ours - theirs) < 0.0005


@pytest.mark.java
def test_wekas_own_base_learner_changes_only_last_bits_and_then_all_match(name, text):
    train, test, java = recorded_case(name, text)
    learner = pm.as_mulan(pm.make_learner(text))
    twin = clone(learner).set_params(estimator=pm.WekaClassifier("NaiveBayes"))
    ours, theirs = (reference.EVALUATOR.train_test(each, train, test) for each in (learner, twin))
    gap = np.abs(ours.output.confidences - theirs.output.confidences).max()
    assert gap < TOLERANCES["NaiveBayes"]
    assert not reference.differing_measures(theirs.measures, java)
