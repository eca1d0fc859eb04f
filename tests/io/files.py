"""What the tests of files share."""

from itertools import compress
from pathlib import Path

import numpy as np

import pymulan as pm

CASES = Path(__file__).parents[2] / "resources" / "arff-cases"
SAMPLES = Path(pm.__file__).parent / "io" / "samples"


def write(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def tag_sets(data):
    return [set(compress(data.label_names, row == 1)) for row in data.Y]


def assert_same_cells(actual, expected):
    np.testing.assert_array_equal(actual.Y, expected.Y, strict=True)
    np.testing.assert_array_equal(actual.features.offsets, expected.features.offsets)
    if actual.features.is_sparse and expected.features.is_sparse:
        assert actual.features.matrix.shape == expected.features.matrix.shape
        for part in ("indptr", "indices", "data"):
            ours, theirs = (getattr(d.features.matrix, part) for d in (actual, expected))
            np.testing.assert_array_equal(ours, theirs)
    else:
        np.testing.assert_array_equal(actual.features.dense(), expected.features.dense())


def assert_same(actual, expected):
    """Everything that an ARFF file and its XML hold."""
    assert_same_cells(actual, expected)
    assert actual.features.attributes == expected.features.attributes
    assert actual.features.is_sparse == expected.features.is_sparse
    assert actual.labels == expected.labels
    assert actual.hierarchy == expected.hierarchy
    assert actual.column_names == expected.column_names
    assert actual.relation == expected.relation
    assert actual.weights.tolist() == expected.weights.tolist()
    assert {a: list(cells) for a, cells in actual.extras.items()} == {
        a: list(cells) for a, cells in expected.extras.items()
    }
