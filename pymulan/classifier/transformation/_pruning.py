"""Replacing the rare labelsets of a training set by frequent subsets of them."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..._util import Bools, Ints
from ...data import MultiLabelInstances, distinct_labelsets


@dataclass(frozen=True)
class Candidates:
    """The frequent, non-empty labelsets in the order of their bit strings, and where they fit.

    Attributes
    ----------
    labelsets : ndarray
        Candidates x labels.
    counts : ndarray
        Each candidate's number of rows.
    fits : ndarray
        Rare labelsets x candidates: whether the candidate is a subset.
    """

    labelsets: Bools
    counts: Ints
    fits: Bools

    @property
    def sizes(self) -> Ints:
        return self.labelsets.sum(axis=1)


Choice = tuple[Ints, Ints]
"""Pairs of a rare labelset and a candidate for it; each labelset's come in order of preference."""


def best_subsets(candidates: Candidates, limit: int) -> Choice:
    """The largest subsets, the more frequent first; at most `limit`, unless that is 0."""
    order = np.lexsort((-candidates.counts, -candidates.sizes))
    fits = candidates.fits[:, order]
    rare, chosen = np.nonzero(fits & (fits.cumsum(axis=1) <= limit) if limit else fits)
    return rare, order[chosen]


def subsets_larger_than(candidates: Candidates, size: int) -> Choice:
    """Every subset of more than `size` labels."""
    rare, chosen = np.nonzero(candidates.fits & (candidates.sizes > size))
    return rare, chosen


def disjoint_subsets(candidates: Candidates, largest_first: bool) -> Choice:
    """In order of size, each subset that shares no label with those already taken."""
    order = np.argsort(-candidates.sizes if largest_first else candidates.sizes, kind="stable")
    taken = candidates.fits[:, order]
    covered = np.zeros((len(taken), candidates.labelsets.shape[1]), dtype=bool)
    for place, labelset in enumerate(candidates.labelsets[order]):
        taken[:, place] &= ~covered[:, labelset].any(axis=1)
        covered[taken[:, place]] |= labelset
    rare, chosen = np.nonzero(taken)
    return rare, order[chosen]


def no_subsets(candidates: Candidates) -> Choice:
    return np.empty(0, dtype=np.intp), np.empty(0, dtype=np.intp)


def prune(
    data: MultiLabelInstances, p: int, choose: Callable[[Candidates], Choice], keeps_weights: bool
) -> MultiLabelInstances:
    """The rows whose labelset occurs more than `p` times, and copies of the others.

    A rare row has a copy for each subset chosen, of its own weight or else of 1. Rows are grouped
    by their original labelset in hash order, as in Mulan. Those of no weight are left out.
    """
    data = data.without_weightless_rows()
    labelsets, classes = distinct_labelsets(data.Y)
    counts = np.bincount(classes)
    frequent, rare = np.flatnonzero(counts > p), np.flatnonzero(counts <= p)
    if len(frequent) == 0:
        warnings.warn(f"no labelset occurs more than p={p} times, so none is pruned", stacklevel=2)
        return data

    offered = frequent[labelsets[frequent].any(axis=1)]
    offered = offered[np.lexsort(labelsets[offered].T[::-1])]
    strays = (~labelsets[rare]).astype(np.float32) @ labelsets[offered].T.astype(np.float32)
    replaced, chosen = choose(Candidates(labelsets[offered], counts[offered], strays == 0))

    # A frequent labelset stands for itself.
    old = np.concatenate([frequent, rare[replaced]])
    new = np.concatenate([frequent, offered[chosen]])[np.argsort(old, kind="stable")]
    rows, places = _copies(classes, np.bincount(old, minlength=len(labelsets)))
    weights = np.where((counts[classes[rows]] > p) | keeps_weights, data.weights[rows], 1.0)
    return replace(data.take(rows), weights=weights).with_labels(labelsets[new[places]])


def _copies(classes: Ints, n_copies: Ints) -> tuple[Ints, Ints]:
    """Each row, by class, `n_copies[class]` times; and each copy's place among all classes'."""
    grouped = np.argsort(classes, kind="stable")
    repeats = n_copies[classes[grouped]]
    class_starts, row_starts = n_copies.cumsum() - n_copies, repeats.cumsum() - repeats
    shifts = np.repeat(class_starts[classes[grouped]] - row_starts, repeats)
    return np.repeat(grouped, repeats), np.arange(len(shifts)) + shifts
