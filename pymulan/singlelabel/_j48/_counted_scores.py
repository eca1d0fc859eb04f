"""Scoring nominal and two-valued columns from a table of weights by class and bin."""

from typing import NamedTuple

import numpy as np

from ..._util import Array, Floats, Ints, hot_subroutine, subroutine
from ._arithmetic import EPSILON, at_least, exceeds, tabled_x_log_x
from ._columns import CountedColumns
from ._scoring import Classes, Rules, Summary, least_side_weight
from ._tree import Record


class Counts(NamedTuple):
    """The weights of the node in hand; those of classes that it lacks are stale.

    `usable` and `sums` are scratch for the binary columns, and `changes` for the rows.
    """

    by_class: Floats
    totals: Floats
    usable: Ints
    sums: Floats
    changes: Floats


def make_counts(counted: CountedColumns, n_rows: int, n_classes: int) -> Counts:
    return Counts(
        np.empty((n_classes, counted.n_bins)),
        np.empty(counted.n_bins),
        np.empty(len(counted.binary), np.uint32),
        np.empty(len(counted.binary)),
        np.empty(n_rows),
    )


@subroutine
def count_afresh(counted: CountedColumns, counts: Counts, members: Array) -> None:
    counts.totals[:] = 0.0
    for place, member in enumerate(members):
        if place == 0 or member["label"] != members[place - 1]["label"]:
            counts.by_class[member["label"], :] = 0.0
        counts.changes[member["row"]] = member["weight"]
    _apply_changes(counted, counts, members)


@subroutine
def count_child(counted: CountedColumns, counts: Counts, members: Array, child: Array) -> None:
    """Turn a node's counts into a child's, at the cost of the rows that the child loses."""
    for member in members:
        counts.changes[member["row"]] = -member["weight"]
    for member in child:
        counts.changes[member["row"]] += member["weight"]
    _apply_changes(counted, counts, members)


@subroutine
def _apply_changes(counted: CountedColumns, counts: Counts, members: Array) -> None:
    by_class, totals, starts = counts.by_class, counts.totals, counted.row_starts
    for member in members:
        row, label = member["row"], member["label"]
        change = counts.changes[row]
        if change != 0:
            for place in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                bin_ = counted.row_bins[place]
                by_class[label, bin_] += change
                totals[bin_] += change


@subroutine
def score_binary(
    counted: CountedColumns,
    counts: Counts,
    node: Summary,
    classes: Classes,
    rules: Rules,
    x_log_x: Floats,
    candidates: Array,
) -> int:
    """Write the usable binary columns to `candidates`, and return their number."""
    usable, sums = counts.usable, counts.sums
    n_usable = 0
    for bin_ in range(len(counted.binary)):
        usable[np.uint64(n_usable)] = bin_
        lighter = min(counts.totals[bin_], node.weight - counts.totals[bin_])
        n_usable += at_least(lighter, rules.min_weight)

    sums[:n_usable] = 0.0
    for index in range(node.n_classes):
        weights = counts.by_class[classes.labels[index]]
        if node.is_unit:
            terms = classes.terms[classes.starts[index] :]
            for place in range(n_usable):
                sums[place] += terms[np.uint32(weights[usable[place]] + 0.5)]
        else:
            for place in range(n_usable):
                sums[place] -= _two_way(x_log_x, weights[usable[place]], classes.weights[index])

    least_numeric = least_side_weight(rules, node.weight, node.n_rows)
    n_candidates = 0
    for place in range(n_usable):
        column, side = counted.binary[usable[place]], counts.totals[usable[place]]
        if node.is_unit:
            split_information = classes.split_terms[np.uint32(side + 0.5)]
        else:
            split_information = _two_way(x_log_x, side, node.weight)
        information = split_information + sums[place]
        information = information if information >= EPSILON else 0.0
        candidate = candidates[np.uint64(n_candidates)]
        candidate["column"], candidate["information"] = column, information
        candidate["split_information"], candidate["value"] = split_information, 0
        n_candidates += (counted.n_values[column] > 0) | (
            at_least(min(side, node.weight - side), least_numeric)
            & (information > EPSILON * node.weight)
        )
    return n_candidates


