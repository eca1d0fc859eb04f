"""LightGBM's and XGBoost's classifiers, by name."""

import re
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pymulan as pm
from pymulan.catalogue import expression_of
from pymulan.catalogue._boosters import BOOSTERS
from pymulan.cli import main
from pymulan.experiment._study_file import read_study

every_booster = pytest.mark.parametrize("name", BOOSTERS)
pytestmark = pytest.mark.filterwarnings("error")


def booster(name, options=""):
    return pm.make_learner(f"BinaryRelevance({name}(n_estimators=20, n_jobs=1, {options}))")


def table(n_rows=200):
    """Names that both libraries refuse, a missing value, and two labels that never vary."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(n_rows, 2)), columns=["speed [rpm]", 'a<b: "c", {d}'])
    X["kind"] = random.choice(["x", "y", "z"], n_rows)
    Y = pd.DataFrame({"fast": X["speed [rpm]"] > 0, "zed": X["kind"] == "z", "no": 0, "yes": 1})
    X.iloc[::9, 1] = np.nan
    return X, Y.astype(int)


@every_booster
def test_an_expression_keeps_its_parameters(name):
    expression = f"BinaryRelevance({name}(max_bin=63, max_depth=2, n_estimators=7))"
    assert expression_of(pm.make_learner(expression)) == expression
    assert expression_of(pm.make_learner(name)) == f"{name}()"


@every_booster
def test_a_misspelling_is_refused_although_the_library_would_take_it(name):
    with pytest.raises(ValueError, match="did you mean 'max_depth'"):
        pm.make_learner(f"{name}(max_dept=2)")
    with pytest.raises(ValueError, match=f"did you mean '{name}'"):
        pm.make_learner(name[:-1])


@every_booster
def test_the_error_says_what_to_install(name, monkeypatch):
    monkeypatch.setitem(sys.modules, BOOSTERS[name], None)
    with pytest.raises(ValueError, match=f"pip install {BOOSTERS[name]}"):
        pm.make_learner(f"BinaryRelevance({name}())")


@every_booster
def test_sparse_rows_are_learnt_quietly_and_alike_each_time(name, capfd):
    X = sparse.random_array((200, 8), density=0.4, format="csr", rng=np.random.default_rng(0))
    Y = (X[:, :2].toarray() > 0).astype(int)
    first, second = (booster(name, "colsample_bytree=0.7").fit(X, Y) for _ in range(2))
    np.testing.assert_array_equal(first.predict(X), Y)
    np.testing.assert_array_equal(first.predict_proba(X), second.predict_proba(X.toarray()))
    assert capfd.readouterr() == ("", "")


@every_booster
def test_row_weights_count(name):
    X, Y = np.zeros((100, 1)), np.repeat([[1, 0], [0, 1]], 50, axis=0)
    model = booster(name, "max_depth=1").fit(X, Y, sample_weight=np.repeat([9, 1], 50))
    np.testing.assert_allclose(model.predict_proba(X[:1]), [[0.9, 0.1]], atol=0.01)


@every_booster
@pytest.mark.parametrize("absent", range(3))
def test_a_class_that_no_row_has_leaves_the_others_in_their_places(name, absent):
    classes = np.repeat(np.delete(np.arange(3), absent), 50)
    X, Y = classes[:, None].astype(float), np.eye(3, dtype=int)[classes]
    model = pm.make_learner(f"MultiClassLearner({name}(n_estimators=20, n_jobs=1))").fit(X, Y)
    ranking = model.make_prediction(X).ranking
    np.testing.assert_array_equal(ranking.argmin(axis=1), classes)
    assert (ranking[:, absent] == 3).all()


def test_lightgbm_speaks_if_asked_to(capfd):
    booster("LGBMClassifier", "verbose=1").fit(*table())
    assert "[LightGBM]" in capfd.readouterr().out


@every_booster
def test_the_commands_evaluate_train_and_predict(name, tmp_path, monkeypatch, capfd):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(arguments))
        return ended.value.code, "".join(capfd.readouterr())

    monkeypatch.chdir(tmp_path)
    X, Y = table()
    X.join(Y).to_csv("table.csv", index=False)
    given = "table.csv", "--labels", "4", "--learner", expression_of(booster(name))
    status, said = run("evaluate", *given, "--folds", "2")
    assert status == 0
    assert "[LightGBM]" not in said
    status, said = run("train", *given, "--out", "model")
    assert status == 0
    types = re.search("to load this model, trust (.*)", said)[1].split(", ")
    status, said = run("predict", "model", "table.csv")
    assert status != 0
    assert "--trust" in said
    trust = [f"--trust={kind}" for kind in types]
    assert run("predict", "model", "table.csv", "--out", "out.csv", *trust)[0] == 0
    assert (pd.read_csv("out.csv")[Y.columns] == Y).to_numpy().mean() > 0.99


@every_booster
def test_an_upgrade_changes_the_study_keys_of_that_booster_alone(name, tmp_path, monkeypatch):
    file = tmp_path / "study.toml"
    file.write_text('datasets = ["outings"]\nfolds = 2')
    learners = {each: booster(each) for each in BOOSTERS}
    before = read_study(file, learners=learners).plan.keys["outings"]
    monkeypatch.setattr(f"{BOOSTERS[name]}.__version__", "99.0")
    after = read_study(file, learners=learners).plan.keys["outings"]
    assert [each for each in BOOSTERS if before[each] != after[each]] == [name]
