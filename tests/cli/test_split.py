"""A folder holds one split of a data set."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import pymulan as pm


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_overwriting_removes_every_earlier_fold_and_nothing_else(pymulan, tmp_path):
    (tmp_path / "outings-notes.csv").write_text("mine")
    assert pymulan("split", "outings", "--out", ".", "--folds", 10).status == 0
    again = ["split", "outings", "--out", ".", "--folds", 2, "--format", "csv"]
    assert "outings-01-test.arff exists" in pymulan(*again).err
    assert pymulan(*again, "--overwrite").status == 0
    folds = {f"outings-{fold}-{part}.csv" for fold in (1, 2) for part in ("train", "test")}
    assert contents(tmp_path).keys() == folds | {"outings-notes.csv"}


def test_a_split_that_fails_leaves_the_earlier_one(pymulan, tmp_path):
    data = pm.load("outings")
    replace(data, weights=np.full(len(data), 2.0)).save(tmp_path / "walks.arff")
    assert pymulan("split", "walks.arff", "--folds", 3).status == 0
    before = contents(tmp_path / "walks-folds")
    again = ["split", "walks.arff", "--folds", 2, "--format", "csv", "--overwrite"]
    assert "row weights" in pymulan(*again).err
    assert contents(tmp_path / "walks-folds") == before
    assert pymulan(*again, "--write", "lossy=true").status == 0


def test_an_input_among_the_earlier_files_is_kept(pymulan, tmp_path):
    assert pymulan("split", "outings", "--out", ".", "--folds", 3).status == 0
    ended = pymulan("split", "outings", "--out", ".", "--xml", "outings-3-test.xml", "--overwrite")
    assert "outings-3-test.xml is an input" in ended.err


def test_an_error_names_the_fold_and_not_where_it_was_staged(pymulan):
    data = pm.load("outings")
    replace(data, weights=np.arange(len(data)) + 1.0).save("weighted.arff")
    ended = pymulan("split", "weighted.arff", "--folds", 2, "--format", "csv", "--out", "folds")
    assert ended.status == 2
    assert ended.err.startswith(f"error: {Path('folds', 'weighted-1-train.csv')}: it cannot hold")