@hot_subroutine
def _two_way(x_log_x: Floats, part: float, total: float) -> float:
    """The information in dividing `total` into `part` and the rest."""
    if part == 0:
        return 0.0
    whole = tabled_x_log_x(x_log_x, total)
    return whole - tabled_x_log_x(x_log_x, part) - tabled_x_log_x(x_log_x, total - part)


@subroutine
def score_multiway(
    counted: CountedColumns,
    counts: Counts,
    node: Summary,
    classes: Classes,
    rules: Rules,
    x_log_x: Floats,
    candidates: Array,
) -> int:
    """Write the usable multiway columns to `candidates`, and return their number."""
    n_candidates = 0
    for column in counted.multiway:
        first = counted.first_bin[column]
        missing = first + counted.n_values[column] - 1
        candidate = candidates[n_candidates]
        candidate["column"] = column
        if rules.binary_splits:
            n_candidates += _score_one_value(
                first, missing, counts, node, classes, rules, x_log_x, candidate
            )
        else:
            n_candidates += _score_all_values(
                first, missing, counts, node, classes, rules, x_log_x, candidate
            )
    return n_candidates


@hot_subroutine
def _score_all_values(
    first: int,
    missing: int,
    counts: Counts,
    node: Summary,
    classes: Classes,
    rules: Rules,
    x_log_x: Floats,
    candidate: Record,
) -> bool:
    """Score a branch for each value of the column whose bins run from `first` to `missing`."""
    known = rest = node.weight - counts.totals[missing]
    n_heavy = 0
    for bin_ in range(first, missing):
        rest -= counts.totals[bin_]
        n_heavy += at_least(counts.totals[bin_], rules.min_weight)
    if n_heavy + at_least(rest, rules.min_weight) < 2:
        return False

    among_known = information = _multiway(x_log_x, counts.totals, first, missing, node.weight)
    for index in range(node.n_classes):
        weights = counts.by_class[classes.labels[index]]
        information -= _multiway(x_log_x, weights, first, missing, classes.weights[index])
    candidate["information"] = _unless_negligible(information, known, node)
    candidate["split_information"] = among_known + _two_way(
        x_log_x, counts.totals[missing], node.weight
    )
    return True


@subroutine
def _score_one_value(
    first: int,
    missing: int,
    counts: Counts,
    node: Summary,
    classes: Classes,
    rules: Rules,
    x_log_x: Floats,
    candidate: Record,
) -> bool:
    """The same for one value against the others: the first with about the best gain ratio."""
    known = node.weight - counts.totals[missing]
    of_missing = _two_way(x_log_x, counts.totals[missing], node.weight)
    candidate["information"] = candidate["split_information"] = best = 0.0
    is_usable = False
    for value in range(missing - first + 1):
        side = _weight_of_value(counts.totals, first, missing, known, value)
        if not at_least(min(side, known - side), rules.min_weight):
            continue
        is_usable = True
        among_known = information = _two_way(x_log_x, side, known)
        for index in range(node.n_classes):
            weights = counts.by_class[classes.labels[index]]
            total = classes.weights[index] - weights[missing]
            part = _weight_of_value(weights, first, missing, total, value)
            information -= _two_way(x_log_x, part, total)
        information = _unless_negligible(information, known, node)
        split_information = among_known + of_missing
        ratio = information / split_information if split_information >= EPSILON else 0.0
        if value == 0 or exceeds(ratio, best):
            candidate["value"], candidate["information"], best = value, information, ratio
            candidate["split_information"] = split_information
    return is_usable


@hot_subroutine
def _weight_of_value(weights: Floats, first: int, missing: int, known: float, value: int) -> float:
    if value:
        return weights[first + value - 1]
    for bin_ in range(first, missing):
        known -= weights[bin_]
    return known


@hot_subroutine
def _unless_negligible(information: float, known: float, node: Summary) -> float:
    return 0.0 if abs(information * known / node.weight) < EPSILON else information


@subroutine
def _multiway(x_log_x: Floats, weights: Floats, first: int, missing: int, total: float) -> float:
    """The information in dividing the known part of `total` among a column's values."""
    rest = total - weights[missing]
    information = tabled_x_log_x(x_log_x, rest)
    for bin_ in range(np.uint64(first), np.uint64(missing)):
        rest -= weights[bin_]
        information -= tabled_x_log_x(x_log_x, weights[bin_])
    return information - tabled_x_log_x(x_log_x, rest)
