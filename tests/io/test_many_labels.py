"""Many labels are read and written without a dense table."""

from unittest import mock

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

import pymulan as pm
from pymulan.data import Targets
from tests.io.files import write

N_ROWS, N_LABELS = 300, 120
NAMES = [f"t{j:03}" for j in range(N_LABELS)]
ROWS = np.arange(N_ROWS)
X = sparse.random_array((N_ROWS, 4), density=0.9, format="csr", rng=0)
Y = np.zeros((N_ROWS, N_LABELS), dtype=np.int8)
Y[ROWS, ROWS % N_LABELS] = Y[ROWS, ROWS % 7] = 1


def saved(name, **options):
    def save(folder):
        data = pm.MultiLabelInstances.from_arrays(X, sparse.csr_array(Y), label_names=NAMES)
        data.save(folder / name, **options)
        return folder / name

    return save


def numeric_arff(folder):
    path = saved("x.arff")(folder)
    return write(folder, "x.arff", path.read_text().replace("{0,1}", "numeric"))


def fasttext(folder):
    lines = ("".join(f"__label__{NAMES[j]} " for j in np.flatnonzero(row)) + "word\n" for row in Y)
    return write(folder, "x.ft", "".join(lines))


def matlab(folder):
    savemat(folder / "x.mat", {"data": X, "target": sparse.csc_array(Y.T, dtype=float)})
    return folder / "x.mat"


@pytest.mark.parametrize(
    ("make", "options"),
    [
        *((make, {}) for make in (saved("x.svm"), saved("x.arff"), numeric_arff, fasttext, matlab)),
        (saved("x.csv", tags="tags"), {"tags": "tags"}),
    ],
)
def test_they_stay_sparse(tmp_path, make, options):
    with mock.patch.object(Targets, "dense", None):
        path = make(tmp_path)
        data = pm.load(path, **options)
        again = pm.load(path, like=data, **options)
    for part in (data, again):
        np.testing.assert_array_equal(part.targets.cells.toarray(), Y)


def test_tags_are_not_limited_by_rows_times_labels(tmp_path):
    text = "".join(f"__label__{row} word\n" for row in range(32_000))
    data = pm.load(write(tmp_path, "x.ft", text))
    assert (len(data), data.n_labels, data.cardinality) == (32_000, 32_000, 1)
