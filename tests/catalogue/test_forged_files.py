"""A model file whose arrays do not fit together is refused before compiled code follows them."""

import copy
from functools import cache
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm

POLYNOMIAL = "BinaryRelevance(SMO(exponent=2, calibrate=True))"


@cache
def fitted(expression, sample="outings"):
    return pm.make_learner(expression).build(pm.load(sample).take(slice(80)))


def changed(model, place, change):
    """A copy of the model, with the array at a dotted place changed."""
    model = holder = copy.deepcopy(model)
    *owners, name = place.split(".")
    for owner in owners:
        holder = getattr(holder, owner)
    vars(holder)[name] = change(getattr(holder, name).copy())
    return model


def forged(model, place, change, path):
    """The file of a changed model, which `save` writes only without its trial of loading."""
    with mock.patch("pymulan.catalogue._model_file._rebuilt"):
        pm.save(changed(model, place, change), path)
    return path


def setting(value, field=None, place=0):
    def change(array):
        (array if field is None else array[field]).flat[place] = value
        return array

    return change


def shortened(axis=0):
    return lambda array: np.delete(array, -1, axis)


@pytest.mark.parametrize(
    ("expression", "place", "change"),
    [
        ("BinaryRelevance()", "models_.nodes", setting(10**6, "first_child")),
        ("BinaryRelevance()", "models_.nodes", setting(0, "first_child")),
        ("BinaryRelevance()", "models_.nodes", setting(10**6, "column")),
        ("BinaryRelevance()", "models_.nodes", setting(-1, "column")),
        ("BinaryRelevance()", "models_.nodes", setting(1, "n_branches")),
        ("BinaryRelevance()", "models_.nodes", setting(10**6, "stop")),
        ("BinaryRelevance()", "models_.nodes", shortened()),
        ("BinaryRelevance()", "models_.tallies", setting(2, "label")),
        ("BinaryRelevance()", "models_.node_starts", setting(10**6, place=1)),
        ("BinaryRelevance()", "models_.tally_starts", lambda starts: starts[[0, -1]]),
        ("BinaryRelevance(NaiveBayes())", "models_.means", shortened(1)),
        ("BinaryRelevance(NaiveBayes())", "models_.probabilities", shortened(2)),
        ("BinaryRelevance(NaiveBayes())", "models_.priors", shortened()),
        ("BinaryRelevance(SMO())", "models_.machines.normals", shortened(1)),
        ("BinaryRelevance(SMO())", "models_.has_rows", shortened()),
        (POLYNOMIAL, "models_.machines.sources", setting(10**6)),
        (POLYNOMIAL, "models_.machines.starts", setting(10**6, place=1)),
        (POLYNOMIAL, "models_.machines.pairs.members", setting(-1)),
        (POLYNOMIAL, "models_.calibration.totals", shortened()),
        ("MultiLabelRandomForest(3)", "forest_.children", setting(10**6)),
        ("MultiLabelRandomForest(3)", "forest_.children", setting(0)),
        ("MultiLabelRandomForest(3)", "forest_.columns", setting(10**6)),
        ("MultiLabelRandomForest(3)", "forest_.frequencies.indices", setting(10**6)),
        ("MLkNN()", "search_.scaling.lows", shortened()),
        ("MLkNN()", "search_.training.matrix", setting(7, place=-1)),
        ("DMLkNN()", "counts_", shortened()),
        ("BRkNN()", "votes_.data", setting(np.nan)),
        ("BPMLL(epochs=1)", "weights_", shortened()),
    ],
)
def test_loading_refuses(expression, place, change, tmp_path):
    path = forged(fitted(expression), place, change, tmp_path / "model")
    with pytest.raises(pm.ModelFileError, match="cannot be rebuilt"):
        pm.load_model(path)


def test_sparse_rows_are_checked_before_they_are_used(tmp_path):
    place = "search_.training.matrix.indptr"
    path = forged(fitted("MLkNN()", "topics"), place, setting(10**8, place=1), tmp_path / "model")
    with pytest.raises(pm.ModelFileError, match="cannot be rebuilt"):
        pm.load_model(path)


def test_saving_refuses_too_and_names_the_part(tmp_path):
    place = "search_.training.matrix.indptr"
    model = changed(fitted("MLkNN()", "topics"), place, setting(10**8, place=1))
    with pytest.raises(pm.ModelFileError, match=r"cannot be saved: MLkNN\.search_"):
        pm.save(model, tmp_path / "model")


@pytest.mark.parametrize("base", ["J48()", "NaiveBayes()", "SMO()"])
def test_base_models_refuse_other_columns(base):
    models = fitted(f"BinaryRelevance({base})").models_
    with pytest.raises(ValueError, match="do not fit together"):
        models.distributions(pm.load("topics").features)


@given(
    field=st.sampled_from(["first_child", "n_branches", "column", "start", "stop"]),
    place=st.integers(0, 20),
    value=st.integers(-3, 60),
)
def test_any_tree_that_loads_gives_probabilities(tmp_path_factory, field, place, value):
    path = tmp_path_factory.getbasetemp() / "forged"
    forged(fitted("BinaryRelevance()"), "models_.nodes", setting(value, field, place), path)
    try:
        model = pm.load_model(path)
    except pm.ModelFileError:
        return
    assert (model.predict_proba(pm.load("outings")) >= 0).all()
