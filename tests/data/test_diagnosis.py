import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pymulan as pm
from pymulan.data._diagnosis import diagnose

from_arrays = pm.MultiLabelInstances.from_arrays
Y = np.tile([[1, 0], [0, 1]], (20, 1))


@pytest.mark.parametrize("name", ["outings", "instruments", "landscapes"])
def test_sound_data_gets_no_warning(name):
    assert diagnose(pm.load(name, split="train"), 2, pm.load(name, split="test")) == []


def test_identifiers_but_not_measurements():
    draw = np.random.default_rng(0)
    columns = {
        "serial": draw.permutation(40) + 1000,
        "code": [f"c{i}" for i in range(40)],
        "user_id": draw.permutation(10**5)[:40],
        "income": draw.permutation(10**5)[:40],
        "height": draw.normal(size=40) * 100,
    }
    named = [warning.split("'")[1] for warning in diagnose(from_arrays(pd.DataFrame(columns), Y))]
    assert named == ["serial", "code", "user_id"]


@pytest.mark.parametrize("storage", [np.array, sparse.csr_array])
def test_constant_columns(storage):
    X = storage([[0, 2, np.nan, 1, 3], [0, 2, np.nan, 0, np.nan]])
    assert diagnose(from_arrays(X, Y[:2])) == ["4 features are constant: 'x0', 'x1', 'x2', 'x4'"]


def test_rare_and_constant_labels():
    labels = [[0, 1, 1, 1], [0, 1, 0, 1], [0, 1, 0, 0]]
    never, always, rare = diagnose(from_arrays([[1], [2], [3]], labels), folds=2)
    assert (never, always) == ("1 label is never true: 'y0'", "1 label is always true: 'y1'")
    assert rare.startswith("1 label is too rare for 2 folds")
    assert rare.endswith(": 'y2'")


@pytest.mark.parametrize("name", ["outings", "topics", "landscapes"])
def test_overlap_is_counted(name):
    data = pm.load(name)
    *_, warning = diagnose(data.take(slice(60)), test=data.take(slice(53, 80)))
    assert warning.startswith("7 of the 27 test examples also stand in the training data")


def test_overlap_needs_the_same_cells_in_any_storage():
    train = from_arrays([[1, 2], [0, np.nan], [3, 4]], Y[:3])
    test = from_arrays(sparse.csr_array([[2, 1], [0, -np.nan], [3, 4]]), [[1, 0], [0, 1], [1, 1]])
    assert diagnose(train, test=test)[0].startswith("1 of the 3")


@pytest.mark.public_data
def test_genbase_has_an_identifier():
    assert "'protein' looks like an identifier" in diagnose(pm.load("genbase"))[0]
