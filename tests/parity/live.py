"""Single-label problems on which our base learners meet their Java twins.

ours, java = both_distributions(pm.J48(), generated("missing_values", seed=0))
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

import pymulan as pm
from pymulan import Attribute, Features, fit_targets
from pymulan.data import distinct_labelsets
from tests.reference import load

PUBLIC_SETS = ("emotions", "genbase", "scene", "yeast", "enron", "medical")
DIFFICULTIES = (
    "missing_values",
    "missing_classes",
    "weights",
    "many_valued",
    "constant_columns",
    "heavy_ties",
    "empty_classes",
    "sparse",
)
KINDS = ("plain", *DIFFICULTIES, "everything")


@dataclass(frozen=True)
class Problem:
    """`targets` is rows x targets, with -1 for a missing class."""

    features: Features
    targets: np.ndarray
    n_classes: int
    weights: np.ndarray
    test: Features


def generated(kind, seed=0, n_classes=3, n_rows=120, n_targets=2):
    """Mixed columns with one of `KINDS` of difficulty, or with several given as a tuple.

    "empty_classes" declares two more classes than `n_classes`: the first and the last.
    """
    kinds = {"plain": (), "everything": DIFFICULTIES}.get(kind, kind)
    kinds = {kinds} if isinstance(kinds, str) else set(kinds)
    assert kinds <= set(DIFFICULTIES), kinds
    random = np.random.default_rng(seed)
    matrix, n_values = _columns(random, kinds, n_rows, n_rows + 60)
    targets = _targets(random, matrix[:n_rows], n_classes, n_targets)
    weights = np.ones(n_rows)
    if "constant_columns" in kinds:
        # Constant in training only, but for the last, which is never known there.
        constants = random.integers(0, 2, (len(matrix), 4)).astype(float)
        constants[:n_rows] = [2.5, 0, 1, np.nan]
        matrix, n_values = np.hstack([matrix, constants]), [*n_values, 0, 0, 3, 0]
    if "missing_values" in kinds:
        matrix[random.random(matrix.shape) < 0.15] = np.nan
        matrix[-1] = np.nan
    if "empty_classes" in kinds:
        targets, n_classes = targets + 1, n_classes + 2
    if "missing_classes" in kinds:
        targets[random.random(targets.shape) < 0.15] = -1
    if "weights" in kinds:
        weights = random.choice([0, 0.1, 0.5, 1, 1, 2, 3.7], n_rows)
    attributes = [
        Attribute(f"x{j}", "nominal" if n else "numeric", tuple(f"v{v}" for v in range(n)))
        for j, n in enumerate(n_values)
    ]
    store = sparse.csr_array if "sparse" in kinds else np.array
    train, test = (Features(store(part), attributes) for part in np.split(matrix, [n_rows]))
    return Problem(train, targets, n_classes, weights, test)


def _columns(random, kinds, n_train, n_rows):
    numeric = random.normal(size=(n_rows, 5)) * [1, 10, 0.01, 1, 1000] + [0, 50, 0, -3, 0]
    if "heavy_ties" in kinds:
        numeric = random.integers(0, 4, numeric.shape) * np.array([1, 0.5, 1e-5, -1, 100])
        numeric[:, 3] = numeric[:, 0]
    n_values = [2, 2, 3, 5] + ([n_train // 2, n_train // 4] if "many_valued" in kinds else [])
    matrix = np.hstack([numeric, random.integers(0, n_values, (n_rows, len(n_values)))])
    if "sparse" in kinds:
        matrix[random.random(matrix.shape) < 0.6] = 0
    return matrix, [0] * numeric.shape[1] + n_values


def _targets(random, matrix, n_classes, n_targets):
    """Classes that follow the columns, with noise."""
    scaled = (matrix - matrix.mean(axis=0)) / np.maximum(matrix.std(axis=0), 1e-12)
    scores = scaled @ random.normal(size=(n_targets, matrix.shape[1], n_classes))
    return (scores + random.normal(size=scores.shape) * 1.5).argmax(axis=2).T


def public_binary(name, n_labels=3, n_rows=400, n_test=200):
    """The most frequent labels of a public set, on some rows of its given split."""
    train, test = _spread_rows(name, n_rows, n_test)
    labels = np.argsort(-train.Y.sum(axis=0), kind="stable")[:n_labels]
    return Problem(train.features, train.Y[:, labels], 2, train.weights, test.features)


def public_multiclass(name, n_labels=3, n_rows=400, n_test=200):
    """One target whose classes are the labelsets of those labels."""
    binary = public_binary(name, n_labels, n_rows, n_test)
    labelsets, classes = distinct_labelsets(binary.targets)
    return Problem(binary.features, classes[:, None], len(labelsets), binary.weights, binary.test)


def _spread_rows(name, n_rows, n_test):
    """Evenly spread rather than leading rows, as some files are sorted by label."""
    parts = (load(name, "train"), n_rows), (load(name, "test"), n_test)
    return [data.take(np.unique(np.arange(n) * len(data) // n)) for data, n in parts]


def twin(ours):
    return pm.WekaClassifier(ours.weka_classname, ours.to_options())


def fitted(estimator, problem):
    """The models for all of a problem's targets. `str()` of a twin's is Weka's text."""
    return fit_targets(
        estimator, problem.features, problem.targets, problem.n_classes, problem.weights
    )


def both_distributions(ours, problem):
    """Our test distributions and Java's, each rows x targets x classes."""
    return tuple(fitted(side, problem).distributions(problem.test) for side in (ours, twin(ours)))


def assert_same_data(found, expected):
    """The same declarations, in the same order, and exactly the same values."""
    assert (found.relation, found.column_names) == (expected.relation, expected.column_names)
    assert found.features.attributes == expected.features.attributes
    assert found.labels == expected.labels
    np.testing.assert_array_equal(found.features.dense(), expected.features.dense())
    np.testing.assert_array_equal(found.features.offsets, expected.features.offsets)
    np.testing.assert_array_equal(found.Y, expected.Y)
    np.testing.assert_array_equal(found.weights, expected.weights)
    texts = [{a.name: list(cells) for a, cells in d.extras.items()} for d in (found, expected)]
    assert texts[0] == texts[1]


def java_class(name):
    import jpype

    pm.start_jvm()
    return jpype.JClass(name)
