"""Every classifier learns from the known cells, and from each row as much as it weighs."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_selection import f_classif

import pymulan as pm
from tests import learners

CLASSIFIERS = [n for n in learners.NAMES if learners.kind_of(learners.make(n)) != "regression"]
SELECTORS = [pm.BinaryRelevanceSelector, pm.LabelPowersetSelector, pm.MultiClassSelector]
every_classifier = pytest.mark.parametrize("name", CLASSIFIERS)
# Their defaults are too weak for three features, or take no weights.
EXPRESSIONS = {
    "BPMLL": "BPMLL([8])",
    "IncludeLabelsClassifier": "IncludeLabelsClassifier(RandomForestClassifier(20))",
    "MLCSSP": "MLCSSP(k=3)",
    "MMPLearner": "MMPLearner(epochs=5)",
    "ScikitLearner": "ScikitLearner(RandomForestClassifier(10))",
}
pytestmark = pytest.mark.filterwarnings("ignore:no labelset occurs")


def make(name):
    return pm.make_learner(EXPRESSIONS.get(name, learners.expression(name)))


def three_kinds(name, n_rows, seed=0):
    """Each row has the one label of its cluster."""
    Y = np.eye(3)[np.arange(n_rows) % 3]
    X = Y + 0.1 * np.random.default_rng(seed).normal(size=Y.shape)
    return list(X[:, None]) if learners.kind_of(make(name)) == "bags" else X, Y


def share_right(learner, X, Y):
    output = learner.make_prediction(X)
    chosen = output.ranking == 1 if output.bipartition is None else output.bipartition
    return pm.subset_accuracy(Y, chosen)


@every_classifier
def test_rows_of_no_weight_teach_nothing(name):
    X, Y = three_kinds(name, 180)
    is_wrong = np.arange(180) >= 60
    mislabelled = np.where(is_wrong[:, None], np.roll(Y, 1, axis=1), Y)
    learner = make(name).fit(X, mislabelled, sample_weight=1.0 * ~is_wrong)
    assert share_right(learner, *three_kinds(name, 30, seed=1)) >= 0.9


@pytest.mark.parametrize("name", ["MLkNN", "DMLkNN", "IBLR_ML", "BPMLL", "MMPLearner"])
def test_light_rows_teach_little_but_mulan_ignores_their_weights(name):
    X, Y = three_kinds(name, 180)
    is_wrong = np.arange(180) // 3 % 3 < 2
    mislabelled, weights = (
        np.where(is_wrong[:, None], np.roll(Y, 1, axis=1), Y),
        1 - 0.99 * is_wrong,
    )
    assert share_right(make(name).fit(X, mislabelled, weights), X, Y) >= 0.9
    twin = pm.as_mulan(make(name))
    weighted = twin.fit(X, mislabelled, weights).make_prediction(X)
    learners.assert_same_outputs(weighted, twin.fit(X, mislabelled).make_prediction(X))


@every_classifier
def test_weights_that_sum_to_one_are_shares_of_the_rows(name):
    data = learners.data_for(make(name))
    shares = make(name).fit(data.X, data.Y, sample_weight=np.full(len(data), 1 / len(data)))
    expected = make(name).build(data).make_prediction(data)
    learners.assert_same_outputs(shares.make_prediction(data), expected)


@pytest.mark.parametrize("base", [pm.J48(), pm.NaiveBayes(), pm.SMO()], ids=repr)
def test_scikit_learns_boosting_hands_its_members_shares(base):
    X, Y = learners.arrays("rows", n_rows=200)
    learner = pm.BinaryRelevance(AdaBoostClassifier(base, n_estimators=3, random_state=0))
    assert pm.hamming_loss(Y, learner.fit(X, Y).predict(X)) < 0.2


@pytest.mark.parametrize("selector", SELECTORS)
def test_selectors_take_shares_and_partly_labelled_rows(selector):
    X = np.random.default_rng(0).normal(size=(200, 6))
    Y = np.column_stack([X[:, 4:] > 0.3, np.where(np.arange(200) < 3, 0, np.nan)])
    fitted = selector(k=2).fit(X, Y, sample_weight=np.full(200, 1 / 200))
    assert np.flatnonzero(fitted.get_support()).tolist() == [4, 5]
    with pytest.raises(pm.DataError, match="weights"):
        selector(f_classif).fit(X, Y, sample_weight=np.arange(200))


@every_classifier
def test_no_row_need_be_whole(name):
    X, Y = three_kinds(name, 180)
    hidden = np.where(np.eye(3)[np.arange(180) // 3 % 3] == 1, np.nan, Y)
    assert share_right(make(name).fit(X, hidden), *three_kinds(name, 30, seed=1)) >= 0.9


@pytest.mark.parametrize(
    "text",
    [
        "ScikitLearner(RandomForestClassifier(10))",
        "ScikitLearner(OneVsRestClassifier(GaussianNB()))",
        *("MultiLabelRandomForest(10)", "BRkNN()", "MLkNN()", "DMLkNN()", "IBLR_ML()"),
        *(
            "LabelPowerset(DecisionTreeClassifier())",
            "PrunedSets()",
            "PPT()",
            "RAkELd(LabelPowerset())",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:Label .* is present in all")
def test_a_missing_label_costs_a_row_no_other_and_is_not_read_as_zero(text):
    """The first label is true only where the second is missing, which is true wherever known."""
    dose = np.arange(100.0)
    Y = np.column_stack([dose >= 40, np.where(dose >= 40, np.nan, 1), np.full(100, np.nan)])
    predicted = pm.make_learner(text).fit(dose[:, None], Y).predict([[10.0], [90.0]])
    assert predicted.tolist() == [[0, 1, 0], [1, 1, 0]]


def test_a_perceptron_learns_from_sorted_rows():
    Y = np.repeat(np.eye(3), 100, axis=0)
    X = 3 + Y + 0.3 * np.random.default_rng(0).normal(size=Y.shape)
    assert share_right(pm.as_mulan(pm.MMPLearner()).fit(X, Y), X, Y) < 0.4
    assert share_right(pm.MMPLearner().fit(X, Y), X, Y) > 0.6
