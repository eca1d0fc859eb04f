"""Weka's J48: its options, and its linked nodes as arrays."""

import numpy as np

from ..._util import Array, Floats, require, require_shape
from ...singlelabel import J48, NODE, TALLY, Trees, tested_columns
from ._records import Record, Unsupported
from ._tables import Header

_NODE = "weka.classifiers.trees.j48.C45PruneableClassifierTree"
_TEST = "weka.classifiers.trees.j48.C45Split"
_BINARY_TEST = "weka.classifiers.trees.j48.BinC45Split"
_NO_TEST = "weka.classifiers.trees.j48.NoSplit"
_WEIGHTS = "weka.classifiers.trees.j48.Distribution"


def j48_estimator(saved: Record) -> J48:
    # Weka 3.7.12 lacks this field, and compares with thresholds in another way.
    saved.require_field("m_BatchSize")
    if saved.flag("m_reducedErrorPruning"):
        raise Unsupported("J48 with the option -R")
    is_pruned = not saved.flag("m_unpruned")
    estimator = J48(
        min_branch_weight=saved.integer("m_minNumObj"),
        pruned=is_pruned,
        collapse=saved.flag("m_collapseTree"),
        mdl_correction=saved.flag("m_useMDLcorrection"),
        laplace=saved.flag("m_useLaplace"),
        actual_thresholds=not saved.flag("m_doNotMakeSplitPointActualValue"),
        binary_splits=saved.flag("m_binarySplits"),
    )
    if is_pruned:
        # Weka keeps it in single precision; the shortest digits for that are what the user wrote.
        estimator.confidence = float(str(np.float32(saved.number("m_CF"))))
        estimator.subtree_raising = saved.flag("m_subtreeRaising")
    return estimator


def j48_model(saved: Record, header: Header) -> Trees:
    estimator = j48_estimator(saved)
    test_class = _BINARY_TEST if estimator.binary_splits else _TEST
    branches = _breadth_first(saved.record("m_root", _NODE))
    nodes, tallies = np.zeros(len(branches), NODE), []
    nodes[0]["share"], n_placed, n_tallies = 1, 1, 0
    for node, branch in zip(nodes, branches, strict=True):
        is_leaf = branch.flag("m_isLeaf")
        test = branch.record("m_localModel", _NO_TEST if is_leaf else test_class)
        weights = test.record("m_distribution", _WEIGHTS)
        tallies.append(_tallies(weights.floats("m_perClass"), len(header.classes)))
        node["weight"], node["start"] = weights.number("totaL"), n_tallies
        node["stop"] = n_tallies = n_tallies + len(tallies[-1])
        if is_leaf:
            continue
        node["column"] = column = header.feature_at(test.integer("m_attIndex"))
        is_by_value = header.features.n_values[column] > 0 and not estimator.binary_splits
        node["threshold"] = np.nan if is_by_value else test.number("m_splitPoint")
        node["first_child"], node["n_branches"] = n_placed, len(branch.items("m_sons"))
        children = nodes[n_placed:][: node["n_branches"]]
        children["share"] = weights.floats("m_perBag") / node["weight"]
        n_placed += len(children)
    require(np.isfinite(nodes["share"]) & (nodes["share"] >= 0), "weights")
    require(np.isfinite(nodes["weight"]) & (nodes["weight"] >= 0), "weights")
    columns = tested_columns(nodes)
    return Trees(
        nodes,
        np.array([0, len(nodes)]),
        np.concatenate(tallies),
        np.array([0, n_tallies]),
        columns,
        header.features.select(columns),
        len(header.classes),
        estimator.laplace,
        estimator.pruned,
        adds_by_fork=True,
        binary_splits=estimator.binary_splits,
    )


def _breadth_first(root: Record) -> list[Record]:
    branches, seen = [root], set()
    for branch in branches:
        require(branch.identity not in seen, "nodes")
        seen.add(branch.identity)
        if not branch.flag("m_isLeaf"):
            branches += branch.records("m_sons", _NODE)
    return branches


def _tallies(class_weights: Floats, n_classes: int) -> Array:
    require_shape(class_weights, n_classes)
    require(np.isfinite(class_weights), "weights")
    labels = np.flatnonzero(class_weights)
    tallies = np.empty(len(labels), TALLY)
    tallies["label"], tallies["weight"] = labels, class_weights[labels]
    return tallies
