"""Mulan's learners: for each, a reader of its parameters and one of what it has learnt."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._util import Estimator, check_parameters, require, require_indices, seeded_state
from ...classifier import (
    BinaryChain,
    BinaryRelevance,
    ChainLayout,
    ClassifierChain,
    LabelPowerset,
    Member,
    MultiLabelLearner,
    RAkEL,
)
from ...data import Schema
from ...singlelabel import JoinedModels
from .._as_mulan import as_mulan
from ._base_learners import BASE_LEARNERS, base_estimator, base_model
from ._mlknn import mlknn, restore_mlknn
from ._records import Record, Unsupported
from ._stream import parse
from ._tables import INSTANCES, Header, are_reversed, columns_of, split_places

_CONFIDENCES = {0: "indicator", 1: "winner", 2: "sum"}
_STATE_BITS = 48


def read_learner(content: bytes) -> MultiLabelLearner:
    """The fitted learner in a Java stream, with `corrected=False` so that it behaves as Mulan's.

    Damage raises whatever it leads to. The caller checks the arrays that kernels will follow.
    """
    first, *others = parse(content) or [None]
    saved = Record(first, _LEARNERS)
    # Weka's habit is to write the data's header after the model.
    for other in others:
        Record(other, INSTANCES)
    with np.errstate(all="ignore"):
        return _fitted(saved)


def _unfitted(saved: Record) -> MultiLabelLearner:
    return _LEARNERS[saved.java_class].unfitted(saved)


def _fitted(saved: Record) -> MultiLabelLearner:
    learner = as_mulan(_unfitted(saved))
    if not saved.flag("isModelInitialized"):
        raise Unsupported(f"a {saved.java_class} that was never trained")
    check_parameters(learner)
    learner.label_names_ = names = saved.texts("labelNames")
    require(0 < len(set(names)) == len(names) == len(saved.ints("labelIndices")), "labels")
    learner.attributes_ = _LEARNERS[saved.java_class].restore(learner, saved)
    learner.n_features_in_ = len(learner.attributes_)
    require(learner.n_features_in_ == len(saved.ints("featureIndices")) > 0, "columns")
    return learner


def _estimator(saved: Record) -> Estimator:
    return base_estimator(saved.record("baseClassifier", BASE_LEARNERS))


def _binary_relevance(saved: Record) -> BinaryRelevance:
    return BinaryRelevance(_estimator(saved))


def _restore_binary_relevance(learner: BinaryRelevance, saved: Record) -> Schema:
    transformation = saved.record("brt", "mulan.transformations.BinaryRelevanceTransformation")
    if transformation.flag("isContainNumeric"):
        raise Unsupported("a BinaryRelevance for numeric targets")
    header = Header.of(transformation.record("shellBinary", INSTANCES))
    models = [base_model(model, header) for model in saved.records("ensemble", BASE_LEARNERS)]
    require(header.classes == ("0", "1") and len(models) == len(learner.label_names_), "labels")
    learner.models_ = JoinedModels(models)
    return header.features


def _label_powerset(saved: Record) -> LabelPowerset:
    has_threshold = saved.flag("makePredictionsBasedOnConfidences")
    return LabelPowerset(
        _estimator(saved),
        confidence=_CONFIDENCES[saved.integer("confidenceCalculationMethod")],
        threshold=saved.number("threshold") if has_threshold else None,
        random_state=_seed_for(saved.record("Rand", "java.util.Random").integer("seed")),
    )


def _seed_for(state: int) -> int:
    """The seed of a generator in this state: the user's own, unless ties were drawn since."""
    seed = int(seeded_state(state)[0])
    return seed - (1 << _STATE_BITS) if seed >> (_STATE_BITS - 1) else seed


def _restore_label_powerset(learner: LabelPowerset, saved: Record) -> Schema:
    transformation = saved.record(
        "transformation", "mulan.transformations.LabelPowersetTransformation"
    )
    header = Header.of(transformation.record("transformedFormat", INSTANCES))
    n_labels = len(learner.label_names_)
    require(
        [len(bits) == n_labels and not bits.strip("01") for bits in header.classes], "labelsets"
    )
    learner.labelsets_ = np.array([list(bits) for bits in header.classes]) == "1"
    learner.precedence_ = np.arange(len(header.classes))
    model = saved.record("baseClassifier", BASE_LEARNERS)
    learner.model_ = base_model(model, header) if len(header.classes) > 1 else None
    return header.features


def _chain(saved: Record) -> ClassifierChain:
    order = saved.ints("chain").tolist() if saved.has("chain") else []
    return ClassifierChain(_estimator(saved), None if order == sorted(order) else order)


def _restore_chain(learner: ClassifierChain, saved: Record) -> Schema:
    order = saved.ints("chain")
    require(sorted(order) == list(range(len(learner.label_names_))), "labels")
    links = saved.records("ensemble", "weka.classifiers.meta.FilteredClassifier")
    tables = [link.record("m_FilteredInstances", INSTANCES) for link in links]
    columns = columns_of(tables[-1])
    feature_places, label_places = split_places(saved, columns)
    models = []
    for step, (label, link, table) in enumerate(zip(order, links, tables, strict=True)):
        header = Header.of(table)
        inputs = np.union1d(feature_places, label_places[order[:step]])
        require(header.features == columns.select(inputs), "columns")
        require(header.classes == columns[label_places[label]].values, "labels")
        models.append(base_model(link.record("m_Classifier", BASE_LEARNERS), header))
    labels = columns.select(label_places)
    layout = ChainLayout(labels, are_reversed(labels), feature_places, label_places)
    learner.chain_ = BinaryChain(layout, order, models)
    return columns.select(feature_places)


def _rakel(saved: Record) -> RAkEL:
    return RAkEL(
        _unfitted(saved.record("baseLearner", _MEMBERS)),
        n_estimators=saved.integer("numOfModels") or None,
        k=saved.integer("sizeOfSubset"),
        threshold=saved.number("threshold"),
        random_state=saved.integer("seed"),
    )


def _restore_rakel(learner: RAkEL, saved: Record) -> Schema:
    subsets = saved.ints("classIndicesPerSubset")
    require_indices(subsets, len(learner.label_names_))
    members = list(map(_fitted, saved.records("subsetClassifiers", _MEMBERS)))
    require(len(members) == learner.n_estimators, "members")
    features = members[0].attributes_
    for member, labels in zip(members, subsets, strict=True):
        require(member.attributes_ == features, "columns")
        require(member.label_names_ == [learner.label_names_[label] for label in labels], "labels")
        # A model file holds a shared schema only once.
        member.attributes_ = features
    learner.members_ = list(map(Member, members, subsets))
    return features


class _Readers(NamedTuple):
    unfitted: Callable[[Record], MultiLabelLearner]
    restore: Callable[[Any, Record], Schema]
    """Gives the learner its fitted attributes, and returns its features."""


_MEMBERS = {
    "mulan.classifier.transformation.BinaryRelevance": _Readers(
        _binary_relevance, _restore_binary_relevance
    ),
    "mulan.classifier.transformation.LabelPowerset": _Readers(
        _label_powerset, _restore_label_powerset
    ),
    "mulan.classifier.transformation.ClassifierChain": _Readers(_chain, _restore_chain),
    "mulan.classifier.lazy.MLkNN": _Readers(mlknn, restore_mlknn),
}
_LEARNERS = {**_MEMBERS, "mulan.classifier.meta.RAkEL": _Readers(_rakel, _restore_rakel)}
