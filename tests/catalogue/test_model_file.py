import io
import json
import os
import pickle
import re
import threading
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import pymulan as pm
from pymulan._util._files import user_path
from pymulan.catalogue import _model_file
from pymulan.catalogue._stored_types import is_trusted
from tests import learners


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "outings.pymulan"
    learner = pm.BinaryRelevance(pm.NaiveBayes()).build(pm.load("outings"))
    learner.save(path)
    return path, learner


def rewritten(path, destination, **members):
    with zipfile.ZipFile(path) as archive:
        content = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(destination, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, original in content.items():
            archive.writestr(name, members.get(name.partition(".")[0], original))
    return destination


def test_the_manifest_has_the_version_and_the_schema(saved):
    manifest = json.loads(zipfile.ZipFile(saved[0]).read("manifest.json"))
    assert manifest["format_version"] == 2
    assert manifest["learner"] == "BinaryRelevance(NaiveBayes())"
    assert manifest["features"][-1]["values"] == ["clear", "cloudy", "rain"]
    assert manifest["labels"][0] == "hiking"


@pytest.mark.parametrize(
    "expression",
    [
        "RandomLabel(SMO())",
        "LabelPowerset(SMO('-M -K \"RBFKernel -G 0.1\"'))",
        "MLkNN()",
        "BinaryRelevance(SVC())",
        "BinaryRelevance(HistGradientBoostingClassifier(max_iter=3))",
        "BinaryRelevance(KNeighborsClassifier())",
        "BinaryRelevance(MLPClassifier((2,), tol=1))",
        "BinaryRelevance(GradientBoostingClassifier(n_estimators=3))",
        "ScikitLearner(make_pipeline(LabelPowersetSelector(k=4), RAkEL(LabelPowerset(J48()))))",
    ],
)
@pytest.mark.parametrize("name", ["outings", "topics"])
def test_round_trip(expression, name, tmp_path):
    data = pm.load(name)
    learner = pm.make_learner(expression).build(data)
    pm.save(learner, tmp_path / "model")
    loaded = pm.load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(data), learner.predict_proba(data))


def test_an_unfitted_model_is_refused(tmp_path):
    with pytest.raises(NotFittedError):
        pm.save(pm.BinaryRelevance(), tmp_path / "model")


def test_a_failed_write_leaves_the_old_file_whole(saved, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("disk full")

    (tmp_path / "model").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="disk full"):
        saved[1].save(tmp_path / "model")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "content", [b"", b"@relation x", pickle.dumps([1]), skops.io.dumps([1])], ids=range(4)
)
def test_a_foreign_file(content, tmp_path):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(pm.ModelFileError, match="not a pymulan model file"):
        pm.load_model(tmp_path / "model")


def test_a_newer_file(saved, tmp_path):
    manifest = json.dumps({"format": "pymulan-model", "format_version": 3})
    with pytest.raises(pm.ModelFileError, match=r"format 3, newer.*upgrade"):
        pm.load_model(rewritten(saved[0], tmp_path / "model", manifest=manifest))


@given(share=st.floats(0.01, 0.99), truncate=st.booleans())
def test_a_damaged_file_is_refused_or_still_whole(saved, share, truncate):
    content = bytearray(saved[0].read_bytes())
    place = int(share * len(content))
    content[place] ^= 0xFF
    damaged = saved[0].with_suffix(".damaged")
    damaged.write_bytes(content[:place] if truncate else content)
    try:
        loaded = pm.load_model(damaged)
    except pm.ModelFileError:
        return
    assert not truncate
    data = pm.load("outings")
    np.testing.assert_array_equal(loaded.predict_proba(data), saved[1].predict_proba(data))


