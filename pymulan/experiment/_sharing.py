"""Predictions of several learners from one fit.

Learners that differ only in their threshold share a model's confidences, and Random Label
ensembles of any size share the members of the largest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter, thread_time
from typing import Any

import numpy as np
from sklearn.base import clone

from .._util import Floats
from ..classifier import Learner, MultiLabelOutput, RandomLabel, confidences_by_size, ensemble_size
from ..data import MultiLabelInstances
from ..evaluation import Evaluator
from ..measures import Measure
from ._fingerprints import digest
from ._scoring import Scoring, applies


@dataclass(frozen=True, eq=False)
class Outcome:
    """A learner's measures, and its share of the `clock` time spent fitting and predicting."""

    measures: dict[str, float]
    fitting: Floats
    predicting: Floats


def clock() -> Floats:
    """Wall seconds, and CPU seconds of this thread."""
    return np.array([perf_counter(), thread_time()])


def family_of(learner: Learner) -> str:
    """A digest that is equal for learners that one fit can serve."""
    if not learner._has_fixed_threshold:
        return digest(learner)
    parameters = learner.get_params(deep=False) | {"threshold": None, "n_jobs": None}
    if isinstance(learner, RandomLabel):
        return digest(["RandomLabel", parameters | {"n_models": None}])
    return digest([type(learner).__name__, parameters])


def evaluate_family(
    learners: Sequence[Any],
    train: MultiLabelInstances,
    test: MultiLabelInstances,
    measures: Sequence[Measure],
    scoring: Scoring,
) -> list[Outcome]:
    """Fit learners of one family once, and give each the measures that it would get alone."""
    first = learners[0]
    started = clock()
    if isinstance(first, RandomLabel) and first._has_fixed_threshold:
        sizes = [ensemble_size(learner.n_models, train.n_labels) for learner in learners]
        outputs = _ensemble_outputs(first, train, test, sizes)
        # Members predict as soon as they are fitted, so all the time counts as fitting.
        fitted = finished = clock()
    else:
        sizes = [1] * len(learners)
        model = clone(first).build(train)
        fitted = clock()
        outputs = {1: Evaluator().predict(model, test)}
        finished = clock()

    def measured(output: MultiLabelOutput, of_decisions: bool) -> dict[str, float]:
        names = [
            measure.name
            for measure in measures
            if (measure.needs == "bipartition") == of_decisions and applies(measure, first, train)
        ]
        return scoring.evaluator(names).measure(output, test, train).measures if names else {}

    common = {size: measured(output, of_decisions=False) for size, output in outputs.items()}
    outcomes = []
    for learner, size in zip(learners, sizes, strict=True):
        output, share = outputs[size], size / sum(sizes)
        if learner._has_fixed_threshold:
            decisions = learner._thresholded(output.confidences).bipartition
            output = replace(output, bipartition=decisions)
        values = measured(output, of_decisions=True) | common[size]
        outcomes.append(Outcome(values, share * (fitted - started), share * (finished - fitted)))
    return outcomes


def _ensemble_outputs(
    learner: RandomLabel, train: MultiLabelInstances, test: MultiLabelInstances, sizes: list[int]
) -> dict[int, MultiLabelOutput]:
    # The batch that Evaluator predicts, with the first row twice: a base learner's last bits may
    # depend on the batch, and then so would a tie.
    features = test.features.take(np.r_[0, 0 : len(test)])
    by_size = confidences_by_size(learner, train, features, sizes)
    return {size: MultiLabelOutput(confidences=by_size[size][1:]) for size in by_size}
