"""Which measures a learner can be given, known before it is fitted."""

from ..classifier import Learner, MultiLabelLearner
from ..data import MultiLabelInstances
from ..measures import AT_K, MEASURES, Measure

ALWAYS_STORED = (*MEASURES, *(f"{title}@{k}" for title in AT_K for k in (1, 3, 5)))
"""Stored for each fold wherever they apply, so that showing another costs no new fit."""


def applies(measure: Measure, learner: Learner, data: MultiLabelInstances) -> bool:
    if not isinstance(learner, MultiLabelLearner):
        return measure.needs == "values"
    if measure.context == "parents" and not data.parents:
        return False
    if measure.needs == "values":
        return False
    return learner.offers.gives("probabilities" if measure.needs_probabilities else measure.needs)
