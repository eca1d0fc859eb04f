"""Decision stumps over every (row, label) cell, without copying a row for each label.

A stump tests one feature, or the label's name as if that were one past the last feature. The copies
of a row all take the same branch of a feature's test, so their weights are summed first and the
search costs as much as for one label. Weights are given as rows x labels x 2 classes.
"""

import numpy as np

from ..._util import Floats, Ints
from ...data import Features
from ...singlelabel import Loss, Split, SplitSearch, class_shares, losses_of

# Entropies closer than this, in bits, differ by rounding alone.
_ENTROPY_TOLERANCE = 1e-11 / np.log(2)
# A share of the weight. Wider, since a root magnifies the rounding error of a weight near 0.
_ROOTS_TOLERANCE = 1e-7


def best_for_cells(search: SplitSearch, n_features: int, weights: Floats) -> Split:
    """The split of least class entropy; the first of equals."""
    by_label = weights.sum(axis=0)
    branches = np.stack([by_label, by_label.sum(axis=0) - by_label, 0 * by_label], axis=1)
    of_labels = losses_of(Loss.ENTROPY, branches)
    of_features = search.losses(Loss.ENTROPY, weights.sum(axis=1))
    limit = of_features.min(initial=of_labels.min()) + _ENTROPY_TOLERANCE
    if (is_best := of_features <= limit).any():
        return search.split_at(int(is_best.argmax()))
    return Split(n_features, float(np.argmax(of_labels <= limit)))


def best_for_all_labels(search: SplitSearch, weights: Floats) -> Split:
    """The feature's split of least Z, over all labels; the first of equals."""
    losses = search.losses(Loss.ROOTS, weights.reshape(len(weights), -1))
    return search.first_best(losses, _ROOTS_TOLERANCE * weights.sum())


def cell_branches(split: Split, features: Features, n_labels: int) -> Ints:
    """Rows x labels."""
    if split.column == len(features.attributes):
        branches = np.where(np.arange(n_labels) == split.value, 0, 1)
    else:
        branches = split.branches(features)[:, None]
    return np.broadcast_to(branches, (len(features), n_labels))


def branch_distributions(branches: Ints, weights: Floats) -> Floats:
    """3 branches x 2 classes."""
    sums = [np.bincount(branches.ravel(), weights[..., k].ravel(), 3) for k in (0, 1)]
    return class_shares(np.column_stack(sums))
