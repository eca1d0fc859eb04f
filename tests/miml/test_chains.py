import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.stats import chi2_contingency
from sklearn.exceptions import NotFittedError
from sklearn.svm import SVC

import pymulan as pm
from pymulan.data import chi_squared
from pymulan.miml import _bag_kernel
from pymulan.miml._dependency_tree import prim_tree
from tests.miml.bags import labelled_bags, literal_chain_scores

TRAIN, Y = labelled_bags(50, n_labels=4, noise=1.2)
TEST, _ = labelled_bags(20, n_labels=4, seed=1, noise=1.2)


@pytest.mark.parametrize("learner", [pm.ECCMIMLSVMPlus, pm.ELDCTMIMLSVMPlus])
@pytest.mark.parametrize(
    "options",
    [
        {"normalization": "sum", "C": 0.1},
        {"normalization": "mean", "class_weight": "ratio"},
        {"normalization": "cosine", "train_on": "predicted", "C": 1},
        {"power": 2, "spatial_features": [1], "spatial_gamma": 0.4},
    ],
)
def test_the_shortcut_equals_appending_instances(learner, options, tol):
    model = learner(gamma=0.1, preprocess=None, decision="sign", **options).fit(TRAIN, Y)
    literal = literal_chain_scores(model, TRAIN, Y, TEST, tol)
    np.testing.assert_allclose(model.decision_function(TEST), literal, atol=1e-8)


def test_the_kernel_link_adds_a_kernel_of_the_earlier_labels(tol):
    model = pm.ECCMIMLSVMPlus(gamma=0.1, preprocess=None, n_chains=1, link="kernel").fit(TRAIN, Y)
    among, between = pm.bag_kernel(TRAIN, gamma=0.1), pm.bag_kernel(TEST, TRAIN, gamma=0.1)
    scores = model.decision_function(TEST)
    for label in model.orders_[0]:
        values = (
            SVC(C=10, kernel="precomputed", tol=tol)
            .fit(among, Y[:, label])
            .decision_function(between)
        )
        np.testing.assert_allclose(scores[:, label], values, atol=1e-8)
        among += 0.1 * np.outer(Y[:, label], Y[:, label])
        between += 0.1 * np.outer(values >= 0, Y[:, label])


def test_more_chains_and_folds_compute_no_more_instance_kernels(monkeypatch):
    tiles, real = [], _bag_kernel._summed_tile
    monkeypatch.setattr(_bag_kernel, "_summed_tile", lambda *pair: tiles.append(1) or real(*pair))
    pm.ECCMIMLSVMPlus(n_chains=1, decision="sign").fit(TRAIN, Y).predict(TEST)
    for_one_chain = len(tiles)
    pm.ECCMIMLSVMPlus(n_chains=5).fit(TRAIN, Y).predict(TEST)
    assert len(tiles) == 2 * for_one_chain > 0


def test_chi_squared_counts_each_pair_where_both_are_known():
    labels = np.column_stack([Y, np.ones(len(Y), dtype=int)])
    labels[:9, 0] = -1
    statistic = chi_squared(labels)
    table = [[((Y[9:, 0] == a) & (Y[9:, 1] == b)).sum() for b in (0, 1)] for a in (0, 1)]
    assert statistic[0, 1] == pytest.approx(chi2_contingency(table, correction=False).statistic)
    np.testing.assert_array_equal(statistic, statistic.T)
    assert not statistic[4].any()


@given(st.integers(2, 9), st.integers(0, 99))
def test_prim_always_takes_the_strongest_edge_out_of_the_chain(n_labels, seed):
    halves = np.random.default_rng(seed).random((n_labels, n_labels))
    strengths = (halves + halves.T) * (1 - np.eye(n_labels))
    order, parents = prim_tree(strengths, seed % n_labels)
    assert order[0] == seed % n_labels
    edges = strengths[order[1:], parents[order[1:]]]
    assert edges.tolist() == [strengths[order[:k]][:, order[k:]].max() for k in range(1, n_labels)]
    assert edges.sum() == pytest.approx(-minimum_spanning_tree(-strengths).sum())


@pytest.mark.parametrize(("n_labels", "n_chains", "expected"), [(12, None, 10), (3, 7, 3)])
def test_roots_are_distinct(n_labels, n_chains, expected):
    learner = pm.ELDCTMIMLSVMPlus(n_chains=n_chains, decision="sign")
    model = learner.fit(*labelled_bags(20, n_labels))
    assert len(set(model.orders_[:, 0])) == len(model.orders_) == expected


def test_the_plot_names_the_labels_in_chain_order_with_their_chi_squared():
    names = ["a", "b", r"$\broken{$", "d"]
    with pytest.raises(NotFittedError):
        pm.ELDCTMIMLSVMPlus().plot_dependency_tree()
    model = pm.ELDCTMIMLSVMPlus().build(
        pm.MultiLabelInstances.from_arrays(TRAIN, Y, label_names=names)
    )
    ax = model.plot_dependency_tree(1, Figure().subplots())
    ax.figure.draw_without_rendering()
    texts = {text.get_text() for text in ax.texts}
    assert {f"{step + 1}. {names[label]}" for step, label in enumerate(model.orders_[1])} < texts
    assert f"{model.chi_squared_.max():.1f}" in texts
    with pytest.raises(ValueError, match="chain must be from 0 to 3"):
        model.plot_dependency_tree(4)
