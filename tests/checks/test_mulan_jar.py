"""`parity` against a running Mulan. These run where `$MULAN_JAR` names its jar."""

import os
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import pymulan as pm
from pymulan.checks._mulan_learners import RECIPES
from pymulan.measures import MEASURES
from tests import reference

pytestmark = [pytest.mark.java, pytest.mark.mulan]

BAYES = "BinaryRelevance(NaiveBayes())"
# Every parameter that Mulan can take is away from its default somewhere.
AGREEING = {
    "outings": f"""
        AdaBoostMH(n_estimators=4)
        BinaryRelevance(RandomForest(n_estimators=3))
        BinaryRelevanceUnderSampling(NaiveBayes(), 0.5, 3)
        BRkNN(7, 'a', select_k=True)
        CalibratedLabelRanking(NaiveBayes(), soft=True)
        ClassifierChain(REPTree(), order=[3, 2, 'hiking', 1, 4])
        COCOA(NaiveBayes(), 2, 'g-mean', 3)
        DMLkNN(5, 0.5)
        ECCRU(NaiveBayes(), 3, None)
        ECCRU23(NaiveBayes(), 4, 'balanced-accuracy', theta_min=0.9, theta_max=1.5)
        EnsembleOfClassifierChains(NaiveBayes(), 3, soft=False, percentage=80)
        EnsembleOfClassifierChains(NaiveBayes(), 3, bootstrap=False, percentage=55.5)
        EnsembleOfPrunedSets(NaiveBayes(), 3, 70, 0.4, 4, 'b', 1)
        EnsembleOfSampling(MLROS(0.2), {BAYES}, 2, tune_for='g-mean')
        EnsembleOfSubsetLearners(None, NaiveBayes(), 3, 'chi-squared', 3, None, False, 200, 0.4, 3)
        ExampleBasedFMeasureOptimizer({BAYES})
        HOMER(LabelPowerset(NaiveBayes()), 2)
        IncludeLabelsClassifier(NaiveBayes())
        LabelPowerset(NaiveBayes(), 'sum', 0.4)
        LabelPowerset(WekaClassifier('RandomTree', '-depth 2'), 'winner', random_state=5)
        MetaLabeler({BAYES}, NaiveBayes(), 'ranks', 2)
        MetaLabeler({BAYES}, REPTree(task='regression'), 'scores')
        MLkNN(5, 0.5)
        MLPTO({BAYES}, 'Example-Based Accuracy')
        MultiClassLearner(NaiveBayes(), 'copy-weight')
        MultiClassLearner(NaiveBayes(), 'select-min')
        MultiLabelStacking(J48(), NaiveBayes(), None, False, 0.6, True)
        OneThreshold({BAYES}, 'Macro-averaged G-mean', None)
        Pairwise(NaiveBayes(), soft=True)
        PPT(NaiveBayes(), 5, True, 0.3)
        PrunedSets(NaiveBayes(), 5, 'b', 1, 3)
        RAkEL(OneThreshold({BAYES}, 'Micro-averaged F-Measure'), 4, 2, 0.4, 3)
        RAkELd(LabelPowerset(NaiveBayes()), 2, 5)
        RCut({BAYES}, 'Example-Based F Measure', 2)
        Resampled(MLRUS(0.2, 3), {BAYES})
        Resampled(MLSMOTE(3, 'union', 2), {BAYES})
        Resampled(MLSOL(0.2, 3, 2), {BAYES})
        Resampled(MLUL(0.2, 3, 2), {BAYES})
        Resampled(REMEDIAL(), Resampled(MLROS(0.2, 3), {BAYES}))
        SCut({BAYES}, 'Subset Accuracy', 2)
        SubsetLearner(LabelPowerset(NaiveBayes()), NaiveBayes(), None, 'conditional', 0.5, 3, 2)
        SubsetLearner(subsets=[['hiking', 'cycling'], [1, 2], [4]], estimator=NaiveBayes())
        ThresholdPrediction({BAYES}, REPTree(), 'ranks', None)
        TwoStageClassifierChainArchitecture(NaiveBayes(), 0.3)
        TwoStagePrunedClassifierChainArchitecture(NaiveBayes(), 0.3)
        TwoStageVotingArchitecture(NaiveBayes(), 0.3)
    """,
    "topics": """
        BPMLL([3], 2, 0.1, 0.001, False, random_state=4)
        MMPLearner('ErrorSetSize', 'max', 2, 3)
    """,
    "instruments": "HMC(LabelPowerset(NaiveBayes()))",
    "harvests": """
        EnsembleOfRegressorChains(REPTree(), 3, False, 'out-of-fold', 2, 4)
        MultiTargetStacking(REPTree(), ZeroR(), 'out-of-fold', 2, False)
        RandomLinearCombinations(REPTree(), 5, 3, False, 4)
        RegressorChain(REPTree(), [2, 0, 1], 'in-sample')
        SingleTargetRegressor()
    """,
}
RUNS = [
    (name, line.strip()) for name, text in AGREEING.items() for line in text.strip().split("\n")
]


