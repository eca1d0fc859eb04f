import joblib
import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pymulan as pm


@pytest.fixture(scope="module")
def outings():
    return pm.load("outings")


def bayes():
    return pm.BinaryRelevance(pm.NaiveBayes())


def test_means_deviations_and_the_frame_come_from_the_folds(outings):
    done = []
    evaluator = pm.Evaluator(progress=lambda *counts: done.append(counts))
    result = evaluator.cross_validate(bayes(), outings, 3)
    folds = [fold["Coverage"] for fold in result.per_fold]
    expected = [np.mean(folds), np.std(folds), *folds]
    assert result.to_frame().loc["Coverage"].tolist() == pytest.approx(expected)
    picnic = [e.per_label["Macro-averaged AUC"]["picnic"] for e in result.evaluations]
    assert result.per_label_std["Macro-averaged AUC"]["picnic"] == pytest.approx(np.std(picnic))
    assert done == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_a_nan_stays_nan_and_says_why(outings):
    Y = outings.Y.copy()
    Y[1:, 4] = 0
    result = pm.Evaluator(zero_division=0).cross_validate(bayes(), outings.with_labels(Y), 3)
    assert np.isnan(result.mean["Macro-averaged AUC"])
    assert "'picnic'" in result.notes["Macro-averaged AUC"]
    assert result.notes.keys() == {name for name, value in result.mean.items() if np.isnan(value)}
    assert "Macro-averaged AUC: NaN±NaN\n" in str(result)


def test_more_labels_than_test_rows(outings):
    evaluation = pm.Evaluator().evaluate(bayes().build(outings), outings.take([0]))
    assert evaluation.measures["Mean Average Precision"] == 1
    assert np.isnan(evaluation.measures["Geometric Mean Average Precision"])


def test_measures_on_request(outings):
    evaluator = pm.Evaluator(measures=["ndcg@2", "hamming loss", "default"])
    names = list(evaluator.train_test(bayes(), outings, outings).measures)
    assert names[:3] == ["nDCG@2", "Hamming Loss", "Subset Accuracy"]
    with pytest.raises(ValueError, match="Hamming Loss needs a bipartition"):
        evaluator.train_test(pm.MultiClassLearner(pm.NaiveBayes()), outings, outings)


def test_the_ranking_tolerance_moves_ranking_measures_alone():
    test = pm.MultiLabelInstances.from_arrays([[0]], [[1, 0]])
    output = pm.MultiLabelOutput(confidences=np.array([[0.5 + 1e-9, 0.5]]))
    new, old = (pm.Evaluator(ranking_tolerance=t).measure(output, test).measures for t in (0, 1e-6))
    assert (new["OneError"], old["OneError"]) == (0, 1)
    assert new["Micro-averaged AUC"] == old["Micro-averaged AUC"] == 1


def test_test_labels_are_matched_by_name(outings):
    learner, evaluate = bayes().build(outings), pm.Evaluator().evaluate
    reordered = outings.select_labels([4, 2, 0, 1, 3])
    assert evaluate(learner, reordered).measures == evaluate(learner, outings).measures
    with pytest.raises(pm.DataError, match="lacks label 'picnic'"):
        evaluate(learner, outings.select_labels([0, 1, 2, 3]))


def test_nothing_is_measured_against_placeholders(outings):
    unlabelled = outings.with_labels(np.full_like(outings.Y, -1))
    learner = bayes().build(outings)
    assert list(learner.make_prediction(unlabelled).to_frame())[:5] == outings.label_names
    with pytest.raises(pm.DataError, match="nothing can be measured"):
        pm.Evaluator().evaluate(learner, unlabelled)


def test_processes_give_what_one_thread_gives(outings):
    with joblib.parallel_config(backend="loky"):
        parallel = pm.Evaluator(n_jobs=2).holdout(bayes(), outings, 0.3, repeats=2)
    assert parallel.per_fold == pm.Evaluator().holdout(bayes(), outings, 0.3, repeats=2).per_fold


def test_scikit_learn_estimators_pipelines_and_searches(outings):
    search = GridSearchCV(
        pm.RandomLabel(pm.NaiveBayes()),
        {"threshold": [0.2, 0.25]},
        scoring=pm.scorer("hamming loss"),
    )
    for estimator in (RandomForestClassifier(10), make_pipeline(StandardScaler(), bayes()), search):
        first, second = (pm.Evaluator().cross_validate(estimator, outings, KFold(2)) for _ in "12")
        assert first.mean["Micro-averaged AUC"] > 0.6
        assert first.per_fold == second.per_fold
    fitted = pm.Evaluator().evaluate(search.fit(*outings.to_frames()), outings)
    assert fitted.measures == pm.Evaluator().evaluate(search.best_estimator_, outings).measures


def test_a_base_learner_alone_is_refused_with_the_remedy(outings):
    with pytest.raises(ValueError, match=r"BinaryRelevance\(J48\(\)\)"):
        pm.Evaluator().cross_validate(pm.J48(), outings)


def test_the_hierarchy_reaches_a_scorer_through_the_label_frame():
    data = pm.load("instruments")
    learner = bayes().build(data)
    expected = pm.Evaluator().evaluate(learner, data).measures["Hierarchical Loss"]
    assert pm.scorer("Hierarchical Loss")(learner, *data.to_frames()) == -expected < 0
