"""How a study measures: which measures apply, and its choices among `Evaluator`'s options."""

from dataclasses import dataclass
from typing import Any, Self

from .._util import FLAG
from ..catalogue import Situation, as_released
from ..classifier import Learner, MultiLabelLearner
from ..data import MultiLabelInstances
from ..evaluation import Evaluator
from ..measures import ZERO_DIVISION, Measure
from ._section import Section


def applies(measure: Measure, learner: Learner, data: MultiLabelInstances) -> bool:
    """Whether a learner can be given this measure, as known before it is fitted."""
    if not isinstance(learner, MultiLabelLearner):
        return measure.needs == "values"
    if measure.needs == "values" or (measure.context == "parents" and not data.parents):
        return False
    return learner.offers.gives("probabilities" if measure.needs_probabilities else measure.needs)


@dataclass(frozen=True)
class Scoring:
    """With `as_mulan`, the study's learners and data are Mulan's too."""

    as_mulan: bool = False
    zero_division: float | None = None

    @classmethod
    def read(cls, study: Section) -> Self:
        zero_division = study.get("zero_division", ZERO_DIVISION, None)
        as_number = None if zero_division is None else float(zero_division)
        return cls(study.get("as_mulan", FLAG, False), as_number)

    def __str__(self) -> str:
        """What to add to the description of the protocol."""
        rule = "" if self.zero_division is None else f", with 0 / 0 as {self.zero_division:g}"
        return ", as Mulan" * self.as_mulan + rule

    def evaluator(self, measures: list[str] | None = None) -> Evaluator:
        return Evaluator(
            measures=measures, zero_division=self.zero_division, corrected=not self.as_mulan
        )

    def key_parts(self, measured: Situation) -> list[Any]:
        """What it adds to a fold's key: nothing where the measures are the release's."""
        options, _ = as_released(self.evaluator(), {"corrected": not self.as_mulan}, measured)
        if self.zero_division is not None:
            options["zero_division"] = self.zero_division
        return [options] if options else []
