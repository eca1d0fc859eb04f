"""How a study measures: which measures apply, and its choices among `Evaluator`'s options."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from .._util import FLAG
from ..catalogue import Situation, as_released
from ..classifier import Learner, MultiLabelLearner
from ..data import MultiLabelInstances
from ..evaluation import Evaluator
from ..measures import ZERO_DIVISION, Measure, OwnMeasure, find_measure
from ._own_code import OwnCode
from ._plan import MeasureFacts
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
    """With `as_mulan`, the study's learners and data are Mulan's too.

    `own` are the user's measures, and `facts` what the plan keeps of each.
    """

    as_mulan: bool = False
    zero_division: float | None = None
    own: Sequence[OwnMeasure] = ()
    facts: dict[str, MeasureFacts] = field(default_factory=dict)

    @classmethod
    def read(cls, study: Section, own: Sequence[OwnMeasure], code: OwnCode) -> Self:
        zero_division = study.get("zero_division", ZERO_DIVISION, None)
        as_number = None if zero_division is None else float(zero_division)
        facts = {
            each.name: MeasureFacts(f"{each.name} {code.version(each)}", each.greater_is_better)
            for each in own
        }
        return cls(study.get("as_mulan", FLAG, False), as_number, own, facts)

    def measure(self, name: str | Measure) -> Measure:
        return find_measure(name, self.own)

    def __str__(self) -> str:
        """What to add to the description of the protocol."""
        rule = "" if self.zero_division is None else f", with 0 / 0 as {self.zero_division:g}"
        return ", as Mulan" * self.as_mulan + rule

    def evaluator(self, measures: Sequence[Measure] | None = None) -> Evaluator:
        return Evaluator(
            measures=measures, zero_division=self.zero_division, corrected=not self.as_mulan
        )

    def key_parts(self, measured: Situation) -> list[Any]:
        """What it adds to a fold's key: nothing where the measures are the release's."""
        options, _ = as_released(self.evaluator(), {"corrected": not self.as_mulan}, measured)
        if self.zero_division is not None:
            options["zero_division"] = self.zero_division
        return [options] if options else []
