from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.dummy import DummyClassifier

import pymulan as pm
from pymulan import Features
from pymulan._util import JavaRandom
from pymulan.data import first_orphan
from pymulan.sampling._balancing import balanced_sample
from pymulan.sampling._draws import distinct_by_weight
from tests import reference

SAMPLERS = [pm.MLROS, pm.MLRUS, pm.MLSMOTE, pm.MLSOL, pm.MLUL, pm.REMEDIAL]
from_arrays = pm.MultiLabelInstances.from_arrays


def skewed(seed, n_rows=60):
    random = np.random.default_rng(seed)
    Y = random.random((n_rows, 4)) < [0.7, 0.5, 0.1, 0.0]
    Y[:2, 2] = True
    return from_arrays(random.normal(size=(n_rows, 3)) + Y[:, :3], Y)


def test_imbalance_by_hand():
    found = pm.imbalance([[1, 1, 0], [1, 0, 0], [1, 0, 0], [1, 0, 0], [0, 0, 0]])
    assert found.irlbl.tolist() == [1, 4, np.inf]
    assert (found.mean_ir, found.max_ir) == (2.5, 4)
    assert found.row_scumble == pytest.approx([1 - 2 / 2.5, 0, 0, 0, 0])


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_sparse_stays_sparse_and_equals_dense(sampler):
    data = pm.load("topics")
    dense = replace(data, features=Features(data.features.dense(), data.features.attributes))
    from_sparse, from_dense = sampler().resample(data), sampler().resample(dense)
    assert sparse.issparse(from_sparse.X)
    assert len(from_sparse) != len(data)
    np.testing.assert_array_equal(from_sparse.X.toarray(), from_dense.X)
    np.testing.assert_array_equal(from_sparse.Y, from_dense.Y)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_hierarchies_nominal_values_and_missing_labels_stay_valid(sampler):
    tree = sampler().resample(pm.load("instruments"))
    assert tree.parents
    assert first_orphan(tree.Y, tree.parents) is None
    features, labels = pm.load("outings").to_frames()
    labels = labels.astype(float).mask(np.eye(*labels.shape, dtype=bool))
    X, Y = sampler().fit_resample(features, labels)
    pd.testing.assert_series_equal(X.dtypes, features.dtypes)
    assert len(X) == len(Y)
    assert Y.isna().any(axis=None)


@given(st.integers(0, 999))
def test_random_samplers_even_out_the_labels_within_their_ratio(seed):
    data = skewed(seed)
    more, fewer = pm.MLROS(0.2, seed).resample(data), pm.MLRUS(0.2, seed).resample(data)
    assert len(data) < len(more) <= 72
    assert 48 <= len(fewer) < len(data)
    assert (more.Y[len(data) :, 2] == 1).all()
    assert pm.imbalance(more).max_ir < pm.imbalance(data).max_ir
    dropped = ~np.isin(data.X[:, 0], fewer.X[:, 0])
    assert data.Y[dropped, :2].any(axis=1).all()


@given(st.integers(0, 999))
def test_remedial_moves_labels_but_loses_none(seed):
    data = skewed(seed)
    split = pm.REMEDIAL().resample(data)
    np.testing.assert_array_equal(split.Y.sum(axis=0), data.Y.sum(axis=0))
    assert pm.imbalance(split).scumble < pm.imbalance(data).scumble


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("ranking", [1, 0, 1]), ("union", [1, 1, 1]), ("intersection", [0, 0, 1])],
)
def test_mlsmote_by_hand(rule, expected):
    X = pd.DataFrame({"t": [1.0, 2, 3] + [50] * 20, "sky": ["b", "a", "b"] + ["a"] * 20})
    Y = [[1, 1, 1], [1, 0, 1], [0, 0, 1]] + [[1, 1, 0]] * 20
    new_X, new_Y = pm.MLSMOTE(labels=rule).fit_resample(X, Y)
    assert new_Y[23:].tolist() == [expected] * 3
    assert new_X["t"][23:].between(1, 3, inclusive="neither").all()
    assert (new_X["sky"][23:] == "b").all()


def frontier():
    """A safe cluster of the rare label, a pair of it among the others, and an outlier."""
    rare = [0, 1, 2, 3, 100, 101, 200.5]
    common = [102.5, 104, 106, 107, 108, 199, 200, 201, 202, 300, 301, 302, 303]
    return from_arrays(np.c_[rare + common], [[1, 0]] * 7 + [[0, 0]] * 13)


def test_mlsol_adds_rows_at_the_frontier_alone():
    grown = pm.MLSOL(ratio=10, k=2).resample(frontier())
    places, labels = grown.X[20:, 0], grown.Y[20:, 0]
    assert ((places >= 100) & (places <= 102.5)).all()
    # Both seeds are borderline, so the label carries three quarters of the way to 102.5.
    assert labels[places < 100 + 0.75 * 2.5].all()
    assert not labels[places > 101 + 0.75 * 1.5].any()
    assert (places > 101 + 0.75 * 1.5).any()


@given(st.integers(0, 999))
def test_mlul_first_drops_the_row_that_harms_the_rare_label(seed):
    data = frontier()
    kept = pm.MLUL(ratio=0.05, k=2, random_state=seed).resample(data)
    assert set(data.X[:, 0]) - set(kept.X[:, 0]) == {102.5}


