"""Models that Java Mulan saved, read without Java."""

import gzip
import io
import json
import struct
import sys
import tracemalloc
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

import pymulan as pm
from pymulan.catalogue import expression_of
from pymulan.catalogue._contents import objects_in
from pymulan.cli import main
from tests.parity.java_models import FOLDER, READ, REFUSED
from tests.reference import assert_same_output, load, recorded_bipartition

REFERENCE = FOLDER.parent / "reference-2" / "models"
RUNS = {run["file"]: run for run in json.loads((REFERENCE / "models.json").read_text())["models"]}
MORE_RUNS = json.loads(gzip.decompress((FOLDER / "runs.json.gz").read_bytes()))
# Our NaiveBayes computes the normal distribution to ten digits.
TOLERANCE = 1e-9


def sample(run, split):
    return load(run[split].split("/")[1], split)


def generated(name, split, folder):
    path = folder / f"{split}.arff"
    path.write_text(MORE_RUNS[name][split], encoding="utf-8")
    return pm.load(path, labels=MORE_RUNS[name]["labels"], keep="id" if "dates" in name else None)


@cache
def stream(name):
    return gzip.decompress((FOLDER / f"{name}.model.gz").read_bytes())


def opened(content, folder):
    (folder / "java.model").write_bytes(content)
    return pm.load_model(folder / "java.model")


@pytest.mark.parametrize("file", RUNS)
def test_a_model_predicts_as_in_java_and_can_be_saved_as_ours(file, tmp_path):
    run, model = RUNS[file], pm.load_model(REFERENCE / file)
    test = sample(run, "test")
    assert_same_output(model.make_prediction(test), run, TOLERANCE)
    assert model.label_names_ == test.label_names
    model.save(tmp_path / "ours.model")
    assert_same_output(pm.load_model(tmp_path / "ours.model").make_prediction(test), run, TOLERANCE)


@pytest.mark.parametrize("file", RUNS)
def test_a_clone_learns_the_same_again(file):
    run = RUNS[file]
    again = clone(pm.load_model(REFERENCE / file)).build(sample(run, "train"))
    assert_same_output(again.make_prediction(sample(run, "test")), run, TOLERANCE)


@pytest.mark.parametrize("name", READ)
def test_other_options_and_awkward_data(name, tmp_path):
    model, test = pm.load_model(FOLDER / f"{name}.model.gz"), generated(name, "test", tmp_path)
    assert expression_of(model) == expression_of(pm.as_mulan(pm.make_learner(READ[name][2])))
    assert_same_output(model.make_prediction(test), MORE_RUNS[name], TOLERANCE)
    model.save(tmp_path / "ours.model")
    ours = pm.load_model(tmp_path / "ours.model")
    assert_same_output(ours.make_prediction(test), MORE_RUNS[name], TOLERANCE)


def test_a_tree_deeper_than_pythons_stack_leaves_the_limit_as_it_was():
    limit, model = sys.getrecursionlimit(), pm.load_model(FOLDER / "br-j48-deep.model.gz")
    assert "|   " * 190 in pm.J48.trees_to_text(model.models_)[0]
    assert sys.getrecursionlimit() == limit


def test_trees_print_as_those_fitted_here():
    file = "br-j48-outings.model"
    fitted = pm.BinaryRelevance().build(sample(RUNS[file], "train"))
    imported = pm.load_model(REFERENCE / file)
    assert pm.J48.trees_to_text(imported.models_) == pm.J48.trees_to_text(fitted.models_)


@pytest.mark.parametrize("base", ["j48", "naivebayes", "smo"])
def test_binary_relevance_leaves_its_training_rows_behind(base):
    model, n_rows = (
        pm.load_model(REFERENCE / f"br-{base}-outings.model"),
        len(load("outings", "train")),
    )
    arrays = [item for item in objects_in(model) if isinstance(item, np.ndarray)]
    assert 0 < max(array.size for array in arrays) < n_rows


def test_the_command_predicts_with_one(tmp_path, capsys):
    name = "br-j48-dates"
    (tmp_path / "new.arff").write_text(MORE_RUNS[name]["test"], encoding="utf-8")
    with pytest.raises(SystemExit, match="0"):
        main(["predict", str(FOLDER / f"{name}.model.gz"), str(tmp_path / "new.arff")])
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    decisions = table[MORE_RUNS[name]["labels"]]
    np.testing.assert_array_equal(decisions, recorded_bipartition(MORE_RUNS[name]))


