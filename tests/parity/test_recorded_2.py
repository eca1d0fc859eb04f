"""Weka's other learners, options and Mulan's draws against the answers in resources/reference-2."""

import gzip
import json
import re
from functools import cache

import numpy as np
import pytest

import pymulan as pm
from pymulan.catalogue._bridged import BRIDGED
from pymulan.measures import find_measure
from tests import reference

FOLDER = reference.FOLDER.with_name("reference-2")
# These go through `exp` and `erf`, or a solver, whose last bits differ between libraries.
ROUNDING = re.compile(r"NaiveBayes\(|calibrate|BPMLL|\bLinearRegression\(\)")
CLOSER_THAN_RECORDED = {
    "LabelPowerset(SMO(calibrate=True))": 1e-6,
    "LabelPowerset(Logistic(ridge=1.0))": 1e-3,
    "CalibratedLabelRanking(NaiveBayes(), soft=True)": 1e-8,
}
# Its sums of probabilities are 1 or a last bit less, and that noise orders the rows.
LAST_BIT_TIE = ("flags", "PPT(NaiveBayes(), p=2, information_loss=True)")
LOOSE_MEASURES = ("Hamming Loss", "Average Precision")


@cache
def load(name, split=None):
    if not (FOLDER / name).exists():
        return pm.load(name, split=split)
    return pm.load(FOLDER / name / f"{name}-{split}.arff", xml=FOLDER / name / f"{name}.xml")


def runs(protocol):
    for path in sorted(FOLDER.glob(f"*.{protocol}.json.gz")):
        name = path.name.partition(".")[0]
        is_here = name in reference.SAMPLES or (FOLDER / name).exists()
        for run in json.loads(gzip.decompress(path.read_bytes()))["runs"]:
            marks = [] if is_here else [pytest.mark.public_data]
            if through_bridge(run["learner"]) != run["learner"]:
                marks.append(pytest.mark.java)
            yield pytest.param(name, run, id=f"{name}-{run['learner']}", marks=marks)


def through_bridge(expression):
    return re.sub(r"(\w+)\(\)", lambda call: BRIDGED.get(call[1], call[0]), expression)


def learner_of(run):
    return pm.as_mulan(pm.make_learner(through_bridge(run["learner"])))


@pytest.mark.parametrize(("name", "run"), list(runs("holdout")))
def test_holdout(name, run):
    test = load(name, "test")
    learner = learner_of(run).build(load(name, "train"))
    output = learner.make_prediction(test)
    measures = reference.EVALUATOR.evaluate(learner, test).measures
    assert list(measures) == list(run["measures"])
    if run["exact"]:
        assert_same_output(output, run)
        differing = reference.differing_measures(measures, run["measures"])
        if (name, run["learner"]) == LAST_BIT_TIE:
            differing = [m for m in differing if find_measure(m).needs != "confidences"]
        assert not differing
    elif tolerance := run.get("tolerance", CLOSER_THAN_RECORDED.get(run["learner"])):
        np.testing.assert_allclose(output.confidences, run["confidences"], 0, tolerance)
    else:
        for measure in LOOSE_MEASURES:
            assert measures[measure] == pytest.approx(run["measures"][measure], abs=0.03)


@pytest.mark.java
@pytest.mark.public_data
def test_the_run_with_last_bit_ties_has_javas_measures_once_it_has_wekas_last_bits():
    name, expression = LAST_BIT_TIE
    run = next(c.values[1] for c in runs("holdout") if c.id == f"{name}-{expression}")
    twin = learner_of(run).set_params(estimator=pm.WekaClassifier("NaiveBayes"))
    ours, theirs = (
        reference.EVALUATOR.train_test(learner, load(name, "train"), load(name, "test"))
        for learner in (learner_of(run), twin)
    )
    assert np.abs(ours.output.confidences - theirs.output.confidences).max() < 1e-13
    assert reference.differing_measures(ours.measures, run["measures"]), "it is no exception now"
    assert not reference.differing_measures(theirs.measures, run["measures"])


def assert_same_output(output, run):
    tolerance = 1e-8 if ROUNDING.search(run["learner"]) else 1e-12
    if "values" in run:
        np.testing.assert_allclose(output.values, run["values"], tolerance, tolerance)
    else:
        reference.assert_same_output(output, run, tolerance)


@pytest.mark.parametrize(("name", "run"), list(runs("cv")))
def test_cross_validation(name, run):
    evaluator = pm.as_mulan(pm.Evaluator(seed=run["seed"]))
    result = evaluator.cross_validate(learner_of(run), load(name), run["folds"])
    for measures, java in zip(result.per_fold, run["per_fold"], strict=True):
        assert not reference.differing_measures(measures, java)
