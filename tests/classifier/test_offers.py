"""No learner offers an output that it lacks, whether it declares its offers or not."""

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

import pymulan as pm
from pymulan import Offers
from tests.learners import arrays

X, Y = arrays("rows")
ON_CONFIDENCES = [
    pm.OneThreshold,
    pm.SCut,
    pm.ThresholdPrediction,
    pm.MLPTO,
    pm.ExampleBasedFMeasureOptimizer,
]


class Decisions(pm.MultiLabelLearner):
    """Like the classes below, it declares nothing."""

    def _fit(self, data):
        self.frequencies_ = data.target_means

    def _predict(self, features):
        return pm.MultiLabelOutput(self.scores(features) >= 0)

    def scores(self, features):
        return np.tile(20 * self.frequencies_ - 7, (len(features), 1))


class Scores(Decisions):
    def _predict(self, features):
        scores = self.scores(features)
        return pm.MultiLabelOutput(scores >= 0, scores, probabilistic=False)


class Ranks(Decisions):
    def _predict(self, features):
        ranks = pm.ranks_from_confidences(self.scores(features))
        return pm.MultiLabelOutput(explicit_ranking=ranks)


def test_decisions_alone_give_no_confidences():
    model = Decisions().fit(X, Y)
    np.testing.assert_array_equal(model.predict(X), model.scores(X) >= 0)
    with pytest.raises(AttributeError, match="Decisions gives no probabilities"):
        model.predict_proba(X)
    with pytest.raises(AttributeError, match="Decisions gives no ranking"):
        model.decision_function(X)


def test_ranks_alone_give_no_decisions_until_they_are_cut():
    model = Ranks().fit(X, Y)
    ranks = model.make_prediction(X).ranking
    np.testing.assert_array_equal(model.decision_function(X), -ranks)
    with pytest.raises(AttributeError, match=r"no decisions; wrap it, as in RCut\(Ranks\(\)\)"):
        model.predict(X)
    cut = pm.RCut(Ranks()).fit(X, Y)
    np.testing.assert_array_equal(cut.predict(X), ranks <= cut.n_predicted_)


@pytest.mark.parametrize(
    "learner",
    [
        Scores(),
        pm.RAkELd(Scores(), k=2),
        pm.HOMER(Scores(), k=2),
        pm.OneThreshold(Scores()),
        pm.SCut(Scores()),
        pm.ThresholdPrediction(Scores()),
        pm.MetaLabeler(Scores()),
        pm.Resampled(learner=Scores()),
        pm.ClusteringBased(Scores()),
        pm.SubsetLearner(Scores(), subsets=[[0, 1], [2, 3]]),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_scores_are_not_passed_off_as_probabilities(learner):
    output = learner.fit(X, Y).make_prediction(X)
    assert not output.probabilistic
    np.testing.assert_array_equal(learner.decision_function(X), output.confidences)
    with pytest.raises(AttributeError, match="gives no probabilities"):
        learner.predict_proba(X)


@pytest.mark.parametrize("kind", [pm.RAkELd, pm.HOMER])
def test_a_members_decisions_stand_in_for_its_confidences(kind):
    model = kind(Decisions(), k=2).fit(X, Y)
    np.testing.assert_array_equal(model.predict_proba(X), model.predict(X))


@pytest.mark.parametrize("kind", [*ON_CONFIDENCES, pm.RCut, pm.MetaLabeler])
def test_decisions_cannot_be_cut(kind):
    with pytest.raises(AttributeError, match="Decisions gives no"):
        kind(Decisions()).fit(X, Y).predict(X)


@pytest.mark.parametrize("kind", [pm.MLPTO, pm.ExampleBasedFMeasureOptimizer])
def test_an_expectation_is_not_taken_over_scores(kind):
    with pytest.raises(AttributeError, match="Scores gives no probabilities"):
        kind(Scores()).fit(X, Y).predict(X)


def test_the_evaluator_measures_what_there_is():
    data = pm.MultiLabelInstances.from_arrays(X, Y)
    for kind, expected in ((Decisions, [True, False]), (Ranks, [False, True])):
        measures = pm.Evaluator().train_test(kind(), data, data).measures
        assert [name in measures for name in ("Hamming Loss", "Coverage")] == expected


BAG_SCORES = Offers(order="scores", rows=False, bags=True)


@pytest.mark.parametrize(
    ("learner", "expected"),
    [
        (pm.MIMLkNN(), BAG_SCORES),
        (pm.RAkELd(), Offers()),
        (pm.RAkELd(pm.MIMLkNN()), BAG_SCORES),
        (pm.HOMER(pm.MIMLkNN()), BAG_SCORES),
        (pm.SCut(pm.RAkELd(pm.MIMLkNN())), BAG_SCORES),
        (pm.RAkEL(pm.MIMLkNN()), Offers(rows=False, bags=True)),
        (pm.RCut(pm.MIMLkNN()), Offers(order=None, rows=False, bags=True)),
        (pm.MMPLearner(), Offers(decisions=False, order="ranks")),
        (pm.Resampled(learner=pm.MMPLearner()), Offers(decisions=False, order="ranks")),
        (pm.ClusteringBased(pm.MMPLearner()), Offers(decisions=False, order="ranks")),
        (pm.MetaLabeler(pm.MMPLearner()), Offers(order="ranks")),
        (
            pm.ScikitLearner(make_pipeline(pm.MIMLkNN())),
            Offers(order="scores", bags=True, text=True),
        ),
    ],
    ids=repr,
)
def test_a_wrapper_derives_its_offers_from_its_member(learner, expected):
    assert learner.offers == expected
    assert hasattr(learner, "predict_proba") == (expected.order == "probabilities")
    assert hasattr(learner, "decision_function") == (expected.order is not None)
    data = pm.MultiLabelInstances.from_arrays(*arrays("bags" if expected.bags else "rows"))
    given = Offers.of(learner.build(data).make_prediction(data))
    assert (given.decisions, given.order) == (expected.decisions, expected.order)


def test_offers_follow_a_change_of_member():
    assert pm.HOMER().set_params(learner=pm.MIMLkNN()).offers == BAG_SCORES


def test_an_unknown_order_is_refused():
    with pytest.raises(ValueError, match="did you mean 'scores'"):
        Offers(order="score")
