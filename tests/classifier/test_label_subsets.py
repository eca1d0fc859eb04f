"""RAkEL, the subset learners, ClusteringBased and MLCSSP."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel
from sklearn.cluster import KMeans
from sklearn.dummy import DummyClassifier
from sklearn.mixture import GaussianMixture

import pymulan as pm
from pymulan.classifier.meta import ConditionalDependenceIdentifier
from pymulan.classifier.meta._subset_ensemble import _groups, _ranked_partitions
from pymulan.data import shuffled_folds
from tests.learners import arrays, assert_same_outputs
from tests.reference import load

COUNTING = DummyClassifier()


def exclusive_pairs():
    """No informative feature. Labels 0 and 2 exclude one another, as do 1 and 3, independently."""
    first, second = np.arange(96) % 2, np.arange(96) // 2 % 2
    Y = np.column_stack([first, second, 1 - first, 1 - second])
    return pm.MultiLabelInstances.from_arrays(np.zeros((96, 1)), Y)


def test_rakel_can_use_every_subset_but_no_more():
    data = load("outings")
    rakel = pm.RAkEL(pm.BinaryRelevance(COUNTING), n_estimators=10).build(data)
    assert sorted(tuple(m.labels) for m in rakel.members_) == list(combinations(range(5), 3))
    with pytest.raises(ValueError, match="only 10 subsets of 3"):
        rakel.set_params(n_estimators=11).build(data)
    with pytest.raises(ValueError, match="only 5 labels"):
        pm.RAkEL(k=6).build(data)


def test_a_label_that_no_member_covers_has_confidence_zero():
    rakel = pm.RAkEL(n_estimators=1).fit(np.zeros((2, 1)), np.ones((2, 5)))
    assert sorted(rakel.predict_proba([[0.0]])[0]) == [0, 0, 1, 1, 1]


@pytest.mark.parametrize("name", ["RAkEL", "PPT", "EnsembleOfPrunedSets", "MLCSSP"])
def test_one_fit_gives_every_threshold(name):
    data, make = load("topics", "train"), getattr(pm, name)
    decided = make(threshold=0.9).build(data).set_params(threshold=0.3).predict(data)
    np.testing.assert_array_equal(decided, make(threshold=0.3).build(data).predict(data))


@given(st.integers(2, 30), st.integers(2, 6), st.integers(0, 100))
def test_disjoint_subsets_cover_the_labels_and_leave_none_alone(n_labels, k, seed):
    k = min(k, n_labels)
    learner = pm.RAkELd(pm.BinaryRelevance(COUNTING), k, random_state=seed)
    subsets = [m.labels for m in learner.fit([[0.0]], np.ones((1, n_labels))).members_]
    assert sorted(np.concatenate(subsets)) == list(range(n_labels))
    assert all(len(subset) == k for subset in subsets[:-1])
    assert 2 <= len(subsets[-1]) <= k + 1


@pytest.mark.parametrize("name", ["RAkEL", "RAkELd", "HMC", "HOMER"])
def test_bags_are_passed_on_to_the_member(name):
    bags, Y = arrays("bags")
    Y = np.column_stack([Y, Y[:, 0] | Y[:, 1]])
    learner = getattr(pm, name)(pm.MIMLSVMPlus()).fit(bags, Y, hierarchy={0: 4, 1: 4})
    assert (learner.predict(bags) == Y).mean() > max(Y.mean(), 1 - Y.mean())
    assert hasattr(learner, "predict_proba") == learner.make_prediction(bags).probabilistic


def test_given_subsets_have_a_powerset_each():
    data = load("outings")
    output = pm.SubsetLearner(subsets=[[4, 0], [1], [2, 3]]).build(data).predict_proba(data)
    for member, labels in [(pm.LabelPowerset(), [0, 4]), (pm.BinaryRelevance(), [1])]:
        expected = member.build(data.select_labels(labels)).predict_proba(data)
        np.testing.assert_array_equal(output[:, labels], expected)


@pytest.mark.parametrize(
    ("subsets", "message"),
    [([[0, 1], [1, 2, 3]], "'y1' 2 times"), ([[0, 1]], "'y2' 0 times"), ([0, 1], "lists")],
)
def test_subsets_must_be_a_partition(subsets, message):
    with pytest.raises(ValueError, match=message):
        pm.SubsetLearner(subsets=subsets).build(exclusive_pairs())


@pytest.mark.parametrize("dependence", ["conditional", "chi-squared"])
def test_the_dependent_labels_are_found(dependence):
    single = pm.SubsetLearner(pm.LabelPowerset(), dependence=dependence)
    assert single.build(exclusive_pairs()).subsets_ == [(0, 2), (1, 3)]
    ensemble = pm.EnsembleOfSubsetLearners(dependence=dependence, n_candidates=500)
    assert ensemble.build(exclusive_pairs()).partitions_[0] == [(0, 2), (1, 3)]


def test_a_join_that_lowers_the_accuracy_is_rejected():
    X = np.arange(40.0)[:, None]
    learner = pm.SubsetLearner(pm.BinaryRelevance(COUNTING), dependence="chi-squared")
    assert learner.fit(X, np.hstack([X < 20, X < 20])).subsets_ == [(0,), (1,)]


def test_conditional_dependence_is_a_paired_t_statistic():
    data = exclusive_pairs()
    # Label 2 predicts label 0 perfectly; alone, label 0 gets its training majority.
    y = data.Y[:, 0]
    alone = [
        np.mean(y[test] == (y[train].mean() > 0.5)) for train, test in shuffled_folds(96, 5, 0)
    ]
    expected = ttest_rel(np.ones(5), alone).statistic
    pairs = ConditionalDependenceIdentifier(folds=5).calculate_dependence(data)
    pair = pairs[pairs.label.isin(["y0", "y2"]) & pairs.other.isin(["y0", "y2"])]
    assert pair.score.item() == pytest.approx(expected)


def test_partitions_rank_by_dependence_within_less_dependence_between():
    excess = np.array([[0, 10, -20], [10, 0, 5], [-20, 5, 0]], dtype=float)
    ranked = [_groups(partition) for partition in _ranked_partitions(excess, 500, 1)]
    assert ranked == [
        [(0, 1), (2,)],  # 10 + 20 - 5
        [(0,), (1, 2)],  # -10 + 20 + 5
        [(0,), (1,), (2,)],  # -10 + 20 - 5
        [(0, 1, 2)],  # 10 - 20 + 5
        [(0, 2), (1,)],  # -10 - 20 - 5
    ]


@pytest.mark.parametrize("diverse", [False, True])
def test_the_ensemble_is_the_vote_of_its_partitions(diverse):
    data = load("topics", "train")
    ensemble = pm.EnsembleOfSubsetLearners(
        n_estimators=4, dependence="chi-squared", diverse=diverse, n_candidates=500
    ).build(data)
    votes = [pm.SubsetLearner(subsets=p).build(data).predict(data) for p in ensemble.partitions_]
    np.testing.assert_allclose(ensemble.predict_proba(data), np.mean(votes, axis=0))


@pytest.mark.parametrize("clusterer", [KMeans(2), GaussianMixture(2)])
def test_each_cluster_has_its_own_member_whatever_the_features_scales(clusterer):
    far = np.arange(40) % 2
    X = np.column_stack([far * 1e-3, 1e9 + np.linspace(-10, 10, 40) ** 3])
    Y = np.column_stack([far, 1 - far])
    learner = pm.ClusteringBased(pm.BinaryRelevance(COUNTING), clusterer).fit(X, Y)
    np.testing.assert_array_equal(learner.predict_proba(X[::-1]), Y[::-1])


def test_one_cluster_is_the_member_itself():
    data, member = load("outings"), pm.MultiClassLearner()
    clustered = pm.ClusteringBased(member, KMeans(1)).build(data)
    assert_same_outputs(clustered.make_prediction(data), member.build(data).make_prediction(data))
    assert not hasattr(clustered, "predict_proba")


def test_mlcssp_rebuilds_labels_that_the_chosen_ones_span():
    kind = np.arange(30) % 3
    Y = np.column_stack([kind == 0, kind == 1, kind < 2, kind < 0])
    for seed in range(5):
        learner = pm.MLCSSP(random_state=seed).fit(kind[:, None], Y)
        assert 3 not in learner.selected_
        np.testing.assert_array_equal(learner.predict_proba(kind[:, None]), Y)


@pytest.mark.parametrize(
    "name", ["topics", pytest.param("emotions", marks=pytest.mark.public_data)]
)
@pytest.mark.parametrize(
    "learner",
    [
        "ClusteringBased()",
        "MLCSSP(k=4)",
        "HOMER(method='clustering')",
        "HOMER(method='random')",
        "SubsetLearner(LabelPowerset(), dependence='chi-squared', folds=3)",
        "MultiLabelStacking(folds=3, label_share=0.5, normalize=True, corrected=True)",
    ],
)
def test_beats_the_best_constant_labelset(learner, name):
    train, test = load(name, "train"), load(name, "test")
    ours = pm.example_accuracy(test.Y, pm.make_learner(learner).build(train).predict(test))
    constants = (np.broadcast_to(labelset, test.Y.shape) for labelset in np.unique(test.Y, axis=0))
    assert ours > max(pm.example_accuracy(test.Y, constant) for constant in constants)


def test_groups_are_joined_on_a_tie_of_the_folds_added_in_order():
    learner = pm.SubsetLearner(pm.LabelPowerset(), dependence="chi-squared")
    subsets = pm.as_mulan(learner).build(pm.load("outings", split="train")).subsets_
    assert subsets == [(0, 1), (2,), (3,), (4,)]
