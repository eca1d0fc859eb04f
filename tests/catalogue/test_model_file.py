import io
import json
import os
import pickle
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import pymulan as pm
from pymulan._util._files import write_text
from pymulan.catalogue import _model_file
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


@pytest.mark.parametrize("function", [os.system, write_text, pm.load])
def test_functions_are_not_trusted_even_our_own(function, saved, tmp_path):
    model = skops.io.dumps(make_pipeline(FunctionTransformer(function)))
    path = rewritten(saved[0], tmp_path / "model", model=model)
    name = "pymulan.load" if function is pm.load else f"{function.__module__}.{function.__name__}"
    with pytest.raises(pm.ModelFileError, match=name):
        pm.load_model(path)
    assert pm.load_model(path, trusted=[name])[0].func is function


def test_a_foreign_class_is_not_trusted_under_a_name_that_we_import():
    assert _model_file._is_trusted("pymulan.data.Schema")
    assert not _model_file._is_trusted("pymulan._util._files.Path")
    assert not _model_file._is_trusted("sklearn.base.defaultdict")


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
