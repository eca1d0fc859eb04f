"""A tree as text, in Weka's layout."""

import math
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

from ..._util import Array, as_java_prints
from ...data import Attribute
from ._arithmetic import EPSILON
from ._prediction import Trees
from ._tree import Record

_WIDE_ENOUGH = Context(prec=400, rounding=ROUND_HALF_UP)


def tree_text(trees: Trees, target: int, class_names: Sequence[str]) -> str:
    nodes, tallies = trees.tree(target)
    if len(nodes) == 1:
        body = _leaf_text(nodes[0], nodes[0], tallies, class_names)
    else:
        body = "\n" + "\n".join(_lines(trees, nodes, tallies, class_names))
    return (
        f"J48 {'pruned' if trees.is_pruned else 'unpruned'} tree\n------------------\n{body}\n\n"
        f"Number of Leaves  : \t{(nodes['n_branches'] == 0).sum()}\n\n"
        f"Size of the tree : \t{len(nodes)}\n"
    )


def _lines(trees: Trees, nodes: Array, tallies: Array, class_names: Sequence[str]) -> Iterator[str]:
    attributes = dict(zip(trees.columns.tolist(), trees.attributes, strict=True))

    def branches_of(node: Record, depth: int) -> list[tuple[Record, int, int]]:
        return [(node, branch, depth) for branch in reversed(range(node["n_branches"]))]

    pending = branches_of(nodes[0], 0)
    while pending:
        parent, branch, depth = pending.pop()
        child = nodes[parent["first_child"] + branch]
        attribute, threshold = attributes[parent["column"]], float(parent["threshold"])
        line = "|   " * depth + _condition(attribute, threshold, branch, trees.binary_splits)
        yield (
            line if child["n_branches"] else line + _leaf_text(child, parent, tallies, class_names)
        )
        pending += branches_of(child, depth + 1)


def _condition(attribute: Attribute, threshold: float, branch: int, binary_splits: bool) -> str:
    if not attribute.is_nominal:
        number = as_java_prints(threshold) if binary_splits else _threshold_text(threshold)
        return f"{attribute.name} {'>' if branch else '<='} {number}"
    if binary_splits:
        return f"{attribute.name} {'!=' if branch else '='} {attribute.values[int(threshold)]}"
    return f"{attribute.name} = {attribute.values[branch]}"


def _leaf_text(leaf: Record, parent: Record, tallies: Array, class_names: Sequence[str]) -> str:
    is_empty = leaf["weight"] < EPSILON
    source = parent if is_empty else leaf
    majority, largest = 0, 0.0
    for label, weight in tallies[source["start"] : source["stop"]].tolist():
        if weight - largest > EPSILON:
            majority, largest = label, weight
    errors = 0.0 if is_empty else leaf["weight"] - largest
    wrong = f"/{_weight_text(errors)}" if errors > EPSILON else ""
    return f": {class_names[majority]} ({_weight_text(leaf['weight'])}{wrong})"


def _threshold_text(threshold: float) -> str:
    """At most six decimals, halves rounded away from zero."""
    rounded = Decimal(threshold).quantize(Decimal("1e-6"), context=_WIDE_ENOUGH)
    return f"{rounded:f}".rstrip("0").rstrip(".")


def _weight_text(weight: float) -> str:
    return str(math.floor(weight * 100 + 0.5) / 100)
