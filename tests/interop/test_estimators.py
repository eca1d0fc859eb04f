import pickle

import numpy as np
import pandas as pd
import pytest
import skops.io
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier

import pymulan as pm
from pymulan.singlelabel import fit_values
from tests import reference
from tests.parity.live import fitted, generated

pytestmark = pytest.mark.java

X = np.arange(40.0).reshape(20, 2)
y = np.repeat(["no", "yes"], 10)


@pytest.mark.parametrize("sample", reference.SAMPLES)
@pytest.mark.parametrize("base", ["J48", "NaiveBayes", "SMO"])
def test_binary_relevance_on_weka_gives_mulans_recorded_answers(sample, base):
    learner = pm.BinaryRelevance(pm.WekaClassifier(base)).build(reference.load(sample, "train"))
    run = reference.recorded_run(sample, "holdout", f"BinaryRelevance({base}())")
    reference.assert_same_output(
        learner.make_prediction(reference.load(sample, "test")), run, 1e-12
    )


@pytest.mark.parametrize("name", ["J48", "trees.J48", ".J48", "weka.classifiers.trees.J48"])
def test_short_names_resolve(name):
    model = pm.WekaClassifier(name).fit(X, y)
    assert str(model).startswith("J48 pruned tree")
    assert model.predict(X).tolist() == y.tolist()


@pytest.mark.parametrize(
    "options", ['-C 2 -K "RBFKernel -G 0.5"', ["-C", 2, "-K", "RBFKernel -G 0.5"]]
)
def test_options_are_a_string_or_a_list(options):
    assert "RBF" in str(pm.WekaClassifier("SMO", options).fit(X, y))


def test_an_unfitted_estimator_prints_as_usual():
    assert str(pm.WekaClassifier("SMO")) == "WekaClassifier(classname='SMO')"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["J84"], "unknown Weka classifier 'J84'; did you mean 'J48'"),
        (["weka.classifiers.tree.J48"], "did you mean 'weka.classifiers.trees.J48'"),
        (["java.lang.String"], "unknown Weka classifier"),
        (["weka.classifiers.AbstractClassifier"], "unknown Weka classifier"),
        ([""], "unknown Weka classifier"),
        (["J48", "-Z"], "Illegal options: -Z"),
        (["J48", "-C high"], "refuses the options '-C high'"),
        (["J48", '-C "0.1'], "refuses the options"),
        (["LinearRegression"], "failed to train.*Cannot handle binary class"),
    ],
)
def test_mistakes_give_one_clear_line(arguments, message):
    with pytest.raises(pm.WekaError, match=message) as caught:
        pm.WekaClassifier(*arguments).fit(X, y)
    assert "\n" not in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_failure_in_predicting_names_its_cause_and_keeps_javas_trace():
    model = pm.WekaClassifier("NaiveBayesMultinomial").fit(X, y)
    with pytest.raises(pm.WekaError, match=r"failed to predict: .*normalize") as caught:
        model.predict([[1e308, -1e308], [1e308, 1e308], [-1.7e308, -1.7e308]])
    assert "distributionForInstance" in caught.value.java_trace


def test_nominal_columns_missing_values_and_weights_reach_weka():
    frame = pd.DataFrame({"class": pd.Categorical(["a", "b", None, "a"], ["a", "b", "c"])})
    model = pm.WekaClassifier("NaiveBayes").fit(frame, [0, 1, 1, 0], sample_weight=[2, 1, 4, 1])
    by_hand = np.array([4 / 10 * 4 / 6, 6 / 10 * 1 / 4])
    expected = [by_hand / by_hand.sum(), [0.4, 0.6]]
    np.testing.assert_allclose(model.predict_proba(frame.iloc[[0, 2]]), expected)


def test_weights_are_never_silently_dropped():
    with pytest.raises(pm.DataError, match="weights, which Weka's OneR cannot use"):
        pm.WekaClassifier("OneR").fit(X, y, sample_weight=np.arange(20))


def test_sparse_and_dense_rows_give_the_same_model():
    problem = generated("everything")
    estimator, rows = pm.WekaClassifier("J48"), problem.features.matrix
    assert sparse.issparse(rows)
    texts = {str(estimator.fit(m, problem.targets[:, 0])) for m in (rows, rows.toarray())}
    assert len(texts) == 1


def test_no_rows_give_no_predictions():
    problem = generated("sparse")
    models = fitted(pm.WekaClassifier("J48"), problem)
    assert models.distributions(problem.test.take(slice(0))).shape == (0, 2, 3)


def test_clone_pickle_and_refit():
    model = pm.WekaClassifier("RandomForest", "-I 5").fit(X, y)
    expected, saved = model.predict_proba(X), pickle.dumps(model)
    assert not hasattr(clone(model), "model_")
    assert model.fit(X, y[::-1]).predict(X[:1]) == "yes"
    np.testing.assert_array_equal(pickle.loads(saved).predict_proba(X), expected)


