import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.model_selection import GroupKFold, KFold, cross_val_score

import pymulan as pm
from pymulan._util import JavaRandom
from pymulan.data import holdout_splits, make_folds, shuffled_folds

SPLITTERS = [pm.IterativeStratification, pm.LabelPowersetStratification]


def test_the_generator_is_javas():
    assert JavaRandom(42).signed_int() == -1170105035
    assert JavaRandom(1).reals(1)[0] == 0.7308781907032909
    assert JavaRandom(42).each_below(np.full(5, 10)).tolist() == [0, 3, 8, 4, 0]


def test_mulans_folds_are_blocks_of_one_shuffle():
    (train, test), _, (_, last) = shuffled_folds(10, 3, seed=1)
    assert (test.tolist(), last.tolist()) == ([6, 9, 7, 8], [3, 1, 5])
    assert train.tolist() == [4, 2, 0, 3, 1, 5]


@pytest.mark.parametrize("groups", [None, np.arange(360) // 4])
@pytest.mark.parametrize("folds", [3, *(splitter(3) for splitter in SPLITTERS)], ids=repr)
def test_each_repeat_tests_every_row_once_on_new_folds(folds, groups):
    data = pm.load("outings")
    splits = make_folds(data, folds, 1, groups, repeats=2)
    for repeat in splits[:3], splits[3:]:
        assert sorted(np.concatenate([test for _, test in repeat])) == list(range(360))
    for train, test in splits:
        assert sorted([*train, *test]) == list(range(360))
        assert groups is None or not set(groups[train]) & set(groups[test])
    assert len({frozenset(test) for _, test in splits}) == 6
    for (_, test), (_, alone) in zip(splits[:3], make_folds(data, folds, 1, groups), strict=True):
        assert test.tolist() == alone.tolist()


@pytest.mark.parametrize(
    ("folds", "repeats", "cause"),
    [(KFold(3), 2, "random_state is a whole"), (3, 0, "repeats must"), (3, 10**9, "<= 10000")],
)
def test_repeats_that_cannot_be_made_are_refused(folds, repeats, cause):
    with pytest.raises(ValueError, match=cause):
        pm.Evaluator().cross_validate(pm.MLkNN(), pm.load("outings"), folds, repeats=repeats)


def test_holdout_repeats_differ_and_have_the_asked_share():
    first, second = holdout_splits(2000, 0.25, 2, seed=1)
    assert [len(rows) for rows in first] == [1500, 500]
    assert sorted(np.concatenate(second)) == list(range(2000))
    assert set(first[1]) != set(second[1])


@pytest.mark.parametrize("splitter", SPLITTERS)
@given(seed=st.integers(0, 999), n_rows=st.integers(2, 40), folds=st.integers(2, 8))
def test_every_row_is_tested_once(splitter, seed, n_rows, folds):
    Y = np.random.default_rng(seed).random((n_rows, 4)) < [0.0, 0.1, 0.5, 1.0]
    splits = list(splitter(min(folds, n_rows), seed).split(Y, Y))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(n_rows))
    for train, test in splits:
        assert len(test)
        assert sorted([*train, *test]) == list(range(n_rows))


@pytest.mark.parametrize("splitter", SPLITTERS)
def test_arrays_frames_and_sparse_matrices_give_the_same_folds(splitter):
    data = pm.load("topics")
    forms = [(data,), data.to_frames(), (data.X, sparse.csr_array(data.Y)), (data.X, data.Y)]
    folds = [[test.tolist() for _, test in splitter(4, 3).split(*form)] for form in forms]
    assert folds.count(folds[0]) == len(forms)
    assert folds[0] != [test.tolist() for _, test in splitter(4, 4).split(data)]


@pytest.mark.parametrize("splitter", SPLITTERS)
def test_a_splitter_serves_scikit_learn_and_evaluator_alike(splitter):
    data, learner = pm.load("outings"), pm.BinaryRelevance(pm.NaiveBayes())
    scoring = pm.scorer("Subset Accuracy")
    scores = cross_val_score(learner, *data.to_frames(), cv=splitter(3), scoring=scoring)
    result = pm.Evaluator().cross_validate(learner, data, splitter(3))
    assert scores.tolist() == pd.DataFrame(result.per_fold)["Subset Accuracy"].tolist()


def test_the_rarest_label_is_spread_evenly():
    data = pm.load("topics")
    rarest = data.Y[:, data.Y.sum(axis=0).argmin()]
    assert np.ptp([rarest[test].sum() for _, test in pm.IterativeStratification().split(data)]) <= 1


def test_impossible_folds_are_refused():
    with pytest.raises(pm.DataError, match="3 rows can make 2 to 3 folds"):
        pm.IterativeStratification(4).split(np.eye(3), np.eye(3))
    with pytest.raises(pm.DataError, match="needs the labels"):
        pm.IterativeStratification(2).split(np.eye(3))


@pytest.mark.parametrize("kind", [pm.IterativeStratification, pm.LabelPowersetStratification])
@given(seed=st.integers(0, 999), folds=st.integers(2, 5))
def test_groups_stay_whole(kind, seed, folds):
    random = np.random.default_rng(seed)
    Y, groups = random.random((60, 3)) < 0.3, np.r_[0:5, random.integers(0, 9, 55)].astype(str)
    splits = list(kind(folds, seed).split(Y, Y, groups))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(60))
    assert all(len(test) and set(groups[test]).isdisjoint(groups[train]) for train, test in splits)


