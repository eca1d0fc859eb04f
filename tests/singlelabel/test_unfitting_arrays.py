"""Arrays that do not fit together are refused before a kernel follows them out of bounds."""

import numpy as np
import pytest
from scipy import sparse

import pymulan as pm

X = sparse.random_array((40, 5), density=0.4, format="csr", rng=0)
Y = (X[:, :2].toarray() > 0).astype(int)
NUMERIC = [pm.Attribute(f"x{j}") for j in range(5)]
MIXED = [pm.Attribute("size"), pm.Attribute("colour", "nominal", ("red", "green", "blue"))]

each_base = pytest.mark.parametrize(
    "base",
    [
        pm.J48(),
        pm.NaiveBayes(),
        pm.SMO(),
        pm.REPTree(),
        pm.RandomForest(n_estimators=2),
        pm.IBk(),
        pm.Logistic(),
        pm.DecisionStump(),
    ],
    ids=repr,
)


def counted_from_one(matrix):
    """As R and MATLAB give indices. SciPy does not check them."""
    return type(matrix)((matrix.data, matrix.indices + 1, matrix.indptr), shape=matrix.shape)


def colours(first, store=np.array):
    cells = np.column_stack([np.arange(40.0) - 5, np.arange(40) % 3])
    cells[0, 1] = first
    return pm.Features(store(cells), MIXED)


@pytest.mark.parametrize(
    "use",
    [
        lambda: pm.BinaryRelevance().fit(counted_from_one(X), Y),
        lambda: pm.BinaryRelevance().fit(X, Y).predict(counted_from_one(X)),
        lambda: pm.BinaryRelevance().fit(X, counted_from_one(sparse.csc_array(Y))),
        lambda: pm.BinaryRelevance().fit(counted_from_one(X.tocsc()), Y),
        lambda: pm.fit_targets(
            None, pm.Features(X, NUMERIC), counted_from_one(sparse.csr_array(Y)), 2
        ),
        lambda: pm.SMO().fit(counted_from_one(X), Y[:, 0]),
        lambda: pm.hamming_loss(counted_from_one(sparse.csr_array(Y)), Y),
        lambda: pm.hausdorff_distances([X, counted_from_one(X.tocsc())]),
        lambda: pm.Features(counted_from_one(X.tocsc()), NUMERIC),
        lambda: pm.Features(X, NUMERIC).extended(counted_from_one(X.tocsc()), NUMERIC),
    ],
    ids=[
        "fit",
        "predict",
        "labels",
        "CSC",
        "targets",
        "base",
        "measure",
        "bags",
        "features",
        "extended",
    ],
)
def test_sparse_indices_beyond_the_shape(use):
    with pytest.raises(ValueError, match="indices of a sparse matrix do not fit its shape"):
        use()


@pytest.mark.parametrize("offsets", [[], [1, 40], [0, 41], [0, 39], [0, 30, 20, 40], [[0, 40]]])
def test_offsets_that_do_not_cut_the_rows(offsets):
    with pytest.raises(pm.DataError, match="offsets must rise from 0 to the number of rows, 40"):
        pm.Features(X, NUMERIC, offsets)


def test_features_that_are_no_table():
    with pytest.raises(pm.DataError, match="rows x columns"):
        pm.Features(np.zeros((40, 5, 2)), NUMERIC)


@each_base
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("stray", [-1, 3, np.inf])
def test_a_nominal_cell_that_is_no_code(base, store, stray):
    with pytest.raises(pm.DataError, match=f"column 'colour' holds {stray}"):
        pm.fit_targets(base, colours(stray, store), Y)
    models = pm.fit_targets(base, colours(np.nan, store), Y)
    with pytest.raises(pm.DataError, match=f"column 'colour' holds {stray}"):
        models.distributions(colours(stray, store))


def test_a_tree_cannot_count_a_fraction_of_a_code():
    with pytest.raises(pm.DataError, match=r"column 'colour' holds 0\.5"):
        pm.fit_targets(pm.J48(), colours(0.5), Y)


def test_a_nominal_cell_that_is_no_code_among_neighbours():
    data = pm.MultiLabelInstances.from_arrays(
        colours(0).matrix, Y, feature_names=["size", "colour"], categorical_features=[1]
    )
    stray = pm.Features(colours(10**6).matrix, data.features.attributes)
    with pytest.raises(pm.DataError, match="column 'colour' holds 1e"):
        pm.MLkNN().build(data).make_prediction(stray)


@each_base
def test_bags_are_no_rows(base):
    bags = pm.Features(X, NUMERIC, [0, 10, 40])
    with pytest.raises(pm.DataError, match="not bags"):
        pm.fit_targets(base, bags, Y[:2])
    with pytest.raises(pm.DataError, match="not bags"):
        pm.fit_targets(base, pm.Features(X, NUMERIC), Y).distributions(bags)


@each_base
@pytest.mark.parametrize("weight", [np.nan, np.inf, -1])
def test_a_weight_that_counts_no_rows(base, weight):
    with pytest.raises(pm.DataError, match="finite and not negative"):
        pm.fit_targets(base, colours(0), Y, weights=[weight] + [1] * 39)


def test_a_parameter_that_would_keep_the_solver_going():
    with pytest.raises(ValueError, match="tol"):
        pm.fit_targets(pm.SMO(tol=-1), colours(0), Y)


def test_no_classes():
    with pytest.raises(ValueError, match="n_classes must be 1 or more"):
        pm.fit_targets(pm.J48(), colours(0), np.full((40, 1), -1), 0)