@pytest.mark.parametrize("function", [os.system, user_path, pm.load])
def test_functions_are_not_trusted_even_our_own(function, saved, tmp_path):
    model = skops.io.dumps(make_pipeline(FunctionTransformer(function)))
    path = rewritten(saved[0], tmp_path / "model", model=model)
    name = "pymulan.load" if function is pm.load else f"{function.__module__}.{function.__name__}"
    with pytest.raises(pm.ModelFileError, match=name):
        pm.load_model(path)
    assert pm.load_model(path, trusted=[name])[0].func is function


def test_a_foreign_class_is_not_trusted_under_a_name_that_we_import():
    assert is_trusted("pymulan.data.Schema")
    assert not is_trusted("pymulan._util._files.Path")
    assert not is_trusted("sklearn.base.defaultdict")


@pytest.mark.java
def test_a_java_model_needs_the_users_trust(tmp_path):
    data = pm.load("outings")
    learner = pm.BinaryRelevance(pm.WekaClassifier("J48")).build(data)
    learner.save(tmp_path / "model")
    with pytest.raises(pm.ModelFileError, match="JavaModel"):
        pm.load_model(tmp_path / "model")
    loaded = pm.load_model(tmp_path / "model", trusted=["pymulan_interop._java_model.JavaModel"])
    np.testing.assert_array_equal(loaded.predict_proba(data), learner.predict_proba(data))


def test_the_unpacked_size_is_limited(saved, tmp_path, monkeypatch):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("schema.json", " " * 2_000_000)
    monkeypatch.setattr(_model_file, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(pm.ModelFileError, match="unpacks to 2,000,000 bytes"):
        pm.load_model(rewritten(saved[0], tmp_path / "model", model=inner.getvalue()))


def members_of(path):
    with zipfile.ZipFile(path) as outer, zipfile.ZipFile(outer.open("model.skops")) as inner:
        return {name: inner.read(name) for name in inner.namelist()}


def test_a_file_names_no_module_of_ours(tmp_path):
    learner = pm.make_learner("make_pipeline(LabelPowersetSelector(k=4), HOMER(ClassifierChain()))")
    pm.save(learner.fit(*pm.load("outings").to_frames()), tmp_path / "model")
    text = members_of(tmp_path / "model")["schema.json"].decode()
    assert set(re.findall(r'"__module__": "(pymulan[^"]*)"', text)) == {"pymulan"}


@pytest.mark.parametrize(
    "expression",
    ["RAkEL(BinaryRelevance(NaiveBayes()), 8)", "EnsembleOfClassifierChains()", "RAkEL(MLkNN())"],
)
def test_a_column_is_declared_once_for_all_members(expression, tmp_path):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(40, 200))).add_prefix("x").assign(never_tested=0.0)
    data = pm.MultiLabelInstances.from_arrays(X, random.integers(0, 2, (40, 6)))
    learner = pm.make_learner(expression).build(data)
    learner.save(tmp_path / "model")
    content = b"".join(members_of(tmp_path / "model").values())
    assert content.count(b"never_tested") == 1
    assert len(content) < 2_000_000
    np.testing.assert_array_equal(pm.load_model(tmp_path / "model").predict(X), learner.predict(X))


@pytest.mark.parametrize("name", [name for name in learners.NAMES if name != "ScikitLearner"])
def test_a_default_learner_holds_nothing_of_scikit_learns(name, tmp_path):
    learner = learners.make(name)
    learner.build(learners.data_for(learner)).save(tmp_path / "model")
    assert b'"__module__": "sklearn' not in members_of(tmp_path / "model")["schema.json"]


X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["p", "q", "r"])
Y = pd.DataFrame({"a": X.p > 0, "b": X.q > 0}).astype(int)


def reloaded(model, folder):
    pm.save(model.fit(X, Y), folder / "model")
    loaded = pm.load_model(folder / "model")
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    return loaded


@pytest.mark.parametrize("splitter", [pm.IterativeStratification, pm.LabelPowersetStratification])
def test_a_search_with_our_splitter_and_scorer(splitter, tmp_path):
    grid, scorer = {"estimator__var_smoothing": [1e-9, 1e-3]}, pm.scorer("Ranking Loss")
    search = GridSearchCV(pm.BinaryRelevance(GaussianNB()), grid, scoring=scorer, cv=splitter(2, 7))
    assert repr(reloaded(search, tmp_path).cv) == repr(search.cv)


