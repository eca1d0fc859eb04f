"""MATLAB files, flat and with bags."""

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

import pymulan as pm
from pymulan.io import load_given_split
from tests.io.files import assert_same_cells, write

X = np.arange(20).reshape(5, 4) / 4
Y = np.array([[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 0, 1], [1, 0, 1]])
SIGNED = (2 * Y - 1).T.astype(np.int16)
PARTS = {
    "train_data": X[:3],
    "train_target": SIGNED[:, :3],
    "test_data": X[3:],
    "test_target": SIGNED[:, 3:],
}


def saved(folder, variables, name="set.mat"):
    savemat(folder / name, variables, do_compression=True)
    return folder / name


def cells(*bags):
    array = np.empty((len(bags), 1), dtype=object)
    for row, bag in enumerate(bags):
        array[row, 0] = bag
    return array


@pytest.mark.parametrize(
    "variables",
    [
        {"data": X, "target": SIGNED},
        {"Data": X, "Target": Y.T.astype(bool)},
        {"data": X, "targets": Y.astype(np.uint8), "note": "ignored"},
        {"data": sparse.csc_array(X), "target": sparse.csc_array(Y.T.astype(float))},
        PARTS,
    ],
)
def test_layouts(tmp_path, variables):
    data = pm.load(saved(tmp_path, variables))
    assert_same_cells(data, pm.MultiLabelInstances.from_arrays(X, Y))
    assert data.features.is_sparse == sparse.issparse(variables.get("data"))


def test_parts_within_a_file_and_beside_it(tmp_path):
    for part in ("train", "test"):
        variables = {"data": PARTS[f"{part}_data"], "target": PARTS[f"{part}_target"]}
        saved(tmp_path, variables, f"other-{part}.mat")
    for path in (saved(tmp_path, PARTS), tmp_path / "other.mat"):
        train, test = load_given_split(path, labels="a,b,c")
        assert (train.Y.tolist(), test.Y.tolist()) == (Y[:3].tolist(), Y[3:].tolist())
        assert (test.X.tolist(), test.label_names) == (X[3:].tolist(), ["a", "b", "c"])


@pytest.mark.parametrize("is_row", [False, True])
def test_bags(tmp_path, is_row):
    bags = cells(X[:2], X[2:3], np.empty((0, 0)), X, X[1:])
    data = pm.load(saved(tmp_path, {"bags": bags.T if is_row else bags, "targets": SIGNED}))
    assert [bag.tolist() for bag in data.X] == [bag.tolist() for bag in bags[:, 0]]
    assert data.Y.tolist() == Y.tolist()
    data.save(tmp_path / "bags.arff")
    assert_same_cells(pm.load(tmp_path / "bags.arff"), data)


def test_numeric_and_uncertain_targets(tmp_path):
    assert pm.load(saved(tmp_path, {"data": X, "target": X.T})).Y.tolist() == X.tolist()
    path = saved(tmp_path, {"data": X, "target": [[1, -1, 0, 1, -1]]})
    with pytest.raises(pm.DataError, match="missing=0"):
        pm.load(path)
    assert pm.load(path, missing="0").Y.ravel().tolist() == [1, 0, -1, 1, 0]


@pytest.mark.parametrize(
    ("variables", "options", "message"),
    [
        ({"spectra": X, "species": SIGNED}, {}, "holds 'spectra', 'species' but no data"),
        ({"data": X, "target": SIGNED}, {"split": "test"}, "but no test_data"),
        ({**PARTS, "test_data": X[3:, :2]}, {}, "have 2 and 4 columns"),
        ({"data": X.T, "target": SIGNED}, {}, "data has 4 rows, but its target is 3 x 5"),
        ({"data": X * 1j, "target": SIGNED}, {}, "data is not a matrix of real numbers"),
        ({"data": X + np.inf, "target": SIGNED}, {}, "infinite"),
        ({"bags": cells(X, "text"), "target": [[1, 0]]}, {}, r"bags\{2\} is not a matrix"),
        (PARTS, {"labels": 2}, "holds 3 labels, but labels=2"),
    ],
)
def test_faults_are_named(tmp_path, variables, options, message):
    with pytest.raises(pm.DataError, match=message):
        pm.load(saved(tmp_path, variables), **options)


def test_a_test_file_has_as_many_features(tmp_path):
    train = pm.load(saved(tmp_path, {"data": X[:, :3], "target": SIGNED}))
    with pytest.raises(pm.DataError, match="4 features, but the training data has 3"):
        pm.load(saved(tmp_path, PARTS), like=train)


def test_the_hdf5_version_is_named(tmp_path):
    with pytest.raises(pm.DataError, match="-v7"):
        pm.load(write(tmp_path, "x.mat", b"MATLAB 7.3 MAT-file".ljust(512)))
