"""Applying measures to a learner's output."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._util import Array, Bools, Floats
from ..classifier import MultiLabelOutput
from ..data import MISSING_LABEL, MultiLabelInstances
from ..measures import MEASURES, Measure, find_measure, ranks_from_confidences
from ._results import Evaluation

DEFAULTS = "default"
"""In a list of measures, stands for all that Mulan reports unasked."""

_MOST_LABELS_NAMED = 3
_FLATTERED_BY_ABSENCE = tuple(
    f"Macro-averaged {name}"
    for name in ("Precision", "Recall", "F-Measure", "G-mean", "Balanced Accuracy")
)


def measure_output(
    output: MultiLabelOutput,
    test: MultiLabelInstances,
    names: Sequence[str],
    means: Floats | None = None,
    ranking_tolerance: float = 0.0,
    zero_division: float | None = None,
    corrected: bool = True,
) -> Evaluation:
    """The named measures of predictions for `test`; `means` are the training targets' means."""
    ranked = output
    if ranking_tolerance and output.explicit_ranking is None and output.confidences is not None:
        ranks = ranks_from_confidences(output.confidences, ranking_tolerance)
        ranked = replace(output, explicit_ranking=ranks)
    options = {
        "parents": test.parents,
        "means": np.full(test.n_labels, np.nan) if means is None else means,
        "zero_division": zero_division,
        "corrected": corrected,
    }
    rows = np.full(len(test), True) if corrected else test.is_complete
    values, per_label, notes = {}, {}, {}
    for measure in _chosen(names, output, test):
        values[measure.name] = measure.of(test.Y, ranked, **options)
        if measure.has_per_label:
            each = measure.of(test.Y, ranked, **options, average=None).tolist()
            per_label[measure.name] = dict(zip(test.label_names, each, strict=True))
        if np.isnan(values[measure.name]):
            of_labels = per_label.get(measure.name, {})
            notes[measure.name] = _why_nan(measure, test.Y[rows], of_labels, means)
        elif zero_division is None and measure.name in _FLATTERED_BY_ABSENCE:
            notes |= _absence_note(measure, test.Y[rows], np.asarray(output.bipartition)[rows])
    return Evaluation(values, per_label, notes, output)


def _chosen(
    names: Sequence[str], output: MultiLabelOutput, test: MultiLabelInstances
) -> list[Measure]:
    defaults = [
        measure
        for measure in MEASURES.values()
        if measure.is_default
        and not measure.lack(output)
        and (measure.context != "parents" or test.parents)
    ]
    chosen = (m for name in names for m in (defaults if name == DEFAULTS else [find_measure(name)]))
    return list({measure.name: measure for measure in chosen}.values())


def _absence_note(measure: Measure, Y: Array, decisions: Bools) -> dict[str, str]:
    known = Y != MISSING_LABEL
    is_absent = known.any(axis=0) & ~((Y == 1) | (known & (decisions != 0))).any(axis=0)
    if not is_absent.any():
        return {}
    return {
        measure.name: f"{is_absent.sum()} of the {len(is_absent)} labels, never true and never "
        "predicted, score 1 as in Mulan; zero_division= (--zero-division) chooses another value"
    }


def _why_nan(measure: Measure, Y: Array, per_label: dict[str, float], means: Floats | None) -> str:
    undefined = [repr(label) for label, value in per_label.items() if np.isnan(value)]
    named = ", ".join(undefined[:_MOST_LABELS_NAMED])
    if len(undefined) > _MOST_LABELS_NAMED:
        named += f" and {len(undefined) - _MOST_LABELS_NAMED} more"
    if measure.needs == "values":
        if measure.context == "means" and means is None:
            return "it compares with the training means, and no training data was given"
        return (
            f"the test rows have no value, or no error to compare with, for {named or 'any target'}"
        )
    if not len(Y):
        return "every test row has a missing label"
    if not (Y == 1).any():
        return "no test row has a label"
    if measure.needs == "bipartition":
        return "it is 0 / 0 throughout"
    if "AUC" in measure.name:
        return f"the test rows are all alike in {named or 'every label'}"
    return f"no test row has {named}" if undefined else "the learner's confidences hold NaN"
