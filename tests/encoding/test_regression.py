"""Pipelines that end in a regressor, wherever a learner is taken."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict

import pymulan as pm
from pymulan.cli import main
from tests.encoding.tables import trees

PIPELINE = "make_pipeline(TableEncoder(), SingleTargetRegressor(Ridge()))"
X, LABELS = trees()
Y = pd.DataFrame({"price": 10.0 * LABELS.oak + 3 * LABELS.wet, "age": 2 * X.height})
DATA = pm.MultiLabelInstances.from_arrays(X, Y)


def run(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    assert not ended.value.code


@pytest.mark.parametrize("is_searched", [False, True])
def test_the_evaluator_gives_what_scikit_learn_gives(is_searched):
    model = pm.make_learner(PIPELINE)
    if is_searched:
        model = GridSearchCV(model, {"singletargetregressor__estimator__alpha": [0.1, 9]}, cv=2)
    result = pm.Evaluator().cross_validate(model, DATA, folds=KFold(3))
    expected = cross_val_predict(model, X, Y, cv=KFold(3))
    np.testing.assert_allclose(result.output.values, expected)
    assert result.mean["Macro RelRMSE"] < 0.5


def test_a_fitted_pipeline_brings_its_training_means():
    model = pm.make_learner(PIPELINE).fit(X, Y)
    alone, with_training = (pm.Evaluator().evaluate(model, DATA, train) for train in (None, DATA))
    assert alone.measures["Macro RelRMSE"] == with_training.measures["Macro RelRMSE"] < 0.5


def test_the_commands_evaluate_train_and_predict(tmp_path, capsys):
    table, model, out = (tmp_path / name for name in ("trees.csv", "trees.model", "out.csv"))
    X.join(Y).to_csv(table, index=False)
    run("evaluate", table, "--labels", 2, "--learner", PIPELINE, "--folds", 2)
    assert "Macro RelRMSE" in capsys.readouterr().out
    run("train", table, "--labels", 2, "--learner", PIPELINE, "--out", model)
    run("predict", model, table, "--out", out)
    expected = pm.make_learner(PIPELINE).fit(X, Y).predict(X)
    np.testing.assert_allclose(pd.read_csv(out)[["price", "age"]], expected, atol=1e-3)
    assert pm.load_model(model).score(X, Y[["age", "price"]]) > 0.9


def test_a_study_runs_it(tmp_path):
    X.join(Y).to_csv(tmp_path / "trees.csv", index=False)
    study = 'datasets = [{ path = "trees.csv", labels = 2 }]\nfolds = 2\n'
    (tmp_path / "study.toml").write_text(f'{study}learners.ridge = "{PIPELINE}"\n')
    results = pm.run_study(tmp_path / "study.toml", tmp_path / "out")
    assert results.mean("Macro RelRMSE")["ridge"].item() < 0.5


def test_labels_are_refused():
    with pytest.raises(pm.DataError, match="is for regression"):
        pm.Evaluator().cross_validate(pm.make_learner(PIPELINE), pm.load("outings"), folds=2)