@pytest.mark.parametrize("kind", [pm.IterativeStratification, pm.LabelPowersetStratification])
def test_groups_of_a_rare_label_are_spread_evenly(kind):
    groups = np.repeat(np.arange(12), 4)
    Y = np.column_stack([groups >= 0, np.isin(groups, [0, 3, 6])])
    assert [(len(test), Y[test, 1].sum()) for _, test in kind(3).split(Y, Y, groups)] == [
        (16, 4)
    ] * 3
    with pytest.raises(pm.DataError, match="at least 13 groups"):
        kind(13).split(Y, Y, groups)


@pytest.mark.parametrize("folds", [3, pm.IterativeStratification(3), GroupKFold(3)], ids=repr)
def test_cross_validation_by_groups_learns_nothing_from_random_labels(folds):
    random, groups = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    X, Y = random.normal(size=(60, 2))[groups], (random.random((60, 3)) < 0.5)[groups]
    data, learner = pm.MultiLabelInstances.from_arrays(X, Y), pm.BRkNN(k=1)
    assert pm.Evaluator().cross_validate(learner, data, 10).mean["Hamming Loss"] < 0.05
    assert (
        pm.Evaluator().cross_validate(learner, data, folds, groups=groups).mean["Hamming Loss"]
        > 0.35
    )


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_a_splitter_that_ignores_groups_is_refused():
    data = pm.load("outings")
    with pytest.raises(ValueError, match="KFold does not keep groups whole"):
        pm.Evaluator().cross_validate(pm.BRkNN(), data, KFold(3), groups=np.arange(len(data)) % 7)


def test_cross_validation_hands_its_groups_to_the_splitter():
    data, learner = pm.load("outings"), pm.BinaryRelevance(pm.NaiveBayes())
    groups, evaluator = np.arange(len(data)) % 7, pm.Evaluator(measures="Hamming Loss")
    expected = evaluator.run_splits(learner, data, GroupKFold(3).split(data.X, data.Y, groups))
    found = evaluator.cross_validate(learner, data, GroupKFold(3), groups=groups)
    assert found.per_fold == expected.per_fold
    with pytest.raises(pm.DataError, match="row 2 has no value in groups"):
        evaluator.cross_validate(learner, data, 3, groups=np.ma.masked_equal(groups, 2))
