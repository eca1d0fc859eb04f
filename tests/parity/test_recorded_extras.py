"""Mulan's stratified folds, imbalance statistics, further measures and printed layout."""

import re

import pytest

import pymulan as pm
from tests import reference

pytestmark = pytest.mark.parametrize("name", reference.SAMPLES)


def holdout(name, measures=None):
    learner = reference.learner_of(reference.recorded(name, "extras"))
    parts = reference.load(name, "train"), reference.load(name, "test")
    return pm.as_mulan(pm.Evaluator(measures=measures)).train_test(learner, *parts)


def test_stratified_folds(name):
    for java in reference.recorded(name, "extras")["splits"]:
        splitter = getattr(pm, java["splitter"])(java["folds"], java["seed"])
        folds = [test.tolist() for _, test in splitter.split(reference.load(name))]
        assert folds == java["test_rows"]


def test_imbalance(name):
    found = pm.imbalance(reference.load(name))
    for statistic, java in reference.recorded(name, "extras")["imbalance"].items():
        assert getattr(found, statistic) == pytest.approx(java, abs=1e-12)


def test_measures_on_request(name):
    java = reference.recorded(name, "extras")["on_request"]
    assert holdout(name, list(java)).measures == pytest.approx(java, abs=1e-9)


def test_holdout_is_printed_as_mulan_prints_it(name):
    printed, evaluation = reference.recorded(name, "extras")["printed"], holdout(name)
    assert str(evaluation) == printed["holdout.txt"]
    assert evaluation.to_mulan_csv() == printed["holdout.csv"]


def test_cross_validation_is_printed_alike_but_for_mulans_faulty_label_deviations(name):
    def without_label_deviations(text):
        return re.sub(r"±\S+ ", " ", text)

    java = reference.recorded(name, "extras")
    result = reference.EVALUATOR.cross_validate(reference.learner_of(java), reference.load(name))
    assert without_label_deviations(str(result)) == without_label_deviations(
        java["printed"]["cv.txt"]
    )
    assert result.to_mulan_csv() == java["printed"]["cv.csv"]
