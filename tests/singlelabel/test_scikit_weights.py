"""Row weights reach every scikit-learn estimator that can use them, or are refused."""

import numpy as np
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

import pymulan as pm

# The feature says nothing, so a confidence is the label's share by weight: 0.9, not 0.5.
X = np.random.default_rng(0).normal(size=(80, 1))
Y = np.tile([[1, 0], [0, 1]], (40, 1))
WEIGHTS = np.tile([9.0, 1.0], 40)

PLAIN = "LogisticRegression()"
PIPED = f"make_pipeline(StandardScaler(), {PLAIN})"
SEARCHED = f"GridSearchCV({PIPED}, {{'standardscaler': [StandardScaler(), MinMaxScaler()]}}, cv=2"


def first_share(learner):
    return learner.fit(X, Y, sample_weight=WEIGHTS).predict_proba(X)[:, 0].mean()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    "base",
    [
        *(f"VotingClassifier([('a', {member})], voting='soft')" for member in (PLAIN, PIPED)),
        *(f"StackingClassifier([('a', {member})], cv=2)" for member in (PLAIN, PIPED)),
        *(SEARCHED + end for end in (")", ", scoring='f1')", ", scoring=['f1'], refit='f1')")),
        f"GridSearchCV({PLAIN}, {{'tol': [0.001]}}, cv=2)",
        f"FixedThresholdClassifier({PLAIN})",
        f"TunedThresholdClassifierCV({PLAIN}, cv=2)",
        f"CalibratedClassifierCV({PIPED}, cv=2)",
        f"make_pipeline(MaxAbsScaler(), OneVsRestClassifier({PLAIN}))",
        f"make_pipeline(MaxAbsScaler(), AdaBoostClassifier({PLAIN}, n_estimators=1))",
        f"make_pipeline(PolynomialFeatures(), RFE({PLAIN}, n_features_to_select=2))",
    ],
)
def test_they_reach_a_base_learner(base, routing):
    with sklearn.config_context(enable_metadata_routing=routing):
        assert first_share(pm.make_learner(f"BinaryRelevance({base})")) > 0.8


@pytest.mark.parametrize(
    "learner",
    [
        f"OneVsRestClassifier({PLAIN})",
        f"MultiOutputClassifier({PIPED})",
        f"BinaryRelevance({SEARCHED}))",
        f"BinaryRelevance(CalibratedClassifierCV({PIPED}, cv=2))",
        f"GridSearchCV(make_pipeline(StandardScaler(), BinaryRelevance({PIPED})), {{}}, cv=2)",
    ],
)
def test_they_reach_a_multi_label_estimator_which_can_be_saved(tmp_path, learner):
    model = pm.ScikitLearner(pm.make_learner(learner))
    assert first_share(model) > 0.8
    model.save(tmp_path / "model")
    loaded = pm.load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize(
    "base",
    [
        "make_pipeline(StandardScaler(), KNeighborsClassifier())",
        f"VotingClassifier([('a', {PLAIN}), ('b', KNeighborsClassifier())])",
        "CalibratedClassifierCV(KNeighborsClassifier())",
        f"GridSearchCV({PIPED}, {{'logisticregression': [KNeighborsClassifier()]}})",
    ],
)
def test_a_member_that_cannot_use_them_is_named(base):
    with pytest.raises(pm.DataError, match="KNeighborsClassifier cannot use"):
        first_share(pm.make_learner(f"BinaryRelevance({base})"))


@settings(max_examples=8)
@given(st.lists(st.integers(1, 5), min_size=12, max_size=12), st.booleans())
def test_a_weight_counts_as_rows_in_every_step(counts, in_a_search):
    base = make_pipeline(StandardScaler(), Ridge(30))
    learner = pm.SingleTargetRegressor(GridSearchCV(base, {}, cv=2) if in_a_search else base)
    rows, targets = X[:12], X[:12] ** 3
    expected = base.fit(rows.repeat(counts, 0), targets.repeat(counts)).predict(X)
    np.testing.assert_allclose(learner.fit(rows, targets, counts).predict(X)[:, 0], expected)


def test_a_selector_in_a_pipeline_gets_them():
    # The first column tells the label in the many light rows, the second in the few heavy ones.
    label, is_heavy = np.arange(80) % 2, np.arange(80) < 20
    features = np.column_stack([label * ~is_heavy, label * is_heavy])
    pipeline = make_pipeline(pm.BinaryRelevanceSelector(k=1), pm.BinaryRelevance())
    model = pm.ScikitLearner(pipeline).fit(features, label[:, None], 1 + 50 * is_heavy)
    assert model.estimator_[0].get_support().tolist() == [False, True]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_the_users_own_requests_hold(n_jobs):
    with sklearn.config_context(enable_metadata_routing=True):
        last = LogisticRegression().set_fit_request(sample_weight=True)
        assert first_share(pm.BinaryRelevance(make_pipeline(MaxAbsScaler(), last), n_jobs)) > 0.8
        unweighted = StandardScaler().set_fit_request(sample_weight=False)
        learner = pm.BinaryRelevance(make_pipeline(unweighted, last), n_jobs)
        first_share(learner)
    fitted = learner.models_.parts[0] if n_jobs > 1 else learner.models_
    assert fitted.members[0][0].mean_ == pytest.approx(X.mean())


def test_a_search_with_several_scorers_fits_with_them():
    scoring = {"hamming": pm.scorer("Hamming Loss"), "ranking": pm.scorer("Ranking Loss")}
    learner = pm.BinaryRelevance(LogisticRegression())
    search = GridSearchCV(learner, {}, scoring=scoring, refit="hamming", cv=2)
    with pytest.warns(UserWarning, match="does not support sample_weight"):
        assert first_share(search) > 0.8
