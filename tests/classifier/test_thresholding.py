import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

import pymulan as pm
from pymulan.measures import MEASURES
from tests.learners import arrays

FLAT_MEASURES = [n for n, m in MEASURES.items() if m.needs == "bipartition" and m.context is None]
ROW_MEASURES = [name for name in FLAT_MEASURES if not name.startswith(("Micro", "Macro"))]


class Echo(pm.MultiLabelLearner):
    """Its confidences are the features."""

    def _fit(self, data):
        pass

    def _predict(self, features):
        return pm.MultiLabelOutput(confidences=features.dense().copy())


def confidences_and_truth(seed, n_rows=12, n_labels=3):
    random = np.random.default_rng(seed)
    confidences = random.integers(0, 11, (n_rows, n_labels)) / 10
    return confidences, random.random(confidences.shape) < confidences


@pytest.mark.parametrize("measure", FLAT_MEASURES)
@settings(max_examples=3)
@pytest.mark.parametrize("corrected", [False, True])
@given(seed=st.integers(0, 999))
def test_scut_equals_a_search_that_calls_the_measure(measure, corrected, seed):
    confidences, truth = confidences_and_truth(seed)
    function, ideal = MEASURES[measure].function, MEASURES[measure].ideal
    ascending = np.sort(confidences, axis=0)
    candidates = np.vstack([ascending[:1], (ascending[1:] + ascending[:-1]) / 2])
    above = np.maximum((ascending[-1] + 1) / 2, np.nextafter(ascending[-1], 2))
    if corrected:
        truth = np.where(np.eye(*truth.shape), -1, truth)
        candidates = np.vstack([candidates, above])
    thresholds, sums = np.full(3, 0.5), []
    while len(sums) < 2 or (np.abs(sums[-1] - sums[-2]) > 0.001 * sums[0]).any():
        sums.append(np.zeros(3))
        for label, tried in enumerate(candidates.T):
            trials = np.where(np.arange(3) == label, tried[:, None], thresholds)
            values = np.array([function(truth, confidences >= trial) for trial in trials])
            thresholds[label] = tried[np.abs(ideal - values).argmin()]
            sums[-1][label] = values.sum()
    learner = pm.SCut(Echo(), measure, None, corrected).fit(confidences, truth)
    np.testing.assert_array_equal(learner.thresholds_, thresholds)


def test_scut_stops_when_there_is_nothing_to_gain():
    learner = pm.SCut(Echo(), folds=None).fit(np.ones((4, 2)), np.ones((4, 2)))
    assert learner.thresholds_.tolist() == [1, 1]


@pytest.mark.parametrize("corrected", [False, True])
def test_only_corrected_scut_can_refuse_a_label(corrected):
    X = np.column_stack([np.arange(12) % 2, np.zeros(12)])
    predicted = pm.SCut(Echo(), corrected=corrected).fit(X, X).predict(X)
    assert predicted.T.tolist() == [X[:, 0].tolist(), [int(not corrected)] * 12]


@pytest.mark.parametrize(("corrected", "expected"), [(False, 0.35), (True, 0.29)])
def test_only_corrected_one_threshold_never_takes_an_untried_value(corrected, expected):
    X, Y = [[0.285, 0.315], [0.285, 0.315], [0.9, 0.1]], [[0, 1], [0, 1], [0, 0]]
    learner = pm.OneThreshold(Echo(), "Micro-averaged F-Measure", None, corrected)
    assert learner.fit(X, Y).threshold_ == pytest.approx(expected)


@pytest.mark.parametrize("folds", [None, 2])
def test_rcut_tunes_the_number_of_labels(folds):
    X, Y = [[0.9, 0.5, 0.1]] * 4, [[1, 0, 0], [1, 0, 0], [1, 0, 0], [1, 1, 1]]
    measures = {None: 2, "Subset Accuracy": 1, "Example-Based Recall": 3}
    for measure, expected in measures.items():
        assert pm.RCut(Echo(), measure, measure and folds).fit(X, Y).n_predicted_ == expected


