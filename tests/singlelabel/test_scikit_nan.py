"""An estimator that deals with missing values sees them. Any other gets the training mean."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import pymulan as pm

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(120, 2))
# The first label applies exactly where the first feature was not measured.
Y = np.column_stack([RANDOM.random(120) < 0.5, X[:, 1] > 0]).astype(int)
X[Y[:, 0] == 1, 0] = np.nan
FILLED = np.where(np.isnan(X), np.nanmean(X, axis=0), X)

STUMP = "DecisionTreeClassifier(max_depth=1)"
SCALED = f"make_pipeline(StandardScaler(), {STUMP})"
IMPUTING = "make_pipeline(SimpleImputer(add_indicator=True), LogisticRegression())"


class FillsGaps(TransformerMixin, BaseEstimator):
    """As users write them, without tags."""

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return np.where(np.isnan(X), -99, X)


class RefusesGaps(FillsGaps):
    def transform(self, X):
        return np.asarray_chkfinite(X)


def made(base):
    return pm.make_learner(base) if isinstance(base, str) else base


@pytest.mark.parametrize(
    "base",
    [
        IMPUTING,
        "make_pipeline(SimpleImputer(strategy='constant', fill_value=-99), LogisticRegression())",
        f"make_pipeline(StandardScaler(), {IMPUTING})",
        SCALED,
        f"GridSearchCV({STUMP}, {{'criterion': ['gini']}}, cv=2)",
        f"GridSearchCV({IMPUTING}, {{'simpleimputer__strategy': ['median']}}, cv=2)",
        *(f"{name}({SCALED})" for name in ("OneVsRestClassifier", "OneVsOneClassifier")),
        *(f"{name}({SCALED})" for name in ("BaggingClassifier", "CalibratedClassifierCV")),
        *(f"{name}({SCALED})" for name in ("OutputCodeClassifier", "FixedThresholdClassifier")),
        *(f"{name}([('a', {SCALED})])" for name in ("VotingClassifier", "StackingClassifier")),
        make_pipeline(FillsGaps(), LogisticRegression()),
        make_pipeline(
            FunctionTransformer(np.nan_to_num, kw_args={"nan": -99}), LogisticRegression()
        ),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_it_sees_nan(base):
    model = pm.BinaryRelevance(made(base)).fit(X, Y)
    assert model.predict([[np.nan, 0], [np.nanmean(X[:, 0]), 0]])[:, 0].tolist() == [1, 0]


@pytest.mark.parametrize(
    "base",
    [
        "make_pipeline(StandardScaler(), LogisticRegression())",
        f"make_pipeline(PCA(), {STUMP})",
        f"AdaBoostClassifier({STUMP}, n_estimators=2)",
        f"StackingClassifier([('a', {STUMP})], passthrough=True)",
        f"GridSearchCV({SCALED}, {{'decisiontreeclassifier': [{STUMP}, GaussianNB()]}}, cv=2)",
        make_pipeline(RefusesGaps(), LogisticRegression()),
        make_pipeline(FunctionTransformer(np.tanh), LogisticRegression()),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_it_gets_the_mean(base):
    with_gaps, filled = (pm.BinaryRelevance(made(base)).fit(rows, Y) for rows in (X, FILLED))
    np.testing.assert_allclose(with_gaps.predict_proba(X), filled.predict_proba(FILLED))


def test_an_imputer_sees_a_gap_that_training_lacked_and_sparse_rows_stay_sparse():
    base = make_pipeline(SimpleImputer(strategy="constant", fill_value=-99), LogisticRegression())
    model = pm.BinaryRelevance(base).fit(sparse.csr_array(np.nan_to_num(X, nan=-99)), Y)
    assert model.models_.encoding.keeps_sparse
    np.testing.assert_array_equal(model.predict(sparse.csr_array(X))[:, 0], Y[:, 0])


def test_a_regressors_imputer_sees_nan():
    base = make_pipeline(SimpleImputer(add_indicator=True), LinearRegression())
    predicted = pm.SingleTargetRegressor(base).fit(X, 5.0 * Y).predict(X)
    np.testing.assert_allclose(predicted[:, 0], 5 * Y[:, 0], atol=1e-9)


@pytest.mark.parametrize(
    ("learner", "sees_nan"),
    [
        (f"MultiOutputClassifier({IMPUTING})", True),
        (f"OneVsRestClassifier({SCALED})", True),
        ("make_pipeline(StandardScaler(), BinaryRelevance(DecisionTreeClassifier()))", True),
        ("make_pipeline(StandardScaler(), OneVsRestClassifier(LogisticRegression()))", False),
    ],
)
def test_a_multi_label_estimator_is_judged_by_all_its_parts(learner, sees_nan):
    model = pm.ScikitLearner(made(learner)).fit(X, Y)
    gap, mean = model.predict_proba([[np.nan, 0], [np.nanmean(X[:, 0]), 0]])[:, 0]
    assert gap > 0.5 > mean if sees_nan else gap == pytest.approx(mean)