def test_only_training_rows_are_resampled():
    data, learner = skewed(0), pm.BinaryRelevance(pm.NaiveBayes())
    train, test = np.arange(40), np.arange(40, 60)
    result = pm.Evaluator().run_splits(pm.Resampled(pm.MLROS(0.5), learner), data, [(train, test)])
    grown = pm.MLROS(0.5).resample(data.take(train))
    expected = pm.Evaluator().train_test(learner, grown, data.take(test))
    np.testing.assert_equal(result.per_fold[0], expected.measures)


def test_balanced_rows_cut_every_class_to_the_smallest():
    classes = np.array([0, 0, 0, 0, 2, 2, -1, 0])
    rows, kept = balanced_sample(classes, 3, seed=1, corrected=True)
    assert kept.tolist() == classes[rows].tolist() == [0, 0, 2, 2]
    assert len(set(rows)) == 4


@pytest.mark.parametrize(("ratio", "n_common"), [(0, 40), (0.25, 30), (1, 4)])
def test_undersampling_drops_at_most_its_ratio(ratio, n_common):
    X, Y = np.eye(44), [[1]] * 4 + [[0]] * 40
    learner = pm.BinaryRelevanceUnderSampling(DummyClassifier(), ratio).fit(X, Y)
    assert learner.predict_proba(X)[0, 0] == pytest.approx(4 / (4 + n_common))


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40), st.integers(0, 999))
def test_draws_by_weight_are_those_of_a_scan(weights, seed):
    left, count = np.array(weights, dtype=float), np.count_nonzero(weights)
    drawn = distinct_by_weight(JavaRandom(seed), left, count)
    for row, point in zip(drawn, JavaRandom(seed).reals(count), strict=True):
        assert row == np.searchsorted(left.cumsum(), point * left.sum())
        left[row] = 0


@pytest.mark.parametrize(
    ("settings", "n_chains"),
    [({}, [2, 6, 15, 15]), ({"theta_min": 1, "theta_max": 2}, [6, 6, 12, 12])],
)
def test_eccru23_gives_rare_labels_more_chains(settings, n_chains):
    Y = np.arange(100)[:, None] < [46, 20, 8, 6]
    chains = pm.ECCRU23(pm.NaiveBayes(), 6, **settings).fit(np.eye(100, 2), Y).chains_
    assert np.bincount(np.concatenate([chain.order for chain in chains])).tolist() == n_chains


def test_eccru23_learns_a_lone_label():
    data = skewed(0).select_labels([0])
    lone, plain = (kind(pm.NaiveBayes(), 2).build(data) for kind in (pm.ECCRU23, pm.ECCRU))
    np.testing.assert_array_equal(lone.predict_proba(data), plain.predict_proba(data))


def test_an_ensemble_of_sampling_averages_members_with_successive_seeds():
    data, learner = skewed(0), pm.BinaryRelevance(pm.NaiveBayes())
    ensemble = pm.EnsembleOfSampling(pm.MLSOL(0.5), learner, 2, random_state=7).build(data)
    members = [pm.Resampled(pm.MLSOL(0.5, random_state=s), learner).build(data) for s in (7, 8)]
    expected = np.mean([member.predict_proba(data) for member in members], axis=0)
    np.testing.assert_array_equal(ensemble.predict_proba(data), expected)
    with pytest.raises(ValueError, match="gives probabilities"):
        pm.EnsembleOfSampling(learner=pm.MMPLearner()).build(data)


def test_undersampling_gives_every_class_the_same_prior():
    data = skewed(0, n_rows=200).select_labels([0, 1, 2])
    assert (pm.ECCRU(DummyClassifier()).build(data).predict_proba(data) == 0.5).all()
    confidences = pm.COCOA(DummyClassifier()).build(data).predict_proba(data)
    np.testing.assert_allclose(confidences, (1 / 2 + 1 / 3 + 1 / 3) / 3)


@pytest.mark.parametrize("ensemble", [pm.ECCRU, pm.ECCRU23, pm.COCOA])
def test_thresholds_are_tuned_and_an_absent_label_is_never_predicted(ensemble):
    data = skewed(1, n_rows=200)
    tuned, plain = (ensemble(pm.NaiveBayes(), tune_for=t).build(data) for t in ("f-measure", None))
    merits = [pm.f_measure(data.Y, learner.predict(data), None)[:3] for learner in (tuned, plain)]
    assert (merits[0] >= merits[1]).all()
    assert merits[0].sum() > merits[1].sum()
    assert not tuned.predict(data)[:, 3].any()


@pytest.mark.public_data
@pytest.mark.parametrize(
    "learner",
    [pm.ECCRU(), pm.COCOA(), *(pm.Resampled(sampler()) for sampler in SAMPLERS)],
    ids=repr,
)
def test_each_beats_a_constant_on_real_data(learner):
    parts = reference.load("emotions", "train"), reference.load("emotions", "test")
    assert pm.Evaluator().train_test(learner, *parts).measures["Macro-averaged AUC"] > 0.6
