"""The resamplers, their ensembles and the tests of dependence against Mulan's own classes."""

from dataclasses import replace

import numpy as np
import pytest

import pymulan as pm
from tests.parity.live import generated, java_class

pytestmark = [pytest.mark.java, pytest.mark.mulan]

KINDS = [
    "plain",
    ("missing_values", "constant_columns"),
    ("heavy_ties", "weights"),
    ("sparse", "heavy_ties", "missing_values"),
    "nominal",
]
TUNINGS = {
    "f-measure": "Fmeasure",
    "g-mean": "Gmean",
    "balanced-accuracy": "BalancedAcuraccy",
    None: "None",
}
JAVA_NAMES = {"MLROS": "MultiLabelRandomOverSampling", "MLRUS": "MutilLabelRandomUnderSampling"}


def imbalanced(kind, seed, constant=None):
    """Five labels of falling frequency, among the features. One is declared {1,0}."""
    problem = generated("plain" if kind == "nominal" else kind, seed, n_rows=90, n_targets=5)
    features, random = problem.features, np.random.default_rng(seed)
    if kind == "nominal":
        features = features.select(np.flatnonzero(features.n_values))
    Y = (problem.targets > 0) & (random.random((90, 5)) < [1, 0.8, 0.5, 0.25, 0.1])
    Y[:2] = True
    if constant is not None:
        Y[:, 1] = constant
    data = pm.MultiLabelInstances.from_arrays(Y, Y, weights=np.maximum(problem.weights, 0.5))
    labels = list(data.labels)
    labels[2] = replace(labels[2], values=("1", "0"))
    order = (*data.label_names[:3], *features.names, *data.label_names[3:])
    targets = replace(data.targets, labels=tuple(labels))
    return replace(data, features=features, targets=targets, column_order=order)


def to_mulan(data):
    from pymulan_interop import _mulan

    pm.start_jvm()
    return _mulan.to_mulan(data)


def cells_of(rows):
    return np.array([row.toDoubleArray() for row in rows])


def weka_twin(base):
    return java_class(base.weka_classname)()


def java_sampler(sampler):
    name, settings = type(sampler).__name__, sampler.get_params()
    java = java_class(f"mulan.sampling.{JAVA_NAMES.get(name, name)}")()
    java.setP(settings.get("ratio", 0.0))
    java.setSeed(settings.get("random_state", 0))
    if "k" in settings:
        java.setNumOfNeighbors(sampler.k)
    if "labels" in settings:
        rules = java_class("mulan.sampling.MLSMOTE$LabelGeneration")
        java.setLabelGenerationMethod(rules.valueOf(sampler.labels.title()))
    return java


def samplers(seed):
    ratio, k, rule = [(0.1, 5, "ranking"), (0.6, 1, "union"), (0.02, 8, "intersection")][seed % 3]
    return [
        pm.MLROS(ratio, seed),
        pm.MLRUS(ratio, seed),
        pm.MLSMOTE(k, rule, seed),
        pm.MLSOL(ratio * 5, k, seed),
        pm.MLUL(ratio, k, seed),
        pm.REMEDIAL(),
    ]


def assert_same_sample(sampler, data):
    ours = to_mulan(pm.as_mulan(sampler).resample(data)).getDataSet()
    java = java_sampler(sampler).build(to_mulan(data)).getDataSet()
    np.testing.assert_array_equal(cells_of(ours), cells_of(java), err_msg=repr(sampler))
    assert [row.weight() for row in ours] == [row.weight() for row in java]