@pytest.mark.parametrize("measure", ROW_MEASURES)
def test_mlpto_minimises_the_expectation_over_all_labelsets(measure):
    X = np.random.default_rng(0).random((5, 4))
    function, ideal = MEASURES[measure].function, MEASURES[measure].ideal
    labelsets = np.array(list(itertools.product([False, True], repeat=4)))
    predicted = pm.MLPTO(Echo(), measure).fit(X, np.tri(5, 4, -1)).predict(X)

    def expected_distance(row, decisions):
        distances = [abs(ideal - function([truth], [decisions])) for truth in labelsets]
        return np.where(labelsets, row, 1 - row).prod(axis=1) @ distances

    for row, decisions in zip(X, predicted, strict=True):
        best = min(expected_distance(row, row >= cut) for cut in [*row, 2])
        assert expected_distance(row, decisions) == pytest.approx(best)


def test_the_f_measure_optimizer_by_hand():
    X = np.array([[0.4, 0.1, 0.3], [0.9, 0.2, 0.1], [0.2, 0.1, 0]])
    predicted = pm.ExampleBasedFMeasureOptimizer(Echo()).fit(X, X > 0.5).predict(X)
    assert predicted.tolist() == [[1, 0, 1], [1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("kind", [pm.MLPTO, pm.ExampleBasedFMeasureOptimizer])
def test_no_label_is_an_answer_only_where_a_training_row_has_none(kind):
    some_empty, none_empty, doubts = np.tri(3, k=-1), np.eye(3), [[0, 0, 0], [0.1, 0.2, 0.1]]
    assert not kind(Echo()).fit(some_empty, some_empty).predict(doubts).any()
    assert kind(Echo()).fit(none_empty, none_empty).predict(doubts)[0].tolist() == [0, 0, 1]
    assert kind(Echo(), corrected=False).fit(some_empty, some_empty).predict(doubts).any(1).all()


def test_mulans_mlpto_gives_every_label_to_a_row_that_resembles_none():
    assert pm.as_mulan(pm.MLPTO(Echo())).fit(np.eye(3), np.eye(3)).predict([[0, 0, 0]]).all()


@pytest.mark.parametrize(
    "text",
    [
        "OneThreshold({})",
        "SCut({})",
        "RCut({}, 'Hamming Loss', 3)",
        "ThresholdPrediction({})",
    ],
)
def test_tuning_works_on_rows_that_are_sorted_by_label(text):
    Y = np.repeat(np.eye(3, dtype=int), 40, axis=0)
    X = 4 * Y + np.random.default_rng(0).normal(size=Y.shape)
    learner = pm.make_learner(text.format("BinaryRelevance(LogisticRegression())"))
    assert pm.f_measure(Y, learner.fit(X, Y).predict(X), "micro") > 0.95
    if text.startswith(("OneThreshold", "RCut")):
        assert pm.f_measure(Y, pm.as_mulan(learner).fit(X, Y).predict(X), "micro") < 0.9


def test_a_confidence_that_hardly_varies_does_not_move_the_predicted_thresholds():
    X, Y = confidences_and_truth(0, n_rows=60)
    rare = 0.01 + 1e-6 * np.random.default_rng(1).random((60, 1))
    learner = pm.ThresholdPrediction(Echo()).fit(np.hstack([X, rare]), np.c_[Y, np.zeros(60)])
    before, after = (learner.predict(np.hstack([X, rare + shift])) for shift in (0, 0.001))
    np.testing.assert_array_equal(before, after)


def test_a_predicted_threshold_can_refuse_every_label():
    X, Y = [[0.2, 0.1], [0.9, 0.1], [0, 0]], [[0, 0], [1, 0], [1, 1]]
    learner = pm.ThresholdPrediction(Echo(), KNeighborsRegressor(1), folds=None)
    assert learner.fit(X, Y).predict(X)[[0, 2]].tolist() == [[0, 0], [0, 0]]
    assert pm.as_mulan(learner).fit(X, Y).predict(X)[[0, 2]].tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize("estimator", [pm.NaiveBayes(), LinearRegression()])
@pytest.mark.parametrize("inputs", ["content", "scores", "ranks"])
def test_metalabeler_learns_a_number_that_its_inputs_reveal(inputs, estimator):
    Y = np.tile([[1, 0, 0], [1, 1, 0], [1, 1, 1]], (6, 1))
    X = 0.1 + 0.2 * Y
    np.testing.assert_array_equal(pm.MetaLabeler(Echo(), estimator, inputs).fit(X, Y).predict(X), Y)


def test_metalabeler_with_one_labelset_size():
    X = np.eye(3)
    np.testing.assert_array_equal(pm.MetaLabeler(Echo()).fit(X, X).predict(X), X)


@pytest.mark.parametrize("inputs", ["content", "scores", "ranks"])
def test_threshold_prediction_regresses_each_rows_best_midpoint(inputs):
    X = np.array([[0.1, 0.2, 0.4], [0.9, 0.6, 0.8], [0.5, 0.5, 0.5], [0.1, 0.7, 0.3]])
    Y = [[0, 0, 1], [1, 0, 1], [1, 0, 0], [1, 1, 0]]
    learner = pm.ThresholdPrediction(
        Echo(), KNeighborsRegressor(1), inputs, 2, corrected=False
    ).fit(X, Y)
    assert learner.predict(X).tolist() == [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 0]]


@pytest.mark.parametrize("name", ["OneThreshold", "SCut", "ThresholdPrediction", "MetaLabeler"])
def test_in_mulan_rows_with_a_missing_label_do_not_tune(name):
    X, Y = confidences_and_truth(0, n_rows=30)
    hidden = np.where(np.arange(30)[:, None] + np.arange(3) < 10, np.nan, Y)
    first, second = (getattr(pm, name)(Echo(), folds=None, corrected=False) for _ in range(2))
    np.testing.assert_array_equal(
        first.fit(X, hidden).predict(X), second.fit(X[10:], Y[10:]).predict(X)
    )


@pytest.mark.parametrize(
    "name",
    [
        "OneThreshold",
        "RCut",
        "SCut",
        "MetaLabeler",
        "ThresholdPrediction",
        "MLPTO",
        "ExampleBasedFMeasureOptimizer",
    ],
)
def test_bags_pass_through_to_a_member_that_takes_them(name):
    class FirstInstance(Echo):
        offers = pm.Offers(decisions=False, rows=False, bags=True)

        def _predict(self, features):
            return pm.MultiLabelOutput(None, 1.0 * (features.matrix[features.offsets[:-1], :4] > 0))

    bags, Y = arrays("bags")
    learner = getattr(pm, name)(FirstInstance())
    if name == "MetaLabeler":
        with pytest.raises(pm.DataError, match="for bags use 'scores'"):
            learner.fit(bags, Y)
        learner.set_params(inputs="scores")
    assert (learner.fit(bags, Y).predict(bags) == Y).mean() > 0.6


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (pm.SCut(pm.MMPLearner()), "must give confidences, which MMPLearner does not"),
        (pm.RCut(pm.RCut()), "must give a ranking"),
        (pm.RCut(folds=3), "need a measure"),
        (pm.OneThreshold(measure="Ranking Loss"), "must be a measure of decisions"),
        (pm.OneThreshold(measure="Haming Loss"), "did you mean 'Hamming Loss'"),
        (pm.MLPTO(measure="Micro-averaged Recall"), "must be an example-based measure"),
    ],
)
def test_unusable_parameters_are_named(learner, message):
    with pytest.raises(ValueError, match=message):
        learner.fit(np.eye(3), np.eye(3))
