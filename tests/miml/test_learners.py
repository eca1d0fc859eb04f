"""What every bag learner does with awkward bags, and each algorithm against its definition."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import pymulan as pm
from pymulan.miml import Bags
from pymulan.miml._boost import _step
from pymulan.miml._instance_svms import assign_labels
from pymulan.miml._medoids import medoids
from pymulan.miml._multitask import cluster_labels
from tests import learners
from tests.miml.bags import labelled_bags

TRAIN, Y = labelled_bags(60)
TEST, _ = labelled_bags(40, seed=1)

QUICK = {"n_landmarks": 30, "n_rounds": 3, "Cs": [10], "gamma_factors": [1]}
CLASSES = [getattr(pm, name) for name in learners.NAMES if not learners.make(name).offers.rows]


@pytest.fixture(params=[*CLASSES, "nystroem"], ids=lambda item: getattr(item, "__name__", item))
def learner(request):
    if request.param == "nystroem":
        return pm.MIMLSVMPlus(n_landmarks=30, decision="cardinality")
    made = request.param()
    defaults = made.get_params()
    return made.set_params(**{name: value for name, value in QUICK.items() if defaults.get(name)})


def test_learns_and_predicts_each_bag_by_itself(learner):
    # Without background, because SISLMIML presumes that every instance has a label.
    (train, labels), (test, truth) = (labelled_bags(seed=s, background=0) for s in (0, 1))
    if isinstance(learner, pm.MIMLBoost):
        learner.set_params(n_rounds=25)
    scores = learner.fit(train, labels).decision_function(test)
    assert pm.auc(truth, scores) > 0.9
    assert (learner.predict(test) != truth).mean() < 0.2
    np.testing.assert_allclose(learner.decision_function([test[7][::-1]]), scores[[7]], atol=1e-6)


def test_empty_bags_nominal_columns_and_missing_values(learner):
    sky = pd.Categorical(["clear", "rain", None, "fog", "fog"])
    frames = [pd.DataFrame(bag).add_prefix("f").assign(sky=sky[: len(bag)]) for bag in TRAIN]
    frames[1].loc[0, "f0"] = np.nan
    frames[0], frames[-1] = frames[0][:0], frames[-1][:0]
    scores = learner.fit(frames, Y).decision_function(frames)
    assert pm.auc(Y, scores) > 0.8
    np.testing.assert_allclose(scores[0], scores[-1], atol=1e-6)


@pytest.mark.parametrize("padding", [0, 200])
def test_sparse_equals_dense(learner, padding):
    dense = [np.pad(np.maximum(bag, 0), ((0, 0), (0, padding))) for bag in TRAIN[:30]]
    dense[3] = dense[3][:0]
    stored = [sparse.csr_array(bag) for bag in dense]
    expected = learner.fit(dense, Y[:30]).decision_function(stored)
    np.testing.assert_array_equal(learner.fit(stored, Y[:30]).decision_function(dense), expected)


def test_weights_count_and_zero_weight_is_absence(learner):
    weights = np.arange(len(Y)) >= 20
    weighted = learner.fit(TRAIN, Y, sample_weight=weights).decision_function(TEST)
    np.testing.assert_array_equal(learner.fit(TRAIN[20:], Y[20:]).decision_function(TEST), weighted)
    uneven = learner.fit(TRAIN[20:], Y[20:], sample_weight=np.where(Y[20:, 0], 0.01, 1))
    assert uneven.decision_function(TEST)[:, 0].mean() < weighted[:, 0].mean()


@pytest.mark.parametrize("always", [False, True])
def test_constant_labels_are_predicted_and_ranked_as_such(learner, always):
    labels = np.column_stack([Y, np.full(len(Y), always), np.full(len(Y), np.nan)])
    output = learner.fit(TRAIN, labels).make_prediction(TEST)
    assert (output.bipartition[:, 3:] == [always, False]).all()
    assert (output.ranking[:, 3] == 1).all() if always else (output.ranking[:, 3] >= 4).all()


@pytest.mark.parametrize(
    ("bags", "labels"),
    [
        (TRAIN[:1], [[1, 0]]),
        (TRAIN[:2], [[1, 0], [0, 1]]),
        (TRAIN[:4], [[0, 0]] * 4),
        (TRAIN[:4], [[1], [0], [0], [1]]),
        (TRAIN[:4], [[1, -1], [0, -1], [-1, 0], [-1, 1]]),
        ([np.ones((2, 4))] * 4, [[1, 0], [0, 1], [1, 1], [0, 0]]),
    ],
    ids=["one bag", "two bags", "no label on", "one label", "no complete bag", "equal bags"],
)
@pytest.mark.filterwarnings("error")
def test_degenerate_data_gives_finite_scores(learner, bags, labels):
    assert np.isfinite(learner.fit(bags, labels).decision_function(TEST[:3])).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [kind for kind in CLASSES if kind is not pm.InstanceWrapper])
def test_huge_numbers_are_rescaled_or_refused_by_name(kind):
    large, huge = ([bag * [1, unit, 1, 1] for bag in TRAIN[:20]] for unit in (1e99, 1e200))
    model = kind().fit(large, Y[:20])
    assert np.isfinite(model.decision_function(large)).all()
    with pytest.raises(pm.DataError, match="column 'x1' holds"):
        model.predict(huge)
    with pytest.raises(pm.DataError, match="column 'x1' holds"):
        kind().fit(huge, Y[:20])


@pytest.mark.parametrize("kind", [pm.MIMLkNN, pm.MarkovMIML])
def test_a_distance_that_single_precision_cannot_hold_is_refused(kind):
    with pytest.raises(pm.DataError, match="too far to compare"):
        kind().fit(TRAIN, Y).predict([TEST[0] * 1e50])


def test_no_bags_and_a_wrong_width(learner):
    data = pm.MultiLabelInstances.from_arrays(TRAIN[:15], Y[:15])
    assert learner.build(data).predict(data.take(slice(0))).shape == (0, 3)
    with pytest.raises(pm.DataError, match="X has 2 features"):
        learner.predict([np.ones((3, 2))])


@given(st.integers(1, 40), st.integers(0, 99))
def test_each_medoid_is_the_most_central_of_its_cluster(count, seed):
    points = np.random.default_rng(seed).normal(size=(count, 2))
    distances = cdist(points, points)
    chosen = medoids(distances, 1 + count // 5, seed)
    assert len(set(chosen)) == 1 + count // 5
    for cluster, medoid in enumerate(chosen):
        members = distances[chosen].argmin(axis=0) == cluster
        spreads = distances[:, members].sum(axis=1)
        assert spreads[medoid] == pytest.approx(spreads[members].min())


def own_bags(bags):
    return np.split(bags.instances, bags.offsets[1:-1])


def test_mimlsvm_is_a_gaussian_svm_on_distances_to_medoids(tol):
    model = pm.MIMLSVM(preprocess=None).fit(TRAIN, Y)
    train, test = (pm.hausdorff_distances(bags, own_bags(model.medoids_)) for bags in (TRAIN, TEST))
    assert train.shape == (60, 12)
    expected = SVC(C=10, gamma=model.gamma_, tol=tol).fit(train, Y[:, 2]).decision_function(test)
    np.testing.assert_allclose(model.decision_function(TEST)[:, 2], expected, atol=1e-6)


def test_mimlrbf_is_least_squares_on_gaussians():
    model = pm.MIMLRBF(preprocess=None).fit(TRAIN, Y)
    centres = own_bags(model.centres_)
    among, train, test = (
        pm.hausdorff_distances(bags, centres, distance="average") for bags in (centres, TRAIN, TEST)
    )
    sigma = 0.6 * among[np.triu_indices(len(centres), 1)].mean()
    train, test = (np.c_[np.exp(-(d**2) / (2 * sigma**2)), np.ones(len(d))] for d in (train, test))
    expected = test @ np.linalg.pinv(train) @ (2 * Y - 1)
    np.testing.assert_allclose(model.decision_function(TEST), expected, atol=1e-8)


def test_mimlknn_counts_neighbours_and_citers():
    among = pm.hausdorff_distances(TRAIN, distance="average") + np.diag([np.inf] * len(Y))

    def counts(distances):
        citers = [j for j in range(len(Y)) if distances[j] <= np.sort(among[j])[4] + 1e-12]
        return Y[[*np.argsort(distances)[:3], *citers]].sum(axis=0)

    between = pm.hausdorff_distances(TEST, TRAIN, distance="average")
    mapping = np.linalg.pinv([counts(row) for row in among]) @ (2 * Y - 1)
    scores = pm.MIMLkNN(3, 5, preprocess=None).fit(TRAIN, Y).decision_function(TEST)
    np.testing.assert_allclose(scores, [counts(row) @ mapping for row in between])


def test_markov_scores_are_the_limit_of_walking():
    model = pm.MarkovMIML(n_neighbors=4, restart=0.3, preprocess=None).fit(TRAIN, Y)

    def steps(distances):
        near = distances <= np.sort(distances, axis=1)[:, 3:4]
        affinities = np.exp(-((distances / model.width_) ** 2)) * near
        return affinities / affinities.sum(axis=1, keepdims=True)

    onward = steps(pm.hausdorff_distances(TRAIN, distance="average") + np.diag([np.inf] * len(Y)))
    visits = first = steps(pm.hausdorff_distances(TEST, TRAIN, distance="average"))
    for _ in range(100):
        visits = 0.3 * first + 0.7 * visits @ onward
    np.testing.assert_allclose(model.decision_function(TEST), visits @ (2 * Y - 1), atol=1e-5)


def test_boosting_step_is_adaboosts_for_single_instances_and_zero_at_a_stop():
    weights = np.ones((4, 1))
    assert _step(weights, np.c_[[0, 0, 0, 1.0]]) == pytest.approx(np.log(3) / 2, abs=1e-4)
    assert _step(weights, np.c_[[0, 0.1, 0.4, 0.2]]) == 0
    assert _step(weights, np.c_[[0, 1, 1, 0.5]]) == 0


def test_boosting_keeps_a_first_member_that_is_already_right():
    bags, labels = [[[0.0]], [[5.0]], [[0.1]], [[5.1]]], [[1, 0], [0, 1]] * 2
    model = pm.MIMLBoost().fit(bags, labels)
    assert model.member_weights_.tolist() == [1.0]
    assert model.predict(bags).tolist() == labels


@pytest.mark.parametrize("learner", [pm.M3MIML, pm.SISLMIML])
def test_a_bag_scores_as_its_best_instance(learner):
    model = learner(n_landmarks=30).fit(TRAIN, Y)
    singly = model.decision_function(TEST[0][:, None, :])
    np.testing.assert_allclose(model.decision_function(TEST[:1])[0], singly.max(axis=0), atol=1e-6)


@given(st.integers(1, 4), st.integers(0, 99))
def test_instance_labels_are_the_best_that_cover_the_bags(size, seed):
    rng = np.random.default_rng(seed)
    scores, present = rng.normal(size=(size, 4)), rng.random(4) < 0.6
    assigned = assign_labels(Bags(scores, np.array([0, size])), scores, present[None])
    covered = min(size, present.sum())
    choices = [c for c in product(np.flatnonzero(present), repeat=size) if len(set(c)) == covered]
    best = max((scores[range(size), c].sum() for c in choices), default=0)
    assert (assigned.sum(axis=1) == present.any()).all()
    assert scores[assigned].sum() == pytest.approx(best)


def test_only_positively_correlated_labels_cluster_and_within_the_size():
    first = Y[:, 0]
    labels = np.column_stack([first, 1 - first, first, first, np.zeros_like(first)])
    assert [c.tolist() for c in cluster_labels(labels, 2)] == [[0, 2], [1], [3], [4]]
    assert [c.tolist() for c in cluster_labels(labels, 5)] == [[0, 2, 3], [1], [4]]


def test_a_cluster_is_one_svm_over_bag_and_label_pairs(tol):
    labels = np.column_stack([Y[:, 0], Y[:, 0] | Y[:, 1]])
    model = pm.EMIMLSVMPlus(gamma=0.1, preprocess=None, mu=2).fit(TRAIN, labels)
    among, between = pm.bag_kernel(TRAIN, gamma=0.1), pm.bag_kernel(TEST, TRAIN, gamma=0.1)
    svm = SVC(C=10, kernel="precomputed", tol=tol).fit(
        np.block([[1.5 * among, 0.5 * among], [0.5 * among, 1.5 * among]]), labels.T.ravel()
    )
    expected = svm.decision_function(np.hstack([0.5 * between, 1.5 * between]))
    np.testing.assert_allclose(model.decision_function(TEST)[:, 1], expected, atol=1e-6)