def test_loading_a_model_deserializes_nothing_until_it_predicts():
    model = pm.WekaClassifier("J48").fit(X, y)
    saved = skops.io.dumps(model)
    trusted = skops.io.get_untrusted_types(data=saved)
    assert "pymulan_interop._java_model.JavaModel" in trusted
    loaded, damaged = (skops.io.loads(saved, trusted=trusted) for _ in range(2))
    assert loaded.model_.members[0]._object is None
    assert loaded.predict(X).tolist() == y.tolist()
    damaged.model_.members[0].__setstate__({"serialized": b"no Java object"})
    with pytest.raises(pm.WekaError, match="saved Weka model cannot be read"):
        damaged.predict(X)


@pytest.mark.parametrize("wrapper", [OneVsRestClassifier, MultiOutputClassifier, ClassifierChain])
def test_within_scikit_learns_wrappers_targets_are_nominal_and_confidences_come_back(wrapper):
    Y = np.column_stack([X[:, 0] > 10, X[:, 0] < 30]).astype(int)
    model = wrapper(pm.WekaClassifier("J48", "-A")).fit(X, Y)
    np.testing.assert_array_equal(model.predict(X), Y)
    confidences = np.asarray(model.predict_proba(X))
    assert ((confidences > 0) & (confidences < 1)).all()


def test_options_can_be_searched():
    search = GridSearchCV(pm.WekaClassifier("J48"), {"options": ["-M 100", "-M 2"]}, cv=2)
    assert search.fit(X, y).best_params_ == {"options": "-M 2"}


def test_threads_change_nothing():
    learner, data = (
        pm.BinaryRelevance(pm.WekaClassifier("RandomForest", "-I 3")),
        pm.load("outings"),
    )
    one, two = (pm.Evaluator(n_jobs=n).cross_validate(learner, data, folds=3) for n in (1, 2))
    assert str(one) == str(two)


def test_a_regressor_fits_a_line_and_skips_missing_targets():
    target = 3 * X[:, 0] + 1
    target[4] = np.nan
    model = pm.WekaRegressor("SimpleLinearRegression").fit(X[:, :1], target)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(model)).predict([[100.0]]), [301])
    assert "Linear regression on" in str(model)


def test_a_regressor_fits_many_targets():
    problem = generated("weights")
    targets = problem.targets.astype(float)
    models = fit_values(pm.WekaRegressor("ZeroR"), problem.features, targets, problem.weights)
    means = np.average(targets, axis=0, weights=problem.weights)
    np.testing.assert_allclose(models.values(problem.test), np.tile(means, (60, 1)))


def test_a_chain_whose_feature_is_named_like_a_label():
    data = pm.load("instruments")
    first = data.label_names[0]
    alike = pm.MultiLabelInstances.from_arrays(
        data.X, data.Y, feature_names=[first, *data.feature_names[1:]], label_names=data.label_names
    )
    chain = pm.ClassifierChain(pm.WekaClassifier("weka.classifiers.bayes.NaiveBayes"))
    expected = chain.build(data).predict_proba(data.X)
    np.testing.assert_array_equal(chain.build(alike).predict_proba(data.X), expected)


@pytest.mark.parametrize(
    ("learner", "in_mulan"),
    [
        (
            "LabelPowerset(WekaClassifier('RandomTree'))",
            "11010 00100 11100 00000 11010 00000 00000 00000 11010 11110 00010 00001",
        ),
        (
            "ClassifierChain(WekaClassifier('REPTree'))",
            "10000 00100 01100 00000 11010 00100 00000 00100 10100 10010 10010 00100",
        ),
    ],
)
def test_seeded_schemes_decide_as_in_mulan(learner, in_mulan):
    model = pm.as_mulan(pm.make_learner(learner)).build(pm.load("outings", split="train"))
    rows = model.predict(pm.load("outings", split="test"))[:12]
    assert " ".join("".join(map(str, row)) for row in rows) == in_mulan


def test_a_seed_among_the_options_counts_in_a_chain_except_as_in_mulan():
    train, test = (pm.load("outings", split=split) for split in ("train", "test"))
    chains = [pm.ClassifierChain(pm.WekaClassifier("RandomTree", f"-S {s}")) for s in (1, 2)]
    first, other, ignored = (
        c.build(train).predict(test) for c in (*chains, pm.as_mulan(chains[1]))
    )
    assert (first != other).any()
    np.testing.assert_array_equal(ignored, first)


@pytest.mark.parametrize(
    "arguments", [["IBk"], ["MultiClassClassifier", "-W weka.classifiers.lazy.IBk"]]
)
def test_an_earlier_call_changes_neither_the_next_nor_a_copy(arguments):
    model = pm.WekaClassifier(*arguments).fit([[0.0, 0.0], [1.0, 1.0]], [0, 1])
    model.predict([[100.0, 0.0]])
    assert (
        model.predict([[0.9, 0.3]]) == pickle.loads(pickle.dumps(model)).predict([[0.9, 0.3]]) == 1
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["Bagging", "-num-slots 2 -W weka.classifiers.trees.J48 -- -R"],
        ["Vote", ["-B", "weka.classifiers.meta.Bagging -num-slots 0 -W .J48 -- -R"]],
    ],
)
def test_a_member_that_fails_is_noticed_whatever_the_slots(arguments):
    with pytest.raises(pm.WekaError, match="failed to train"):
        pm.WekaClassifier(*arguments).fit(X, y)
