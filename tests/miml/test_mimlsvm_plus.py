import numpy as np
import pytest
from sklearn.base import clone
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

import pymulan as pm
from pymulan.data import make_features, shuffled_folds
from pymulan.miml import Bags, NystroemMap, Preprocessing
from pymulan.miml._svm import fit_linear_svms, svm_costs
from tests.miml.bags import labelled_bags

TRAIN, Y = labelled_bags(80, noise=1.2)
TEST, TEST_Y = labelled_bags(200, seed=1, noise=1.2)


def test_each_label_is_an_svm_on_its_known_bags_with_weights_and_ratio(tol):
    weights, labels = np.linspace(0.5, 2, len(Y)), Y.copy()
    labels[:20, 1] = -1
    learner = pm.MIMLSVMPlus(gamma=0.1, preprocess=None, class_weight="ratio")
    scores = learner.fit(TRAIN, labels, sample_weight=weights).decision_function(TEST)
    bags, y, w = TRAIN[20:], Y[20:, 1], weights[20:]
    svm = SVC(
        C=10, kernel="precomputed", tol=tol, class_weight={1: w[y == 0].sum() / w[y == 1].sum()}
    )
    svm.fit(pm.bag_kernel(bags, gamma=0.1), y, sample_weight=w)
    expected = svm.decision_function(pm.bag_kernel(TEST, bags, gamma=0.1))
    np.testing.assert_allclose(scores[:, 1], expected, atol=1e-6)


def test_top_adds_the_best_label_to_sign():
    sign, top = (pm.MIMLSVMPlus(decision=d).fit(TRAIN, Y[:, :2]) for d in ("sign", "top"))
    scores = sign.decision_function(TEST)
    assert (scores < 0).all(axis=1).any()
    np.testing.assert_array_equal(sign.predict(TEST), scores >= 0)
    best = scores == scores.max(axis=1, keepdims=True)
    np.testing.assert_array_equal(top.predict(TEST), (scores >= 0) | best)


def held_out(learner):
    scores = np.zeros(Y.shape)
    for rows, held in shuffled_folds(len(Y), 3, 1):
        model = clone(learner).fit([TRAIN[i] for i in sorted(rows)], Y[np.sort(rows)])
        scores[held] = model.decision_function([TRAIN[i] for i in held])
    return scores


@pytest.mark.parametrize("learner", [pm.MIMLSVMPlus, pm.ECCMIMLSVMPlus])
def test_the_threshold_gives_held_out_bags_the_training_cardinality(learner):
    model = learner(gamma=0.1, preprocess=None, decision="cardinality").fit(TRAIN, Y)
    assert (held_out(model) >= model.threshold_).sum() == Y.sum()
    predicted = model.decision_function(TEST) >= model.threshold_
    np.testing.assert_array_equal(model.predict(TEST), predicted)


def test_preprocessing_does_what_its_names_say():
    stacked = np.vstack(TRAIN)
    # A constant column and a copy of another must not be blown up.
    features = make_features([np.column_stack([b, b[:, 0], np.full(len(b), 0.1)]) for b in TRAIN])

    def instances(name):
        return Preprocessing.fitted(features, name).bags(features).instances

    standard = (stacked - stacked.mean(axis=0)) / stacked.std(axis=0)
    np.testing.assert_allclose(instances("standard")[:, :4], standard)
    spectrum = np.linalg.eigvalsh(np.cov(instances("whiten").T, bias=True))
    np.testing.assert_allclose(spectrum, [0, 0, 1, 1, 1, 1], atol=1e-9)
    roots = np.sign(features.matrix) * np.sqrt(np.abs(features.matrix))
    np.testing.assert_allclose(instances("sqrt-l2"), normalize(roots))


@pytest.mark.parametrize("normalization", ["sum", "mean", "cosine"])
def test_nystroem_with_every_instance_as_a_landmark_is_exact(normalization):
    features = make_features(TRAIN[:20])
    bags = Bags(features.matrix, features.offsets)
    nystroem, vectors = NystroemMap.fitted(bags, normalization, 1000, seed=1)
    vectors += nystroem.centre
    exact = pm.bag_kernel(TRAIN[:20], gamma=1, normalization=normalization)
    np.testing.assert_allclose(vectors @ vectors.T, exact, atol=1e-8)


def test_nystroem_with_few_landmarks_ranks_about_as_well():
    exact, rough = (pm.MIMLSVMPlus(n_landmarks=n).fit(TRAIN, Y) for n in (None, 60))
    assert pm.auc(TEST_Y, rough.decision_function(TEST)) == pytest.approx(
        pm.auc(TEST_Y, exact.decision_function(TEST)), abs=0.02
    )


def test_the_linear_solver_reaches_liblinears_objective():
    vectors = np.array([bag.mean(axis=0) for bag in TEST])
    vectors -= vectors.mean(axis=0)
    costs = svm_costs(TEST_Y, np.linspace(0.1, 2, len(vectors)))
    ours = fit_linear_svms(vectors, TEST_Y, costs)
    peer = LinearSVC(loss="hinge", max_iter=100_000, random_state=0)
    peer.fit(vectors, TEST_Y[:, 0], sample_weight=costs[:, 0])

    def objective(w, b):
        slacks = np.maximum(0, 1 - (2 * TEST_Y[:, 0] - 1) * (vectors @ w + b))
        return (w @ w + b * b) / 2 + costs[:, 0] @ slacks

    best = objective(peer.coef_[0], peer.intercept_[0])
    assert objective(ours.coefficients[:, 0], ours.intercepts[0]) == pytest.approx(best, rel=0.01)


def test_inner_folds_score_each_candidate_as_separate_fits_would():
    search = pm.MIMLSVMPlusCV(Cs=[0.1, 10], preprocessings=[None]).fit(TRAIN, Y)
    assert len(search.cv_results_) == 4
    for result in search.cv_results_:
        scores = held_out(pm.MIMLSVMPlus(result["C"], result["gamma"], preprocess=None))
        assert result["score"] == pytest.approx(pm.average_precision(Y, scores))


@pytest.mark.parametrize("measure", ["Average Precision", "Hamming Loss"])
def test_the_search_finds_the_preprocessing_that_tames_a_loud_column(measure):
    rng = np.random.default_rng(0)
    bags = [np.column_stack([bag, rng.normal(0, 1000, len(bag))]) for bag in TRAIN]
    search = pm.MIMLSVMPlusCV(
        preprocessings=[None, "standard"], measure=measure, decision="cardinality"
    ).fit(bags, Y)
    assert search.best_params_["preprocess"] == "standard"
    refitted = pm.MIMLSVMPlus(**search.best_params_, decision="cardinality").fit(bags, Y)
    assert search.threshold_ == refitted.threshold_
    np.testing.assert_array_equal(search.predict(bags), refitted.predict(bags))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"Cs": []}, "Cs must be a list of one or more"),
        ({"preprocessings": ["pca"]}, "preprocessings must be"),
        ({"measure": "Logarithmic Loss"}, "cannot be measured"),
        ({"measure": "Haming Loss"}, "did you mean 'Hamming Loss'"),
    ],
)
def test_a_bad_search_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        pm.MIMLSVMPlusCV(**options).fit(TRAIN, Y)
