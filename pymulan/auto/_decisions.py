"""From calibrated log odds to the decisions that a measure would expect most from.

No rule searches for a cut among the held-out labels, which would fit their noise.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from .._util import Array, Bools, Floats
from ..data import MISSING_LABEL
from ..measures import MICRO_F, OBJECTIVES, Objective, find_measure
from ._labelsets import Labelsets
from ._logistic import Cases, fit_logistic
from ._task import Sample, blocks

_SUBSET_ACCURACY = "Subset Accuracy"
_MACRO_F = "Macro-averaged F-Measure"
_MOSTLY_LABELLED = 0.98
_MOST_ROWS_FOR_LABELSETS = 2500
_N_BINS, _REACH = 200, 10.0
_NUDGE = 1e-6
# A label's threshold for F is drawn to that of all labels, as if by so many positives.
_DOUBT = 0.25
# Beyond this, the odds of an empty row overflow or say nothing more.
_MOST_SURPRISE = 30.0


@dataclass(frozen=True, eq=False)
class Rules:
    """The rules for every target.

    Attributes
    ----------
    thresholds : dict
        For each measure that has them, the probability above which each label is predicted.
    needs_a_label : bool
        Whether rows so rarely lack labels that the best one is worth predicting anyway.
    emptiness : ndarray
        The slope and intercept that calibrate the log odds of a row without labels.
    labelsets : Labelsets or None
        None if it did not beat a cut at one half.
    """

    thresholds: dict[str, Floats]
    needs_a_label: bool
    emptiness: Floats
    labelsets: Labelsets | None

    @classmethod
    def fit(cls, log_odds: Array, rows: Sample, training: Sample) -> Self:
        """`log_odds` are those of the held-out `rows`."""
        labels = rows.labels.toarray()
        is_complete, is_labelled = (labels != MISSING_LABEL).all(axis=1), (labels == 1).any(axis=1)
        complete, weights = np.flatnonzero(is_complete), rows.weights[is_complete]
        needs_a_label = bool(weights @ is_labelled[complete] > _MOSTLY_LABELLED * weights.sum())
        inputs = np.concatenate([_emptiness_inputs(log_odds[part]) for part in blocks(len(rows))])
        cases = Cases(inputs[complete], ~is_labelled[complete], weights)
        emptiness = fit_logistic(cases, np.array([1.0, 0]), np.array([4, 0.1]))
        few = complete[:: 1 + len(complete) // _MOST_ROWS_FOR_LABELSETS]
        priors = logit(training.frequencies)
        labelsets = _labelsets_if_better(
            labels[few] == 1, log_odds[few], priors, rows.weights[few], needs_a_label
        )
        thresholds = _thresholds(log_odds, rows.weights, training)
        return cls(thresholds, needs_a_label, emptiness, labelsets)

    def decide(self, target: str | None, log_odds: Floats, chances: Floats) -> Bools:
        name = None if target is None else find_measure(target).name
        if name in ("Hamming Loss", "Hierarchical Loss"):
            return chances > 0.5
        if name == _SUBSET_ACCURACY:
            if self.labelsets is not None:
                return self.labelsets.likeliest(log_odds)
            return _cut(chances, 0.5, self.needs_a_label)
        if name in self.thresholds:
            return _cut(chances, self.thresholds[name], self.needs_a_label and name == MICRO_F)
        if name in OBJECTIVES:
            of_none = expit(_emptiness_inputs(log_odds) @ self.emptiness)
            return _best_for_each_row(OBJECTIVES[name], chances, of_none)
        return _cut(chances, (self.thresholds[_MACRO_F] + 0.5) / 2, self.needs_a_label)


def _labelsets_if_better(
    truth: Bools, log_odds: Floats, priors: Floats, weights: Floats, needs_a_label: bool
) -> Labelsets | None:
    """None unless they get more of these rows wholly right than a cut at one half does."""
    if not len(truth):
        return None
    labelsets, is_right = Labelsets.fit(truth, log_odds, priors, weights)
    is_cut_right = (_cut(expit(log_odds), 0.5, needs_a_label) == truth).all(axis=1)
    return labelsets if weights @ is_right > weights @ is_cut_right else None


def _cut(chances: Floats, thresholds: Floats | float, with_best: bool) -> Bools:
    decisions = chances > thresholds
    if with_best:
        # Of equal confidences, the later label ranks better.
        decisions[np.arange(len(chances)), -1 - chances[:, ::-1].argmax(axis=1)] = True
    return decisions


def _emptiness_inputs(log_odds: Array) -> Floats:
    """The log odds of a row without labels if they were independent, and 1."""
    surprise = np.logaddexp(0, log_odds).sum(axis=1, dtype=np.float64)
    independent = -np.log(np.expm1(np.clip(surprise, 1e-9, _MOST_SURPRISE)))
    return np.column_stack([independent, np.ones(len(log_odds))])


def _best_for_each_row(objective: Objective, chances: Floats, of_none: Floats) -> Bools:
    """So many of each row's best labels as make its expected counts score best."""
    n_labels, order = chances.shape[1], np.argsort(chances, axis=1, kind="stable")[:, ::-1]
    descending = np.take_along_axis(chances, order, axis=1)
    of_some = np.maximum(1 - of_none[:, None], descending[:, :1])
    hits = np.pad(np.cumsum(descending / of_some, axis=1), ((0, 0), (1, 0)))
    sizes, misses = np.arange(n_labels + 1), hits[:, -1:] - hits
    with_some = objective.formula(hits, sizes - hits, misses, n_labels - sizes - misses)
    with_none = objective.formula(0 * sizes, sizes, 0 * sizes, n_labels - sizes)
    best_sizes = (of_some * with_some + (1 - of_some) * with_none).argmax(axis=1)
    decisions = np.empty(chances.shape, bool)
    np.put_along_axis(decisions, order, sizes[1:] <= best_sizes[:, None], axis=1)
    return decisions


