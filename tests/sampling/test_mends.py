"""Each fault of Mulan's: the right result by default, and Mulan's under `as_mulan`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import pymulan as pm

from_arrays = pm.MultiLabelInstances.from_arrays


def both(item):
    return item, pm.as_mulan(item)


def on_a_line(rare, common):
    return from_arrays(np.c_[rare + common], [[1]] * len(rare) + [[0]] * len(common))


def test_mlsmote_leaves_balanced_labels_alone():
    data = from_arrays(np.eye(6), [[1, 0], [0, 1]] * 3)
    assert [len(sampler.resample(data)) for sampler in both(pm.MLSMOTE())] == [6, 12]


def test_mlsmote_counts_only_known_nominal_values():
    sky = pd.Categorical([None, None, "sun"] + ["rain"] * 9, ["rain", "sun"])
    X = pd.DataFrame({"sky": sky, "unknown": sky.remove_categories("sun")})
    Y = [[0, 1]] * 3 + [[1, 0]] * 9
    ours, mulans = (sampler.fit_resample(X, Y)[0][12:] for sampler in both(pm.MLSMOTE()))
    assert (ours.sky == "sun").all()
    assert ours.unknown.isna().all()
    assert (mulans == "rain").all(axis=None)


def test_a_new_row_keeps_the_value_that_its_neighbour_lacks():
    X, Y = np.c_[[3, np.nan] + [9] * 6], [[0, 1]] * 2 + [[1, 0]] * 6
    firsts = [sampler.fit_resample(X, Y)[0][8, 0] for sampler in both(pm.MLSMOTE())]
    np.testing.assert_array_equal(firsts, [3, np.nan])


def test_dates_count_in_distances():
    data = on_a_line([0, 1, 2], [100, 101, 102, 103, 104])
    dated = replace(data, features=pm.Features(data.X, [pm.Attribute("day", "date")]))
    ours, mulans = (sampler.resample(dated) for sampler in both(pm.MLSOL(9, k=3)))
    np.testing.assert_array_equal(ours.Y, pm.MLSOL(9, k=3).resample(data).Y)
    assert not np.array_equal(ours.Y, mulans.Y)


def test_mlsol_adds_nothing_where_no_row_is_difficult():
    data = on_a_line([0, 1, 2], [100, 101, 102, 103, 104])
    assert [len(sampler.resample(data)) for sampler in both(pm.MLSOL(1, k=2))] == [8, 16]


def test_mlsol_takes_a_rare_row_beside_a_borderline_one_for_borderline():
    # Of their four neighbours, the rows at 0 and 1 have two of the label, and that at 4 has one.
    data = on_a_line([0, 1, 4], [4.5, 5, 5.5, 20, 21, 22, 23])
    ours, mulans = (sampler.resample(data) for sampler in both(pm.MLSOL(30, k=4)))
    np.testing.assert_array_equal(ours.X, mulans.X)
    assert ours.X[ours.Y[:, 0] == 1].max() <= 4 + 0.75 * 1.5 < mulans.X[mulans.Y[:, 0] == 1].max()


def test_mlul_keeps_an_outlier_that_supports_its_own_kind():
    # Both neighbours of the row at 10 lack the label, but it is a neighbour of the row at 0.
    data = on_a_line([0, 10], [10.1, 10.2, 10.3, -10.05, -12, -13])
    kept = [[10 in s.resample(data).X for s in both(pm.MLUL(0.25, 2, seed))] for seed in range(9)]
    assert kept == [[True, False]] * 9


def with_an_absent_label():
    data = pm.load("outings").take(slice(60)).select_labels([0, 1])
    return data.with_labels(data.Y * np.array([1, 0], dtype=np.int8))


def test_undersampling_never_predicts_a_label_that_it_never_saw():
    data = with_an_absent_label()
    ours, mulans = (br.build(data).predict(data) for br in both(pm.BinaryRelevanceUnderSampling()))
    assert (ours[:, 1].sum(), mulans[:, 1].sum()) == (0, 60)
    np.testing.assert_array_equal(ours[:, 0], mulans[:, 0])


def test_a_coupling_without_one_of_its_classes_still_learns():
    data = with_an_absent_label()
    ours, mulans = (cocoa.build(data).predict_proba(data)[:, 0] for cocoa in both(pm.COCOA()))
    assert mulans.max() <= 0.5 < ours.max()


def test_a_label_without_merit_is_not_always_predicted():
    data, never = pm.load("outings"), DummyClassifier(strategy="constant", constant=0)
    ensemble = pm.EnsembleOfSampling(pm.MLROS(), pm.BinaryRelevance(never), 1)
    assert [learner.build(data).predict(data).mean() for learner in both(ensemble)] == [0, 1]


@pytest.mark.parametrize(("corrected", "share"), [(True, 1), (False, 0)])
def test_cocoa_predicts_a_label_that_reaches_its_threshold(corrected, share):
    data = pm.load("outings")
    cocoa = pm.COCOA(DummyClassifier(), 0, tune_for=None, corrected=corrected)
    assert cocoa.build(data).predict(data).mean() == share


@pytest.mark.parametrize(("corrected", "n_samples"), [(True, 2), (False, 1)])
def test_each_of_cocoas_couplings_gets_a_sample_of_its_own(corrected, n_samples):
    """The other two labels are equal, so their couplings differ only by their samples."""
    data = pm.load("outings")
    data = data.select_labels([0, 1, 2]).with_labels(data.Y[:, [0, 1, 1]])
    _, *couplings = pm.COCOA(pm.NaiveBayes(), corrected=corrected).build(data).models_[0]
    assert len({model.distributions(data.features).tobytes() for model in couplings}) == n_samples
