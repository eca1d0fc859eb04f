"""Measures of decisions as formulas on counts, so that many cuts can be tried at once."""

from dataclasses import dataclass

from .._util import Bools, Constraint, Ints
from ..data import unambiguous
from . import _counts as counts
from ._registry import MEASURES, Measure, find_measure, measure_among

_FORMULAS: dict[str, counts.Formula] = {
    "Hamming Loss": counts.error_rate,
    "Subset Accuracy": counts.exact_match,
    "Accuracy": counts.jaccard,
    "Precision": counts.precision,
    "Recall": counts.recall,
    "Specificity": counts.specificity,
    "F Measure": counts.f_measure,
    "F-Measure": counts.f_measure,
    "G-mean": counts.g_mean,
    "Balanced Accuracy": counts.balanced_accuracy,
}

_AVERAGES = {
    "": "example",
    "Example-Based ": "example",
    "Micro-averaged ": "micro",
    "Macro-averaged ": "macro",
}


@dataclass(frozen=True)
class Objective:
    """A measure, its formula on tp, fp, fn and tn, and whether those count rows, labels or all."""

    measure: Measure
    formula: counts.Formula
    average: str

    def distance(self, truth: Ints, decisions: Bools) -> float:
        """How far the measure is from its ideal value, over the known cells."""
        return abs(self.measure.ideal - self.measure.function(unambiguous(truth), decisions))


OBJECTIVES = {
    prefix + name: Objective(MEASURES[prefix + name], formula, average)
    for prefix, average in _AVERAGES.items()
    for name, formula in _FORMULAS.items()
    if prefix + name in MEASURES
}


def find_objective(name: str) -> Objective:
    return OBJECTIVES[find_measure(name).name]


def _measure_constraint(averages: tuple[str, ...], description: str) -> Constraint:
    names = [name for name, goal in OBJECTIVES.items() if goal.average in averages]
    return measure_among(names, description)


MICRO_F = "Micro-averaged F-Measure"

MEASURE = _measure_constraint(
    ("example", "micro", "macro"), f"a measure of decisions such as {MICRO_F!r}"
)
ROW_MEASURE = _measure_constraint(
    ("example",), "an example-based measure of decisions such as 'Example-Based Accuracy'"
)
LABEL_MEASURE = Constraint(
    lambda value: isinstance(value, str) and find_measure(value).needs != "values",
    f"a measure of labels such as {MICRO_F!r}",
)
