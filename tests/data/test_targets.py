"""Sparse labels stay sparse and give the numbers of dense ones; labels may be words."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import pymulan as pm
from pymulan.catalogue import Situation
from pymulan.classifier._learner import with_unknown_labels_absent
from pymulan.data import diagnose, make_folds
from pymulan.experiment._fingerprints import data_checksum

LABELS = arrays(np.int8, (6, 4), elements=st.sampled_from([0, 0, 1, -1]), fill=st.nothing())


def data_of(Y, **options):
    return pm.MultiLabelInstances.from_arrays(np.zeros((Y.shape[0], 1)), Y, **options)


@given(
    LABELS,
    st.sampled_from([sparse.csr_array, sparse.csc_matrix, sparse.coo_array]),
    st.lists(st.integers(0, 5), min_size=1),
    st.lists(st.integers(0, 3), min_size=1, unique=True),
)
def test_sparse_labels_and_their_parts_equal_dense_ones(Y, store, rows, labels):
    def parts(data):
        return data, data.take(rows), data.select_labels(labels)

    with_nan = store(np.where(Y == -1, np.nan, Y))
    for stored, dense in zip(parts(data_of(with_nan)), parts(data_of(Y)), strict=True):
        assert sparse.issparse(stored.targets.cells)
        for fact in ("Y", "known", "is_complete", "has_empty_rows", "cardinality", "target_means"):
            np.testing.assert_array_equal(getattr(stored, fact), getattr(dense, fact), strict=True)


@given(LABELS, st.lists(st.booleans(), min_size=6, max_size=6), st.booleans())
def test_sparse_labels_reach_the_learner_and_the_store_as_dense_ones_do(Y, has_weight, is_tree):
    Y[0, :2], Y[:, 2] = [1, 0], -1
    options = {"weights": [1, *has_weight[1:]], "hierarchy": {0: 2} if is_tree else None}
    stored, dense = data_of(sparse.csr_array(Y), **options), data_of(Y, **options)
    assert data_checksum(stored) == data_checksum(dense)
    assert Situation.of(stored) == Situation.of(dense)
    assert diagnose(stored, 2, stored) == diagnose(dense, 2, dense)
    filled = with_unknown_labels_absent(stored)
    assert sparse.issparse(filled.targets.cells)
    assert "dense" not in vars(stored.targets)
    np.testing.assert_array_equal(filled.Y, with_unknown_labels_absent(dense).Y)
    assert filled.Y[0, 2] == is_tree


@given(LABELS)
def test_statistics_and_folds_are_those_of_dense_labels(Y):
    Y[0] = [1, 0, 0, 1]
    stored, dense = data_of(sparse.csr_array(Y)), data_of(Y)
    for kind in (pm.IterativeStratification, pm.LabelPowersetStratification):
        for groups in (None, [0, 1, 1, 2, 3, 0]):
            folds = [make_folds(data, kind(2), 1, groups) for data in (stored, dense)]
            np.testing.assert_equal(*folds)
    assert str(pm.statistics(stored)) == str(pm.statistics(dense))
    np.testing.assert_allclose(pm.imbalance(stored).row_scumble, pm.imbalance(dense).row_scumble)
    assert "dense" not in vars(stored.targets)
    np.testing.assert_equal(pm.statistics(stored).phi, pm.statistics(dense).phi)


def test_sparse_labels_are_copied():
    Y = sparse.csr_array(np.eye(2, dtype=np.int8))
    data = data_of(Y)
    Y.data[:] = 0
    assert data.Y.tolist() == [[1, 0], [0, 1]]


def test_sparse_labels_are_checked():
    with pytest.raises(pm.DataError, match="'y1'"):
        data_of(sparse.csr_array([[0, 2], [1, 0]]), task="classification")
    with pytest.raises(pm.DataError, match="row 1 has label 'y1' without its parent 'y0'"):
        data_of(sparse.csr_array([[1, 1], [0, 1]]), hierarchy={1: 0})


@pytest.mark.parametrize(
    "use",
    [
        lambda Y: data_of(Y).cardinality,
        lambda Y: data_of(Y).take(slice(None, None, -1)).cardinality,
        lambda Y: data_of(Y).select_labels(range(4990)).cardinality,
        lambda Y: 1 - pm.hamming_loss(Y, Y),
        lambda Y: pm.subset_accuracy(Y, Y, corrected=False),
        lambda Y: pm.f_measure(Y, Y, "macro"),
    ],
    ids=["cardinality", "take", "select_labels", "hamming_loss", "subset_accuracy", "f_measure"],
)
def test_no_dense_table_is_made(use):
    Y = sparse.eye_array(2000, 5000, format="csr")
    assert use(Y) == 1  # This also keeps imports out of the count.
    tracemalloc.start()
    try:
        use(Y)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 0.5 * np.prod(Y.shape)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
@pytest.mark.parametrize(
    ("yes", "no"), [("yes", "no"), ("TRUE", "False"), (" Y ", "n"), ("1,0", "0"), ("✓", "f")]
)
def test_labels_may_be_words(dtype, yes, no):
    labels = pd.DataFrame({"p": [yes, no, None], "q": [no, yes, yes]}, dtype=dtype)
    data = pm.MultiLabelInstances.from_frame(labels.assign(x=[0.5, 1.5, 2.5]), ["p", "q"])
    assert (data.task, data.Y.tolist()) == ("classification", [[1, 0], [0, 1], [-1, 1]])


def test_another_word_is_refused():
    with pytest.raises(pm.DataError, match="'maybe'"):
        data_of(pd.DataFrame({"p": ["yes", "maybe"]}))
