"""Applying measures to a learner's output."""

from collections.abc import Sequence
from typing import Any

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
    parts = output_parts(output, ranking_tolerance)
    contexts: dict[str, Any] = {
        "parents": test.parents,
        "means": np.full(test.n_labels, np.nan) if means is None else means,
    }
    rows = np.full(len(test), True) if corrected else test.is_complete
    values, per_label, notes = {}, {}, {}
    for measure in _chosen(names, output, parts, test):
        arguments = [test.Y, needed_part(measure, output, parts)]
        if measure.context:
            arguments.append(contexts[measure.context])
        function = measure.bound(zero_division=zero_division, corrected=corrected)
        values[measure.name] = function(*arguments)
        if measure.has_per_label:
            each = function(*arguments, average=None).tolist()
            per_label[measure.name] = dict(zip(test.label_names, each, strict=True))
        if np.isnan(values[measure.name]):
            of_labels = per_label.get(measure.name, {})
            notes[measure.name] = _why_nan(measure, test.Y[rows], of_labels, means)
        elif zero_division is None and measure.name in _FLATTERED_BY_ABSENCE:
            notes |= _absence_note(measure, test.Y[rows], parts["bipartition"][rows])
    return Evaluation(values, per_label, notes, output)


def output_parts(output: MultiLabelOutput, ranking_tolerance: float = 0.0) -> dict[str, Any]:
    """What each kind of measure is given, or None where the output lacks it."""
    ranks = output.explicit_ranking
    if ranks is None and output.confidences is not None:
        ranks = ranks_from_confidences(output.confidences, ranking_tolerance)
    return {
        "bipartition": output.bipartition,
        "ranking": None if ranks is None else -ranks,
        "confidences": output.confidences,
        "values": output.values,
    }


def needed_part(measure: Measure, output: MultiLabelOutput, parts: dict[str, Any]) -> Array:
    if lack := _lack(measure, output, parts):
        raise ValueError(f"{measure.name} needs {lack}, which this learner does not give")
    return parts[measure.needs]


def _lack(measure: Measure, output: MultiLabelOutput, parts: dict[str, Any]) -> str | None:
    if parts[measure.needs] is None:
        plural = measure.needs.endswith("s")
        return measure.needs if plural else f"a {measure.needs}"
    return "probabilities" if measure.needs_probabilities and not output.probabilistic else None


def _chosen(
    names: Sequence[str], output: MultiLabelOutput, parts: dict[str, Any], test: MultiLabelInstances
) -> list[Measure]:
    defaults = [
        measure
        for measure in MEASURES.values()
        if measure.is_default
        and not _lack(measure, output, parts)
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
