"""Label trees, held as each label's parent index."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np
from scipy import sparse

from .._util import Matrix, unknown
from ._errors import DataError

NO_PARENT = -1


def parents_of(label_names: Sequence[str], hierarchy: Mapping[Any, Any]) -> tuple[int, ...]:
    """Each label's parent index, from names or positions. Empty for flat labels."""
    name_at = dict(enumerate(label_names))
    hierarchy = {name_at.get(child, child): name_at.get(up, up) for child, up in hierarchy.items()}
    index = {name: position for position, name in enumerate(label_names)}
    for name in (*hierarchy, *hierarchy.values()):
        if name not in index:
            raise DataError(f"the hierarchy has an {unknown('label', str(name), label_names)}")
    try:
        TopologicalSorter({child: [parent] for child, parent in hierarchy.items()}).prepare()
    except CycleError as error:
        raise DataError(f"label {error.args[1][0]!r} is its own ancestor") from None
    if not hierarchy:
        return ()
    return tuple(index[hierarchy[name]] if name in hierarchy else NO_PARENT for name in label_names)


def first_orphan(Y: Matrix, parents: Sequence[int]) -> tuple[int, int] | None:
    """The first (row, label) at which a label is true and its parent false."""
    if not parents:
        return None
    children = np.flatnonzero(np.asarray(parents) != NO_PARENT)
    is_parent_possible = Y[:, np.asarray(parents)[children]] != 0
    rows, places = ((Y[:, children] == 1) > is_parent_possible).nonzero()
    return (int(rows[0]), int(children[places[0]])) if len(rows) else None


def with_ancestors(Y: Matrix, parents: Sequence[int]) -> Matrix:
    """Y, dense or sparse, such that no true label has a false parent. Y itself is not changed."""
    while first_orphan(Y, parents):
        by_label = sparse.csc_array(Y == 1)
        true_rows = np.split(by_label.indices, by_label.indptr[1:-1])
        for child, parent in enumerate(parents):
            if parent != NO_PARENT:
                true_rows[parent] = np.union1d(true_rows[parent], true_rows[child])
        rows, starts = np.concatenate(true_rows), np.cumsum([0, *map(len, true_rows)])
        is_true = sparse.csc_array((np.ones(len(rows), dtype=bool), rows, starts), Y.shape)
        Y = Y - Y * is_true + is_true
    return Y