@pytest.mark.parametrize("name", REFUSED)
def test_what_has_no_counterpart_is_refused_by_name(name):
    with pytest.raises(pm.ModelFileError, match=f"cannot read: .*{REFUSED[name][2]}"):
        pm.load_model(FOLDER / f"{name}.model.gz")


@pytest.mark.parametrize(
    ("field", "owner"),
    [
        ("m_AttributeInfo", "weka.core.Attribute"),
        ("m_splitPoint", "weka.classifiers.trees.j48.C45Split"),
        ("correspondence", "mulan.classifier.transformation.BinaryRelevance"),
    ],
)
def test_another_layout_is_refused_by_name(field, owner, tmp_path):
    content = stream("br-j48-dates").replace(field.encode(), field.upper().encode())
    with pytest.raises(pm.ModelFileError, match=f"{owner} in the layout .* {field.upper()}"):
        opened(content, tmp_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xac\xed\x00\x05", "truncated"),
        (b"\xac\xed\x00\x05t\x00\x02hi", "no object"),
        (gzip.compress(b"@relation r"), "not a pymulan model file"),
        (gzip.compress(stream("brknn"))[:500], "cut short"),
    ],
    ids=["header alone", "a string", "other gzip", "cut gzip"],
)
def test_what_is_no_model_is_refused(content, message, tmp_path):
    with pytest.raises(pm.ModelFileError, match=message):
        opened(content, tmp_path)


def test_a_length_that_the_file_cannot_hold_takes_no_memory(tmp_path):
    array = b"\xac\xed\x00\x05ur\x00\x02[D" + bytes(8) + b"\x02\x00\x00xp"
    opened(stream("lp-one-labelset"), tmp_path)
    tracemalloc.start()
    with pytest.raises(pm.ModelFileError, match="truncated"):
        opened(array + struct.pack(">i", 2**31 - 1), tmp_path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1 << 20


def test_weights_with_which_calibration_would_never_settle_are_refused(tmp_path):
    name = "lp-smo-quadratic"
    total = pm.load_model(FOLDER / f"{name}.model.gz").model_.calibration.totals.max()
    before, _, after = stream(name).rpartition(struct.pack(">d", total))
    with pytest.raises(pm.ModelFileError, match=r"damaged.*weights"):
        opened(before + struct.pack(">d", 1e300) + after, tmp_path)


MUTATED = st.sampled_from(
    [
        "cc-j48-binary",
        "cc-naivebayes-sparse",
        "cc-smo-calibrated",
        "br-smo-rbf",
        "cc-naivebayes-intervals",
        "lp-naivebayes-densities",
        "rakel-br",
        "mlknn-sparse",
    ]
)
WORDS = [b"\0", b"\1", b"\xff", b"p", b"\x7f\xff\xff\xff", b"\xff" * 4, b"\x7f\xf0", b"q\0~\0\x09"]


@given(name=MUTATED, share=st.floats(0.001, 0.9999))
def test_a_cut_file_says_so(tmp_path_factory, name, share):
    content = stream(name)
    with pytest.raises(pm.ModelFileError, match=r"truncated.*it ends"):
        opened(content[: int(len(content) * share)], tmp_path_factory.getbasetemp())


@settings(max_examples=100)
@given(name=MUTATED, seed=st.integers(0, 2**32), word=st.sampled_from(WORDS))
def test_a_damaged_file_is_refused_or_is_a_sound_model(tmp_path_factory, name, seed, word):
    content, random = bytearray(stream(name)), np.random.default_rng(seed)
    place = random.integers(2, len(content) - len(word))
    content[place : place + len(word)] = word
    try:
        model = opened(content, tmp_path_factory.getbasetemp())
    except pm.ModelFileError:
        return
    n_values = model.attributes_.n_values
    rows = np.floor(random.random((20, len(n_values))) * np.where(n_values, n_values, 50))
    rows[random.random(rows.shape) < 0.2] = np.nan
    with np.errstate(all="ignore"):
        assert model.predict(rows).shape == (20, len(model.label_names_))
