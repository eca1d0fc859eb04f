"""The recorded runs whose ranking measures differ from Java's: the cause, and a bound."""

import numpy as np
import pytest
from sklearn.base import clone

import pymulan as pm
from pymulan.data import shuffled_folds
from tests import reference
from tests.parity.recorded import LAST_BIT_TIES, TOLERANCES

pytestmark = pytest.mark.parametrize(
    ("name", "text", "fold"),
    [
        pytest.param(*case, marks=[] if case[0] in reference.SAMPLES else [pytest.mark.public_data])
        for case in LAST_BIT_TIES
    ],
)

LAST_BITS = 1e-15


def recorded_case(name, text, fold):
    """The training data, the test data and Java's measures."""
    if fold is None:
        measures = reference.recorded_run(name, "holdout", text)["measures"]
        return reference.load(name, "train"), reference.load(name, "test"), measures
    data, run = reference.load(name), reference.recorded_run(name, "cv", text)
    train, test = shuffled_folds(len(data), run["folds"], run["seed"])[fold]
    return data.take(train), data.take(test), run["per_fold"][fold]


def test_javas_value_lies_between_the_best_and_worst_way_to_settle_the_ties(name, text, fold):
    train, test, java = recorded_case(name, text, fold)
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
        # Two measures count ranks instead of being shares: there it is one rank in one row.
        in_ranks = measure in ("Coverage", "ErrorSetSize")
        assert abs(ours - theirs) < (1.001 / len(test) if in_ranks else 0.007)


@pytest.mark.java
def test_wekas_own_base_learner_changes_only_last_bits_and_then_all_match(name, text, fold):
    train, test, java = recorded_case(name, text, fold)
    learner = pm.as_mulan(pm.make_learner(text))
    classname = "NaiveBayes"
    twin = clone(learner).set_params(estimator=pm.WekaClassifier(classname))
    ours, theirs = (reference.EVALUATOR.train_test(each, train, test) for each in (learner, twin))
    assert np.abs(ours.output.confidences - theirs.output.confidences).max() < TOLERANCES[classname]
    assert not reference.differing_measures(theirs.measures, java)