@pytest.mark.parametrize("kind", KINDS, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_every_resampled_cell(kind, seed):
    for sampler in samplers(seed):
        assert_same_sample(sampler, imbalanced(kind, seed))


with_neighbours = pytest.mark.parametrize(
    "sampler", [pm.MLSMOTE(), pm.MLSOL(2), pm.MLUL()], ids=repr
)


@with_neighbours
def test_a_date_column(sampler):
    data = imbalanced(KINDS[1], 0)
    date = pm.Attribute(data.feature_names[0], "date")
    features = data.features.with_columns({0: (date, 1e12 + 1e9 * data.features.column(0))})
    assert_same_sample(sampler, replace(data, features=features))


@with_neighbours
def test_labels_that_are_balanced_and_apart(sampler):
    places = np.r_[0:20, 100:120][:, None]
    data = pm.MultiLabelInstances.from_arrays(places, np.c_[places < 50, places > 50])
    assert_same_sample(sampler, data)


def tuned_for(java, owner, tune_for):
    measures = java_class(f"mulan.classifier.{owner}$thresholdOptimizationMeasures")
    measure = measures.valueOf(TUNINGS[tune_for])
    if hasattr(java, "setMeasure"):
        java.setMeasure(measure)
    else:
        java.measure = measure
    return java


def ensembles(base, seed):
    """Ours, each with its twin. Mulan has no way to seed the chains or the ensemble of sampling."""

    def made(name, *arguments):
        return java_class(f"mulan.classifier.transformation.{name}")(weka_twin(base), *arguments)

    tune_for, ratio = list(TUNINGS)[seed % 4], [1.0, 0.3, 0.8][seed % 3]
    eccru, eccru23 = (made(name, 4, True, True) for name in ("ECCRU", "ECCRU23"))
    eccru23.setPlusVersion(seed % 2 == 1)
    eccru23.setTheta_max(2.5)
    cocoa = made("COCOA", 3)
    cocoa.setSeed(seed)
    sampling = java_class("mulan.classifier.ensemble.EnsembleOfSampling")()
    sampling.setBaseMlLearner(made("BinaryRelevance"))
    sampling.setNumModels(2)
    return [
        (pm.ECCRU(base, 4, tune_for), tuned_for(eccru, "transformation.ECCRU", tune_for)),
        (pm.ECCRU23(base, 4, theta_min=seed % 2 / 2, theta_max=2.5), eccru23),
        (pm.COCOA(base, 3, tune_for, seed), tuned_for(cocoa, "transformation.ECCRU", tune_for)),
        (
            pm.BinaryRelevanceUnderSampling(base, ratio, seed),
            made("BinaryRelevanceUnderSampling", ratio, seed),
        ),
        (
            pm.EnsembleOfSampling(None, pm.BinaryRelevance(base), 2, tune_for=tune_for),
            tuned_for(sampling, "ensemble.EnsembleOfSampling", tune_for),
        ),
    ]


def assert_same_predictions(base, seed, data):
    for ours, java in ensembles(base, seed):
        if data.is_weighted and isinstance(ours, pm.COCOA | pm.BinaryRelevanceUnderSampling):
            continue  # Mulan's undersampling filter refuses weights.
        output, rows = pm.as_mulan(ours).build(data).make_prediction(data), to_mulan(data)
        java.build(rows)
        answers = [java.makePrediction(row) for row in rows.getDataSet()]
        confidences = [answer.getConfidences() for answer in answers]
        np.testing.assert_allclose(output.confidences, confidences, 0, 1e-12, err_msg=repr(ours))
        decisions = [answer.getBipartition() for answer in answers]
        np.testing.assert_array_equal(output.bipartition, decisions, err_msg=repr(ours))


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)), ids=str)
def test_ensembles(seed, kind):
    assert_same_predictions(pm.J48(), seed, imbalanced(kind, seed))


@pytest.mark.parametrize(("seed", "constant"), [(0, 0), (1, 0), (3, 1)])
def test_ensembles_with_a_constant_label(seed, constant):
    assert_same_predictions(pm.J48(), seed, imbalanced("plain", seed, constant))


def test_ensembles_of_a_base_learner_that_draws():
    assert_same_predictions(pm.RandomTree(), 0, imbalanced("plain", 0))


def assert_same_pairs(ours, java, data):
    found = pm.as_mulan(ours).calculate_dependence(data)
    expected = {
        tuple(data.label_names[label] for label in pair.getPair()): float(pair.getScore())
        for pair in java.calculateDependence(to_mulan(data))
    }
    assert list(zip(found.label, found.other, strict=True)) == list(expected)
    np.testing.assert_allclose(found.score, list(expected.values()), 1e-12)


@pytest.mark.parametrize("constant", [None, 0, 1])
def test_chi_squared(constant):
    java = java_class("mulan.data.UnconditionalChiSquareIdentifier")()
    assert_same_pairs(pm.UnconditionalChiSquareIdentifier(), java, imbalanced("plain", 0, constant))


@pytest.mark.parametrize(
    ("seed", "kind", "base"),
    [
        (0, "nominal", "J48"),
        (1, KINDS[1], "NaiveBayes"),
        (2, KINDS[2], "J48"),
        (3, "plain", "RandomTree"),
    ],
    ids=str,
)
def test_conditional_dependence(seed, kind, base):
    estimator = getattr(pm, base)()
    java = java_class("mulan.data.ConditionalDependenceIdentifier")(weka_twin(estimator))
    java.setSeed(seed)
    java.setNumFolds(4)
    ours = pm.ConditionalDependenceIdentifier(estimator, folds=4, random_state=seed)
    assert_same_pairs(ours, java, imbalanced(kind, seed))
