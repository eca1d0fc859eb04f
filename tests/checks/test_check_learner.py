"""Each check of `check_learner` rejects a learner that breaks its promise."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import pymulan as pm
from pymulan.checks._contract import CHECKS


class Sound(pm.MultiLabelLearner):
    """Binary relevance, written as a user would. The others each break it in one way."""

    def __init__(self, n_jobs=None):
        self.n_jobs = n_jobs

    def _fit(self, data):
        self.models_ = pm.fit_targets(pm.NaiveBayes(), data.features, self.truth(data))

    def _predict(self, features):
        confidences = self.confidences(features)
        return pm.MultiLabelOutput(confidences >= 0.5, confidences)

    def truth(self, data):
        return data.Y

    def confidences(self, features):
        return self.models_.distributions(features)[..., 1]


class Unbounded(Sound):
    def confidences(self, features):
        return 3 * super().confidences(features) - 1


class Boastful(Sound):
    offers = pm.Offers()

    def _predict(self, features):
        return pm.MultiLabelOutput(super()._predict(features).bipartition)


class Inverted(Sound):
    def truth(self, data):
        return np.where(data.known, 1 - data.Y, -1)


class InvertsOneLabel(Sound):
    def confidences(self, features):
        confidences = super().confidences(features)
        confidences[:, -1] = 1 - confidences[:, -1]
        return confidences


class InvertsItsDecisions(Sound):
    def _predict(self, features):
        output = super()._predict(features)
        return replace(output, bipartition=~output.bipartition)


class IgnoresTheFeatures(Sound):
    def confidences(self, features):
        return np.full_like(super().confidences(features), 0.4)


class GivesUpOnConstants(Sound):
    def truth(self, data):
        return np.where(np.ptp(data.Y, axis=0) == 0, 0, data.Y)


class MissingAsMinusOne(pm.MultiLabelLearner):
    def _fit(self, data):
        self.encoder_ = pm.TableEncoder().fit(data)
        self.ridge_ = Ridge().fit(self.encoder_.transform(data), data.Y, data.weights)

    def _predict(self, features):
        estimates = self.ridge_.predict(self.encoder_.transform(features))
        return pm.MultiLabelOutput(estimates >= 0.5, estimates.clip(0, 1))


class MissingAsZero(Sound):
    def truth(self, data):
        return data.Y == 1


class MissingAsOne(Sound):
    def truth(self, data):
        return data.Y != 0


class Counts(Sound):
    def confidences(self, features):
        self.n_predicted_ = getattr(self, "n_predicted_", 0) + len(features)
        return super().confidences(features)


class Remembers(Sound):
    def _fit(self, data):
        self.n_fits = getattr(self, "n_fits", 0) + 1
        super()._fit(data)

    def confidences(self, features):
        return super().confidences(features) ** self.n_fits


class TwoFaced(Sound):
    def predict(self, X):
        return (self.predict_proba(X) > 0.999).astype(int)


class WorstFirst(Sound):
    def _predict_top(self, features, k):
        return tuple(part[:, ::-1] for part in super()._predict_top(features, k))


class ScalesByItsBatch(Sound):
    def confidences(self, features):
        confidences = super().confidences(features)
        return confidences / confidences.max(axis=0)


class CentresInPlace(Sound):
    def fit(self, X, y, **options):
        X -= X.mean(axis=0)
        return super().fit(X, y, **options)


class DenseOnly(Sound):
    def confidences(self, features):
        return super().confidences(features) * (0.9 if features.is_sparse else 1)


class TripsOverGaps(Sound):
    def confidences(self, features):
        return super().confidences(features) + 0 * features.dense()[:, [1]]


class DependsOnJobs(Sound):
    def confidences(self, features):
        return super().confidences(features) ** (self.n_jobs or 1)


class LosesState(Sound):
    def _fit(self, data):
        super()._fit(data)
        self.power_ = 1.5

    def confidences(self, features):
        return super().confidences(features) ** self.power_

    def __getstate__(self):
        return {**vars(self), "power_": 1}


WRONG = {
    Unbounded: "sound_output",
    Boastful: "sound_output",
    Inverted: "beats_chance",
    InvertsOneLabel: "beats_chance",
    InvertsItsDecisions: "beats_chance",
    IgnoresTheFeatures: "beats_chance",
    GivesUpOnConstants: "constant_labels",
    MissingAsMinusOne: "missing_labels",
    MissingAsZero: "missing_labels",
    MissingAsOne: "missing_labels",
    Counts: "predicting_changes_nothing",
    Remembers: "refitting",
    TwoFaced: "both_faces",
    WorstFirst: "top_labels",
    ScalesByItsBatch: "batches",
    CentresInPlace: "inputs_are_left_alone",
    DenseOnly: "sparse_rows",
    TripsOverGaps: "mixed_frames",
    DependsOnJobs: "n_jobs",
    LosesState: "saving",
}


def failed_checks(learner, **options):
    with pytest.raises(AssertionError) as failure:
        pm.check_learner(learner, **options)
    return re.findall(r"^- (\w+): ", str(failure.value), re.MULTILINE)


def test_a_sound_learner_passes_and_is_left_unfitted():
    learner = Sound()
    pm.check_learner(learner)
    assert vars(learner) == {"n_jobs": None}


def test_a_class_that_no_file_can_name_passes_too():
    class Local(Sound):
        pass

    assert pm.check_learner(Local()) is None


@pytest.mark.parametrize("kind", WRONG)
def test_a_wrong_learner_fails_its_own_check(kind):
    assert WRONG[kind] in failed_checks(kind())


def test_every_check_has_a_wrong_learner():
    assert set(WRONG.values()) == set(CHECKS)


def test_wrong_ranks_and_values_fail_too():
    class Backwards(pm.MultiClassLearner):
        def _predict(self, features):
            ranks = super()._predict(features).ranking
            return pm.MultiLabelOutput(explicit_ranking=ranks.shape[1] + 1 - ranks)

    class Negated(pm.SingleTargetRegressor):
        def _predict(self, features):
            return pm.MultiLabelOutput(values=-super()._predict(features).values)

    for learner in (Backwards(), Negated()):
        assert {"beats_chance", "constant_labels"} <= set(failed_checks(learner))


def test_a_learner_that_cannot_fit_fails_with_the_cause():
    with pytest.raises(AssertionError, match=r"cannot fit and predict.*k=500 needs"):
        pm.check_learner(pm.MLkNN(k=500))


def test_unsound_output_is_reported_once():
    class ConfidencesFirst(Sound):
        def _predict(self, features):
            return pm.MultiLabelOutput(self.confidences(features))

    assert failed_checks(ConfidencesFirst()) == ["sound_output"]


def test_a_parameter_that_is_not_stored_as_given_is_explained():
    class Renames(Sound):
        def __init__(self, n_jobs=None):
            self.cores = n_jobs

    class Converts(Sound):
        def __init__(self, n_jobs=1):
            self.n_jobs = [n_jobs]

    for learner in Renames(), Converts():
        with pytest.raises(AssertionError, match=r"must store each parameter unchanged.*n_jobs"):
            pm.check_learner(learner)


def test_a_bare_array_from_predict_is_explained():
    class Bare(Sound):
        def _predict(self, features):
            return self.confidences(features)

    data = pm.load("outings")
    with pytest.raises(ValueError, match=r"Bare._predict returns ndarray; it must return a Multi"):
        Bare().build(data).make_prediction(data)


def test_a_check_can_be_skipped_by_name():
    assert failed_checks(MissingAsZero()) == ["missing_labels"]
    pm.check_learner(MissingAsZero(), skip=["missing_labels"])
    with pytest.raises(ValueError, match="did you mean 'missing_labels'"):
        pm.check_learner(Sound(), skip=["missing_label"])
