"""Weights and contributions, which must be those that the model predicts by."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

import pymulan as pm
from pymulan.classifier.linear._calibration import _KNEE

VARYING = ["tall", "wet", "late"]


@cache
def table(n_rows=150):
    """Every kind of column, with gaps in features and labels, and a label that no row has."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "same": 1.0,
            "height": random.normal(170, 10, n_rows),
            "sky": random.choice(["sun", "rain", "snow"], n_rows),
            "weekend": random.choice(["no", "yes"], n_rows),
        },
        index=[f"r{row}" for row in range(n_rows)],
    )
    causes = [X["height"] > 170, X["sky"] == "rain", X["weekend"] == "yes"]
    Y = pd.DataFrame(dict(zip(VARYING, causes, strict=True))) ^ (random.random((n_rows, 3)) < 0.1)
    Y = Y.astype(float)
    Y.insert(1, "never", 0.0)
    Y.iloc[::11, 2] = np.nan
    X.iloc[::13, 1] = X.iloc[::17, 2] = np.nan
    return X, Y


@cache
def tickets(n_rows=120):
    random = np.random.default_rng(0)
    Y = pd.DataFrame(random.random((n_rows, 2)) < 0.4, columns=["money", "access"])
    filler = random.choice(["we", "saw", "it", "on", "a", "day", "so", "no"], (n_rows, 6))
    words = np.column_stack([filler, np.where(Y, ["refund", "password"], "")])
    X = pd.DataFrame({"body": [" ".join(random.permutation(row)) for row in words]})
    return X.assign(plan=random.choice(["free", "pro", "team"], n_rows)), Y.astype(int)


def scores(model, X, labels=VARYING):
    """Rows x labels: the intercept plus all the contributions."""
    lines = pm.explain(model, X, top=None, labels=labels).groupby(["row", "label"])
    total = lines["contribution"].sum() + lines["intercept"].first()
    return total.unstack().loc[X.index, labels].to_numpy()


def confidences(model, X):
    return model.predict_proba(X)[:, [0, 2, 3]]


