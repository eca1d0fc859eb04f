"""Mulan's numbers are one switch away, at every depth."""

import numpy as np
import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import all_estimators

import pymulan as pm
from pymulan.catalogue._changes import CHANGES
from pymulan.catalogue._contents import objects_in
from pymulan.catalogue._history import _name
from tests import learners, reference

RUNS = [
    *("LabelPowerset(NaiveBayes())", "RAkEL(LabelPowerset(J48()))", "EnsembleOfPrunedSets()"),
    *("PPT()", "HOMER()", "AdaBoostMH()", "MLPTO()"),
]


def switches(learner):
    return {value for name, value in learner.get_params().items() if name.endswith("corrected")}


@pytest.mark.parametrize("text", RUNS)
def test_only_the_twin_gives_javas_figures(text):
    parts = reference.load("outings", "train"), reference.load("outings", "test")
    java = reference.recorded_run("outings", "holdout", text)["measures"]
    learner = pm.make_learner(text)
    twin, own = (reference.EVALUATOR.train_test(x, *parts) for x in (pm.as_mulan(learner), learner))
    assert not reference.differing_measures(twin.measures, java)
    assert reference.differing_measures(own.measures, java)


@pytest.mark.parametrize("name", learners.NAMES)
def test_every_member_that_a_learner_makes_is_switched_too(name):
    assert switches(getattr(pm, name)() if name != "ScikitLearner" else pm.HMC()) <= {True}
    twin = pm.as_mulan(learners.make(name))
    fitted = twin.build(learners.data_for(twin))
    assert not any(getattr(part, "corrected", False) for part in objects_in(fitted))


def test_pipelines_searches_grids_and_scorers_are_entered_and_left_as_they_were():
    inner = pm.SCut(pm.HOMER(pm.LabelPowerset(pm.NaiveBayes()), k=2))
    search = GridSearchCV(
        make_pipeline(pm.MultiClassSelector(k=3), inner),
        {"scut__learner": [pm.PPT()]},
        scoring=pm.scorer("Hamming Loss"),
    )
    twin = pm.as_mulan(search)
    for each, expected in ((twin, False), (search, True)):
        found = {each.scoring.corrected, each.param_grid["scut__learner"][0].corrected}
        assert switches(each) | found == {expected}
    assert twin.get_params()["estimator__scut__learner__k"] == 2


def test_an_evaluator_keeps_its_other_settings():
    evaluator = pm.Evaluator(seed=4, measures=["Coverage"])
    twin = pm.as_mulan(evaluator)
    assert (twin.seed, twin.measures, twin.corrected) == (4, ["Coverage"], False)
    assert evaluator.corrected


def test_a_frozen_step_stays_fitted():
    X, Y = learners.arrays("rows")
    frozen = FrozenEstimator(pm.MultiClassSelector(k=2).fit(X, Y))
    twin = pm.as_mulan(make_pipeline(frozen, pm.LabelPowerset()))
    np.testing.assert_array_equal(twin[0].transform(X), frozen.transform(X))


def test_what_is_no_learner_is_refused():
    with pytest.raises(TypeError, match="make_learner"):
        pm.as_mulan("LabelPowerset()")


def test_parity_applies_it(tmp_path):
    (tmp_path / "mulan.log").write_text("Hamming Loss: 0.1667\nRanking Loss: 0.3937\n")
    train, test = reference.load("outings", "train"), reference.load("outings", "test")
    learner = pm.LabelPowerset(pm.NaiveBayes())
    assert pm.parity(learner, train, test=test, mulan_output=tmp_path / "mulan.log").agrees


def test_every_entry_of_the_table_of_changes_names_a_class():
    ours = [kind for name in pm.__all__ if isinstance(kind := getattr(pm, name), type)]
    kinds = [*ours, *dict(all_estimators()).values()]
    assert CHANGES.keys() <= {_name(base) for kind in kinds for base in kind.__mro__}
