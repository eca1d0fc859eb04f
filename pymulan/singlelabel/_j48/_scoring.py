"""What the scorers of columns share: the node in hand, and the candidates they put forward.

Information is in bits times weight; dividing by the node's weight gives Weka's gain.
"""

from typing import NamedTuple

import numpy as np

from ..._util import Array, Floats, Ints, subroutine
from ._arithmetic import at_least, exceeds

_MOST_REQUIRED = 25.0

CANDIDATE = np.dtype(
    [
        ("column", np.int64),
        ("information", np.float64),
        ("split_information", np.float64),
        ("rank_below", np.int32),  # in a sorted column, the ranks on either side of the cut
        ("rank_above", np.int32),
        ("value", np.int64),  # in a nominal column, the one that a binary split sets apart
    ]
)


class Rules(NamedTuple):
    """The settings that growing depends on. `n_classes` counts the declared ones."""

    n_classes: int
    min_weight: float
    mdl_correction: bool
    actual_thresholds: bool
    binary_splits: bool


class Summary(NamedTuple):
    """The node in hand. `n_classes` counts those present; `is_unit` says all weights are 1."""

    n_rows: int
    n_classes: int
    weight: float
    is_unit: bool


class Classes(NamedTuple):
    """The classes present in the node in hand, renumbered from 0.

    Attributes
    ----------
    labels, weights
        Each one's declared number and its weight.
    class_of, weight_of
        By row.
    terms : ndarray
        With unit weights, `terms[starts[c] + j]` is what class c adds to the information of a
        two-way split that puts j of its rows on one side.
    split_terms : ndarray
        With unit weights, the split information of j rows against the rest.
    """

    labels: Ints
    weights: Floats
    class_of: Ints
    weight_of: Floats
    starts: Ints
    terms: Floats
    split_terms: Floats


def make_classes(n_rows: int, n_classes: int) -> Classes:
    return Classes(
        np.empty(n_classes, np.uint32),
        np.empty(n_classes),
        np.empty(n_rows, np.uint32),
        np.empty(n_rows),
        np.empty(n_classes, np.uint32),
        np.empty(n_rows + n_classes),
        np.empty(n_rows + 1),
    )


@subroutine
def summarise(members: Array, weight: float, x_log_x: Floats, classes: Classes) -> Summary:
    """Fill `classes` for the node that has these members."""
    n_classes, is_unit = 0, True
    for place, member in enumerate(members):
        if place == 0 or member["label"] != classes.labels[n_classes - 1]:
            classes.labels[n_classes], classes.weights[n_classes] = member["label"], 0.0
            classes.starts[n_classes] = place + n_classes
            n_classes += 1
        classes.weights[n_classes - 1] += member["weight"]
        classes.class_of[member["row"]] = n_classes - 1
        classes.weight_of[member["row"]] = member["weight"]
        is_unit &= member["weight"] == 1
    if is_unit:
        _tabulate(x_log_x, len(members), -1.0, classes.split_terms)
        for index in range(n_classes):
            terms = classes.terms[classes.starts[index] :]
            _tabulate(x_log_x, int(classes.weights[index]), 1.0, terms)
    return Summary(len(members), n_classes, weight, is_unit)


@subroutine
def _tabulate(x_log_x: Floats, total: int, sign: float, terms: Floats) -> None:
    for count in range(total + 1):
        terms[count] = sign * (x_log_x[count] + x_log_x[total - count] - x_log_x[total])


@subroutine
def least_side_weight(rules: Rules, known_weight: float, n_known: int) -> float:
    """What each side of a numeric cut must weigh; infinite if there are too few rows for any."""
    least = 0.1 * known_weight / rules.n_classes
    if at_least(rules.min_weight, least):
        least = rules.min_weight
    elif exceeds(least, _MOST_REQUIRED):
        least = _MOST_REQUIRED
    return np.inf if exceeds(2 * least, float(n_known)) else least
