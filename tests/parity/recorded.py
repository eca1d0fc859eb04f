"""Recorded runs as test cases."""

import pytest

from pymulan.measures import find_measure
from tests import reference

TOLERANCES = {"J48": 0, "NaiveBayes": 1e-8, "SMO": 1e-12}

# (data set, learner, fold or None for the given split): the runs in which confidences that tie on
# one side differ in the last bit on the other. test_last_bit_ties.py shows that, and bounds it.
LAST_BIT_TIES = [
    ("flags", "LabelPowerset(NaiveBayes(), confidence='sum', threshold=0.5)", None),
]


def runs_of(protocol, learners, but=()):
    """Parameters (data set name, run) for the runs of some learners, `but` not on some sets."""
    return [
        pytest.param(
            name,
            run,
            id=f"{name}-{run['learner']}",
            marks=[] if name in reference.SAMPLES else [pytest.mark.public_data],
        )
        for name, run in reference.all_runs(protocol)
        if run["learner"].partition("(")[0] in learners and name not in but
    ]


def assert_matches_holdout(name, run, tolerance):
    test = reference.load(name, "test")
    learner = reference.learner_of(run).build(reference.load(name, "train"))
    reference.assert_same_output(learner.make_prediction(test), run, tolerance)
    measures = reference.EVALUATOR.evaluate(learner, test).measures
    assert list(measures) == list(run["measures"])
    assert_same_measures(measures, run["measures"], (name, run["learner"], None))


def assert_same_measures(measures, java, case):
    """To four decimals. Where last bits tie, the measures of decisions must still be the same."""
    differing = reference.differing_measures(measures, java)
    if case in LAST_BIT_TIES:
        differing = {m: v for m, v in differing.items() if find_measure(m).needs == "bipartition"}
    assert not differing
