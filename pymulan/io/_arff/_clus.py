"""Clus's hierarchical attribute, which holds all of a row's labels."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ..._util import unknown
from .. import _limits
from .._listed import listed_targets
from .._request import Request
from .._table import Table

_ROOT = "root"
_TOO_DEEP = f"its classes are nested more than {_limits.MAX_LABEL_DEPTH} deep"


def with_classes(table: Table, name: str, declared: Sequence[str], request: Request) -> Table:
    """The table with a label for each class. A row has those that it lists, and their ancestors."""
    column = table.names.index(name)
    table = replace(table, label_columns=[column])
    if request.is_unlabelled:
        return table
    if not declared:
        raise table.error(f"attribute {name!r} lists no classes")
    if any(path.count("/") >= _limits.MAX_LABEL_DEPTH for path in declared):
        raise table.error(_TOO_DEEP)
    parents = _graph(declared) if _are_edges(declared) else _tree(declared)
    lineage = _lineages(parents, table)
    texts = table.texts[column].tolist()
    lists: dict[str | None, set[str] | None] = {None: None}
    for row, text in enumerate(texts):
        if text not in lists:
            classes = [each for each in text.split("@") if each]
            if stranger := next((each for each in classes if each not in lineage), None):
                raise table.error(f"{name!r} holds an {unknown('class', stranger, lineage)}", row)
            lists[text] = set().union(*(lineage[each] for each in classes))
    place = {text: position for position, text in enumerate(lists)}
    names = request.label_names("a hierarchical attribute") or list(parents)
    # A hierarchy is a tree, so the labels of any other graph are flat.
    is_tree = all(len(above) <= 1 for above in parents.values())
    kept = set(names) if is_tree else set()
    hierarchy = {child: up for child in kept & parents.keys() for up in parents[child] & kept}
    list_of_row = np.array([place[text] for text in texts])
    listed = listed_targets(list(lists.values()), list_of_row, names, request, hierarchy)
    return replace(table, listed=listed)


def _are_edges(declared: Sequence[str]) -> bool:
    """Whether they are parent/child pairs below a root, as in files of the Gene Ontology."""
    are_pairs = all(each.count("/") == 1 for each in declared)
    return are_pairs and any(each.startswith(f"{_ROOT}/") for each in declared)


def _graph(edges: Sequence[str]) -> dict[str, set[str]]:
    parents: dict[str, set[str]] = {}
    for edge in edges:
        parent, child = edge.split("/")
        above = set() if parent == _ROOT else {parent}
        for node in above:
            parents.setdefault(node, set())
        parents.setdefault(child, set()).update(above)
    return parents


def _tree(paths: Sequence[str]) -> dict[str, set[str]]:
    """Each path's prefix is its parent. Those that are not declared come last."""
    parents: dict[str, set[str]] = {path: set() for path in paths}
    for path in paths:
        while prefix := path.rpartition("/")[0]:
            parents[path] = {prefix}
            parents.setdefault(prefix, set())
            path = prefix
    return parents


def _lineages(parents: dict[str, set[str]], table: Table) -> dict[str, set[str]]:
    """Each class with all its ancestors."""
    lineage: dict[str, set[str]] = {}
    depth: dict[str, int] = {}
    try:
        for node in TopologicalSorter(parents).static_order():
            depth[node] = 1 + max((depth[parent] for parent in parents[node]), default=0)
            if depth[node] > _limits.MAX_LABEL_DEPTH:
                raise table.error(_TOO_DEEP)
            lineage[node] = {node}.union(*(lineage[parent] for parent in parents[node]))
    except CycleError as error:
        raise table.error(f"class {error.args[1][0]!r} is its own ancestor") from None
    return lineage