@pytest.mark.parametrize(
    "columns",
    [X.columns[1:], pd.Index([1, 2]), X.columns.to_series() != "p"],
    ids=["names", "places", "mask"],
)
def test_columns_chosen_by_pandas_objects(columns, tmp_path):
    chooser = make_column_transformer((StandardScaler(), columns))
    loaded = reloaded(make_pipeline(chooser, pm.BinaryRelevance(GaussianNB())), tmp_path)
    assert chooser.transformers[0][2] is columns
    assert loaded.fit(X, Y)[0].transform(X).shape == (40, 2)


def test_scikit_learns_score_functions_need_no_trust(tmp_path):
    numbers = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include=np.number))
    )
    base = make_pipeline(SelectKBest(k=2), GaussianNB())
    pipeline = make_pipeline(numbers, pm.BinaryRelevance(base))
    reloaded(GridSearchCV(pipeline, {}, scoring="f1_micro", cv=2), tmp_path)
    assert not is_trusted("sklearn.datasets._openml.fetch_openml")


def doubled(rows):
    return 2 * rows


def namesake_of_doubled():
    def doubled(rows):
        return 3 * rows

    return doubled


class Keeping(GaussianNB):
    def __init__(self, kept=None):
        super().__init__()
        self.kept = kept


@pytest.mark.parametrize(
    ("kept", "message"),
    [
        (lambda rows: rows, "holds <lambda>.*top of a module"),
        (namesake_of_doubled(), r"holds namesake_of_doubled\.<locals>\.doubled"),
        (partial(lambda rows: rows), r"Keeping\.kept \(of type partial\).*lambda"),
        ({(1, 2): 3}, r"Keeping\.kept \(of type dict\)"),
        ({False: 1, True: 5}, "with the key False"),
        (threading.Lock(), r"Keeping\.kept \(of type lock\)"),
    ],
    ids=range(6),
)
def test_what_could_not_be_loaded_is_refused_when_saving(kept, message, tmp_path):
    model = make_pipeline(StandardScaler(), Keeping(kept)).fit(X, Y.a)
    (tmp_path / "model").write_text("old")
    with pytest.raises(pm.ModelFileError, match=f"cannot be saved: .*{message}"):
        pm.save(model, tmp_path / "model")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "_MAX_MANIFEST_BYTES"])
def test_saving_and_loading_have_the_same_limits(limit, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(_model_file, limit, 500)
    for step in (lambda: pm.load_model(saved[0]), lambda: saved[1].save(tmp_path / "model")):
        with pytest.raises(pm.ModelFileError, match="the limit is 500"):
            step()
    assert not list(tmp_path.iterdir())


def test_saving_names_the_types_that_loading_must_trust(saved, tmp_path, caplog):
    caplog.set_level("INFO", "pymulan.models")
    saved[1].save(tmp_path / "model")
    pm.save(FunctionTransformer(os.getcwd).fit(X), tmp_path / "model")
    assert caplog.messages == [f"note: to load this model, trust {os.name}.getcwd"]


def test_a_files_names_are_spelled_out_in_errors(saved, tmp_path):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        for name, member in members_of(saved[0]).items():
            archive.writestr(name, member.replace(b'"NaiveBayes"', rb'"\u001b[2J"'))
    with pytest.raises(pm.ModelFileError, match=r"could run code: pymulan\.\\x1b\[2J"):
        pm.load_model(rewritten(saved[0], tmp_path / "model", model=inner.getvalue()))


def test_the_home_folder(saved, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    saved[1].save("~/mine")
    assert (tmp_path / "mine").is_file()
    assert repr(pm.load_model("~/mine")) == repr(saved[1])