def _thresholds(log_odds: Array, weights: Floats, training: Sample) -> dict[str, Floats]:
    counts, (true, known) = _expected_counts(log_odds, weights), training.counts
    thresholds = {}
    for name, objective in OBJECTIVES.items():
        if objective.average == "example":
            continue
        cuts = _break_even(objective, counts.sum(axis=2, keepdims=True))
        if objective.average == "macro":
            own = _break_even(objective, counts)
            if name == _MACRO_F:
                evidence = true * weights.sum() / training.weights.sum()
                own = (evidence * own + _DOUBT * cuts) / (evidence + _DOUBT)
            cuts = own
        thresholds[name] = np.select([true == 0, true == known], [1, 0], cuts)
    return thresholds


def _expected_counts(log_odds: Array, weights: Floats) -> Floats:
    """tp, fp, fn and tn x falling cuts x labels, if the probabilities are right."""
    n_labels = log_odds.shape[1]
    sums = np.zeros((2, _N_BINS * n_labels))
    for block in blocks(len(log_odds)):
        part = log_odds[block].astype(np.float64)
        bins = np.clip((_REACH - part) * _N_BINS / (2 * _REACH), 0, _N_BINS - 1).astype(np.intp)
        places = (bins * n_labels + np.arange(n_labels)).ravel()
        for total, chances in zip(sums, (expit(part), expit(-part)), strict=True):
            total += np.bincount(places, (weights[block, None] * chances).ravel(), len(total))
    above = sums.reshape(2, _N_BINS, n_labels).cumsum(axis=1)
    return np.concatenate([above, above[:, -1:] - above])


def _break_even(objective: Objective, counts: Floats) -> Floats:
    """At the best cut, the probability at which one more prediction neither gains nor loses."""
    values = np.where(counts[0] > 0, objective.formula(*counts), -np.inf)
    best = np.take_along_axis(counts, values.argmax(axis=0)[None, None], axis=1)[:, 0]
    best += _NUDGE
    tp, fp, fn, tn = best
    gain = objective.formula(tp + _NUDGE, fp, fn - _NUDGE, tn) - objective.formula(*best)
    loss = objective.formula(*best) - objective.formula(tp, fp + _NUDGE, fn, tn - _NUDGE)
    return np.divide(loss, gain + loss, out=np.full(len(tp), 0.5), where=gain + loss > 0)
