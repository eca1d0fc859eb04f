"""Bagging, AdaBoostM1 and AdditiveRegression, and what they share with the smaller learners."""

import numpy as np
import pytest
from sklearn.base import is_classifier, is_regressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import pymulan as pm
from pymulan.singlelabel import fit_values
from tests.parity.live import fitted, generated

X = np.random.default_rng(0).normal(size=(80, 3))
NUMBERS = X @ [1.0, 2.0, -1.0]
CLASSES = (NUMBERS > 0).astype(int)
LEARNERS = [
    pm.ZeroR(task="classification"),
    pm.DecisionStump(task="classification"),
    pm.DecisionStump(task="regression"),
    pm.NaiveBayesMultinomial(),
    pm.AdaBoostM1(n_estimators=3),
    pm.AdditiveRegression(n_estimators=3),
    pm.Bagging(pm.DecisionStump(), task="classification", n_estimators=3),
]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-I 5 -- -L 3", pm.Bagging(pm.REPTree(max_depth=3), n_estimators=5)),
        ("-P 100 -S 1 -num-slots 1 -I 10 -W trees.J48", pm.Bagging(pm.J48())),
        (
            "-W weka.classifiers.meta.AdaBoostM1 -S 3 -- -S 4 -W SMO -- -K 'RBFKernel -G 0.5'",
            pm.Bagging(
                pm.AdaBoostM1(pm.SMO(kernel="rbf", gamma=0.5), random_state=4), random_state=3
            ),
        ),
    ],
)
def test_options_nest(options, expected):
    learner = pm.Bagging.from_options(options)
    assert repr(learner) == repr(expected)
    assert repr(pm.Bagging.from_options(learner.to_options())) == repr(expected)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("Bagging('-W')", "-W needs a value"),
        ("Bagging('-W weka.classifiers.rules.JRip')", "no weka.classifiers.rules.JRip of its own"),
        ("Bagging('-W weka.classifiers.rules.J48')", "no weka.classifiers.rules.J48"),
        ("Bagging('-W Split')", "no Split"),
        ("Bagging('-O')", "does not offer Weka's option -O"),
        ("AdditiveRegression('-W J48')", "must be a regressor"),
        ("SingleTargetRegressor(Bagging(J48()))", "must be a regressor"),
        ("BinaryRelevance(Bagging(Ridge()))", "must be a single-label classifier"),
    ],
)
def test_what_cannot_work_is_refused_by_name(expression, message):
    with pytest.raises(ValueError, match=message):
        pm.make_learner(expression)


def test_a_member_of_scikit_learns_has_no_options():
    with pytest.raises(ValueError, match="cannot describe the member Ridge"):
        pm.Bagging(Ridge()).to_options()


@pytest.mark.parametrize("ensemble", [pm.AdaBoostM1, pm.AdditiveRegression])
def test_corrected_reaches_the_default_member(ensemble):
    assert ensemble()._member.corrected
    assert not pm.as_mulan(ensemble())._member.corrected


def test_bagging_takes_its_task_from_its_member():
    assert is_regressor(pm.Bagging(Ridge()))
    assert is_classifier(pm.Bagging(pm.J48()))
    whole = NUMBERS.round()
    assert pm.Bagging(Ridge()).fit(X, whole).score(X, whole) > 0.95


def test_scikit_learns_members_get_a_seed_each():
    member = ExtraTreeClassifier(random_state=5)
    model = pm.Bagging(member).fit(X, CLASSES).model_
    assert len({each.members[0].random_state for each in model.members}) == 10
    assert member.random_state == 5


@pytest.mark.parametrize("member", [DecisionTreeClassifier(max_depth=1), KNeighborsClassifier(60)])
def test_boosting_improves_a_member_with_or_without_weights(member):
    boosted = pm.AdaBoostM1(member, n_estimators=20).fit(X, CLASSES)
    assert boosted.score(X, CLASSES) > member.fit(X, CLASSES).score(X, CLASSES)


def test_a_members_own_threshold_decides_its_errors():
    member = FixedThresholdClassifier(LogisticRegression(), threshold=0.9)
    errors = pm.AdaBoostM1(member, n_estimators=1).fit(X, CLASSES).model_.parts[0].errors
    assert errors == pytest.approx([1 - member.fit(X, CLASSES).score(X, CLASSES)])


def test_additive_regression_does_not_end_early_in_small_units():
    expected = pm.AdditiveRegression().fit(X, NUMBERS).predict(X)
    small = pm.AdditiveRegression().fit(X, NUMBERS * 1e-5)
    np.testing.assert_allclose(small.predict(X) * 1e5, expected)
    assert len(pm.as_mulan(small).fit(X, NUMBERS * 1e-5).model_.members[0]) == 1


def test_additive_regression_starts_from_the_true_median():
    learner = pm.AdditiveRegression(loss="absolute")
    assert learner.fit(X[:3], [1, 2, 3]).model_.starts == [2]
    assert learner.fit(X[:3], [1, 2, 3], [1, 1, 5]).model_.starts == [3]
    assert pm.as_mulan(learner).fit(X[:3], [1, 2, 3]).model_.starts == [1]


def test_a_sample_without_the_target_has_no_vote():
    features = generated("plain", n_rows=30).features
    targets = np.full((30, 2), [np.nan, 3.0])
    targets[7, 0] = 5
    models = fit_values(pm.Bagging(pm.ZeroR()), features, targets, np.ones(30))
    assert not models.serves[:, 0].all()
    np.testing.assert_allclose(models.values(features), np.full((30, 2), [5, 3]))


@pytest.mark.parametrize("learner", [pm.ZeroR(), pm.DecisionStump(), pm.AdditiveRegression()])
def test_a_number_that_is_never_known_is_refused(learner):
    with pytest.raises(pm.DataError, match="missing in every training row"):
        fit_values(learner, generated("plain").features, np.full((120, 1), np.nan), np.ones(120))


def test_a_sample_of_no_rows_is_refused():
    with pytest.raises(pm.DataError, match="bag_percent=1 of 80 rows"):
        pm.Bagging(bag_percent=1).fit(X, CLASSES)


@pytest.mark.parametrize("learner", [pm.AdaBoostM1(resample=True), pm.Bagging()], ids=repr)
def test_no_target_depends_on_the_others(learner):
    problem = generated("everything", n_classes=2, n_rows=40)
    arguments = problem.n_classes, problem.weights
    alone = pm.fit_targets(learner, problem.features, problem.targets[:, 1:], *arguments)
    together = fitted(learner, problem).distributions(problem.test)
    np.testing.assert_array_equal(alone.distributions(problem.test), together[:, 1:])


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_a_saved_model_predicts_the_same(learner, tmp_path):
    model = pm.as_mulan(learner).fit(abs(X), CLASSES)
    pm.save(model, tmp_path / "model")
    np.testing.assert_array_equal(pm.load_model(tmp_path / "model").predict(X), model.predict(X))


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_scikit_learns_checks(learner):
    reason = "as in Weka, rows count as well as weights: in samples, and in placing a cut"
    weka_differs = {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }
    check_estimator(learner, expected_failed_checks=weka_differs, on_skip=None)