@cache
def split(name):
    if name != "harvests":
        return reference.load(name, "train"), reference.load(name, "test")
    folder = reference.FOLDER.with_name("reference-2") / name
    paths = (folder / f"{name}-{part}.arff" for part in ("train", "test"))
    return tuple(pm.load(path, xml=folder / f"{name}.xml") for path in paths)


def parity(expression, *parts, **options):
    parts = parts or split("outings")
    return pm.parity(pm.make_learner(expression), *parts, mulan=os.environ["MULAN_JAR"], **options)


@pytest.mark.parametrize(("name", "expression"), RUNS)
def test_mulan_agrees(name, expression):
    report = parity(expression, *split(name))
    assert report.agrees, str(report)
    assert report.n_predictions == split(name)[1].Y.size


def test_only_learners_that_differ_on_purpose_or_fail_in_java_are_left_out():
    tried = {name for _, expression in RUNS for name in re.findall(r"(\w+)\(", expression)}
    assert set(RECIPES) - tried == {"ClusteringBased", "IBLR_ML", "MLCSSP"}


def test_mulan_makes_its_own_folds_from_the_seed():
    data, steps = reference.load("outings"), []
    report = parity(BAYES, data, folds=3, seed=7, progress=lambda *step: steps.append(step))
    assert (report.agrees, report.differing_measures) == (True, [])
    assert (report.n_predictions, report.measures.shape) == (data.Y.size, (28, 4))
    assert steps[-1] == (6, 6)
    assert "Java ran the method, the folds and the measures" in str(report)


def test_a_fault_in_our_method_is_found_and_located(monkeypatch):
    predict = pm.MLkNN._predict

    def wrong_in_one_cell(self, features):
        output = predict(self, features)
        output.bipartition[-1, 2] ^= True
        return output

    monkeypatch.setattr(pm.MLkNN, "_predict", wrong_in_one_cell)
    report, test = parity("MLkNN()"), split("outings")[1]
    assert not report.agrees
    assert "Hamming Loss" in report.differing_measures
    located = report.differences[["row", "label"]].to_numpy().tolist()
    assert located == [[len(test) - 1, test.label_names[2]]]


def test_a_fault_in_our_measure_is_found(monkeypatch):
    monkeypatch.setitem(
        MEASURES, "Coverage", replace(MEASURES["Coverage"], function=lambda *_: 0.5)
    )
    report = parity("MLkNN()")
    assert (report.differing_predictions, report.unexplained_measures) == (0, ("Coverage",))
    assert not report.agrees


def test_mulans_caches_do_not_carry_one_runs_models_into_the_next():
    for base in ("NaiveBayes()", "DecisionStump()"):
        learner = f"SubsetLearner(LabelPowerset({base}), {base}, critical_value=0.1, folds=2)"
        assert parity(learner).agrees


@pytest.mark.parametrize("n_parts", [1, 2], ids=["folds", "test set"])
def test_a_failure_in_java_is_reported_with_its_cause(n_parts):
    cause = "Size of subsets should be less than the number of labels.* in RAkEL.buildInternal"
    with pytest.raises(pm.WekaError, match=cause) as failure:
        parity(f"RAkEL({BAYES}, k=5)", *split("outings")[:n_parts])
    assert "RAkEL.java" in failure.value.java_trace


def test_ctrl_c_ends_mulans_cross_validation():
    steps = []

    def interrupt(done, total):
        steps.append(done)
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        parity(BAYES, reference.load("outings"), folds=3, progress=interrupt)
    assert max(steps) == 4


def test_mulan_does_not_see_the_columns_that_are_no_features(tmp_path):
    reference.load("outings").save(tmp_path / "outings.arff")
    data = pm.load(tmp_path / "outings.arff", ignore=reference.load("outings").feature_names[:2])
    assert parity(BAYES, data, folds=2).agrees


def test_data_that_mulan_would_misread_is_refused():
    train, test = split("outings")
    backwards = np.arange(test.n_labels)[::-1]
    with pytest.raises(pm.DataError, match="in the order of their columns"):
        parity(BAYES, train, test.select_labels(backwards))