@pytest.mark.parametrize(
    "expression",
    [
        "BinaryRelevance(LogisticRegression(max_iter=1000))",
        "BinaryRelevance(RidgeClassifier(), n_jobs=2)",
        "BinaryRelevance(make_pipeline(StandardScaler(), SVC(kernel='linear')))",
        "BinaryRelevance(make_pipeline(SelectKBest(k=3), LinearDiscriminantAnalysis()))",
        "BinaryRelevance(FixedThresholdClassifier(LinearDiscriminantAnalysis(), threshold=0.3))",
        "BinaryRelevance(Logistic())",
        "OneThreshold(BinaryRelevance(Logistic()))",
        "TunedCut(make_pipeline(TableEncoder(), BinaryRelevance(LogisticRegression())))",
        "make_pipeline(TableEncoder(), TunedCut(BinaryRelevance(Logistic())))",
        "TunedCut(make_pipeline(TableEncoder(), OneVsRestClassifier(LogisticRegression())))",
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
def test_contributions_add_up_to_the_log_odds_also_after_loading(expression, tmp_path):
    X, Y = table()
    model = pm.make_learner(expression).fit(X, Y)
    np.testing.assert_allclose(expit(scores(model, X)), confidences(model, X), atol=1e-9)
    weights = pm.explain(model)
    assert weights["label"].unique().tolist() == VARYING
    assert weights.query("label == 'late'")["feature"].iloc[0] == "weekend=yes"
    pm.save(model, tmp_path / "model")
    loaded = pm.load_model(tmp_path / "model")
    pd.testing.assert_frame_equal(pm.explain(loaded), weights)
    pd.testing.assert_frame_equal(pm.explain(loaded, X), pm.explain(model, X))


def test_under_a_hierarchy_a_label_has_its_own_score_and_the_models_confidence():
    X, Y = table()
    Y = Y.assign(late=Y["late"] * Y["tall"])
    member = make_pipeline(pm.TableEncoder(), pm.BinaryRelevance(pm.Logistic()))
    model = pm.ObeyHierarchy(member, hierarchy={"late": "tall"}).fit(X, Y)
    own = expit(scores(model, X))
    np.testing.assert_allclose(own, confidences(model.learner_, X), atol=1e-9)
    lines = pm.explain(model, X, top=1).query("label == 'late'")
    is_predicted = (own[:, [0, 2]] > 0.5).all(axis=1)
    assert lines["row"].tolist() == X.index[is_predicted].tolist()
    np.testing.assert_allclose(lines["confidence"], own[is_predicted][:, [0, 2]].min(axis=1))


def test_smo_decides_by_the_sum():
    X, Y = table()
    model = pm.BinaryRelevance(pm.SMO()).fit(X, Y.fillna(0))
    parts, features = model.models_, model._examples(X)
    decisions = parts.machines.decisions(parts.preparation.transform(features)).T[:, [0, 2, 3]]
    np.testing.assert_allclose(scores(model, X), decisions, atol=1e-9)
    with_gaps = pm.BinaryRelevance(pm.SMO()).fit(X, Y)
    np.testing.assert_array_equal(scores(with_gaps, X) > 0, confidences(with_gaps, X))


@pytest.mark.parametrize("scaling", ["columns", "rows", None])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_linear_one_vs_all_calibrates_the_sum(scaling):
    X, Y = table()
    model = pm.LinearOneVsAll(scaling=scaling).fit(X, Y)
    below, above, height = model.trees_[0].curves[[1, 3, 4]].T
    past_knee = scores(model, X) - _KNEE
    expected = expit(np.where(past_knee > 0, above, below) * past_knee + height)
    np.testing.assert_allclose(expected, confidences(model, X), atol=1e-4)
    assert "never" not in set(pm.explain(model)["label"])


@pytest.mark.parametrize(
    "expression",
    [
        "TunedCut(make_pipeline(TableEncoder(), LinearOneVsAll()))",
        "make_pipeline(TableEncoder(), TunedCut(LinearOneVsAll()))",
        "TunedCut(make_pipeline(TableEncoder(), MaxAbsScaler(), BinaryRelevance(LinearSVC())))",
        "ScikitLearner(make_pipeline(TableEncoder(), RidgeClassifier()))",
    ],
)
def test_words_are_named(expression):
    X, Y = tickets()
    model = pm.make_learner(expression).fit(X, Y)
    weightiest = pm.explain(model, top=1).set_index("label")["feature"]
    assert weightiest["money"].startswith("body: ")
    assert weightiest["money"].split()[-1].strip("'") in "refund"
    new = pd.DataFrame({"body": ["my password", "so it is"], "plan": "pro"}, index=["t1", "t2"])
    lines = pm.explain(model, new, top=None)
    assert set(zip(lines["row"], lines["label"], strict=True)) == {("t1", "access")}
    assert lines.set_index("feature").loc["body: password", "contribution"] > 0


def test_a_vectorizer_and_a_search_of_scikit_learns():
    X, Y = tickets()
    steps = make_pipeline(TfidfVectorizer(), OneVsRestClassifier(LogisticRegression()))
    search = GridSearchCV(steps, {"tfidfvectorizer__sublinear_tf": [False, True]}, cv=2)
    search.fit(X["body"], Y)
    assert pm.explain(search, top=1).iloc[:, :2].to_numpy().tolist() == [
        ["y0", "refund"],
        ["y1", "password"],
    ]
    total = scores(search, X["body"], ["y0", "y1"])
    np.testing.assert_allclose(total, search.decision_function(X["body"]))


def test_lines_are_for_predicted_labels_in_order_of_row_confidence_and_size():
    X, Y = table()
    model = pm.BinaryRelevance(pm.Logistic()).fit(X, Y)
    lines, output = pm.explain(model, X, top=2), model.make_prediction(X)
    rows, labels = np.nonzero(output.bipartition)
    order = np.lexsort((-output.confidences[rows, labels], rows))
    assert lines["row"].tolist() == X.index[rows[order]].repeat(2).tolist()
    assert lines["label"].tolist() == Y.columns[labels[order]].repeat(2).tolist()
    np.testing.assert_array_equal(lines["confidence"][::2], output.confidences[rows, labels][order])
    everything = pm.explain(model, X, top=None).assign(size=lambda f: f["contribution"].abs())
    largest = everything.groupby(["row", "label"], sort=False)["size"].nlargest(2)
    np.testing.assert_array_equal(lines["contribution"].abs(), largest)
    heights = everything.query("feature == 'height'")
    np.testing.assert_array_equal(heights["value"], X.loc[heights["row"], "height"])


def test_a_prediction_by_the_intercept_alone_keeps_a_line():
    model = pm.BinaryRelevance(LogisticRegression()).fit([[0], [0], [0], [1]], [[1], [1], [1], [0]])
    (line,) = pm.explain(model, [[0]]).itertuples()
    assert (line.row, line.label, line.contribution) == (0, "y0", 0)
    assert pd.isna(line.feature)
    assert expit(line.intercept) == pytest.approx(line.confidence)


def test_sparse_rows_a_data_set_and_no_rows():
    data = pm.load("topics")
    model = pm.BinaryRelevance(LogisticRegression()).build(data)
    lines = pm.explain(model, data.take(slice(5)))
    assert set(lines["feature"]) <= set(data.feature_names) | {f"{n}=1" for n in data.feature_names}
    pd.testing.assert_frame_equal(pm.explain(model, sparse.csr_array(data.X)[:5]), lines)
    pd.testing.assert_frame_equal(pm.explain(model, data.take(slice(0))), lines[:0])


@pytest.mark.parametrize(
    "expression",
    [
        "BinaryRelevance(J48())",
        "BinaryRelevance(SMO(exponent=2))",
        "BinaryRelevance(make_pipeline(StandardScaler(), SVC()))",
        "ClassifierChain(Logistic())",
        "ProbabilisticLabelTree()",
        "TunedCut(make_pipeline(TableEncoder(), MLkNN()))",
        "ScikitLearner(RandomForestClassifier(n_estimators=5))",
    ],
)
def test_other_models_get_advice_that_works(expression):
    data = pm.MultiLabelInstances.from_arrays(*table())
    model = pm.make_learner(expression).build(data)
    with pytest.raises(ValueError, match=r"permutation_importance\(model, X, Y, scoring=pymulan"):
        pm.explain(model)
    X, Y = data.to_frames()
    scoring = pm.scorer("Micro-averaged F-Measure")
    found = permutation_importance(model, X, Y, scoring=scoring, n_repeats=1, random_state=0)
    importances = dict(zip(X.columns, found.importances_mean, strict=True))
    assert importances["weekend"] > 0.02
    assert importances["same"] == 0


def test_bad_requests():
    X, Y = table()
    model = pm.LinearOneVsAll()
    with pytest.raises(NotFittedError):
        pm.explain(model)
    model.fit(X, Y)
    with pytest.raises(ValueError, match="top must be"):
        pm.explain(model, top=0)
    with pytest.raises(ValueError, match="did you mean 'tall'"):
        pm.explain(model, labels=["tal"])
    with pytest.raises(pm.DataError, match="lacks column 'sky'"):
        pm.explain(model, X.drop(columns="sky"))
    with pytest.raises(TypeError, match="takes a fitted model"):
        pm.explain("tickets.model")
    with pytest.raises(ValueError, match="predicts one class"):
        pm.explain(LogisticRegression().fit([[0], [1]], [0, 1]))


def test_llsfs_contributions_sum_to_its_confidences():
    X, Y = table()
    model = pm.LLSF().fit(X, Y)
    np.testing.assert_allclose(
        scores(model, X), model.decision_function(X)[:, [0, 2, 3]], atol=1e-9
    )
