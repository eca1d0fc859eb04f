"""What a study's folder remembers of its study file: all that the report needs, as plain data."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self, TypeAlias

from .._util import integer, one_of
from ..measures import MEASURES, Measure, find_measure, key_of

OUTSIDE_MARK = "†"
DIGITS = integer(0, 12)
ROWS = one_of("learners", "datasets")

OutsideScores: TypeAlias = dict[str, dict[str, dict[str, list[float]]]]
"""By learner, data set and measure, the value of each fold."""


@dataclass(frozen=True)
class DatasetFacts:
    """A data set's size and checksum. For regression the cardinality is None."""

    name: str
    checksum: str
    n_rows: int
    n_features: int
    n_labels: int
    cardinality: float | None

    @property
    def density(self) -> float | None:
        return None if self.cardinality is None else self.cardinality / self.n_labels


@dataclass(frozen=True)
class VariantFacts:
    """One learner to report.

    Attributes
    ----------
    factors : dict
        What tells it from the others: `learner` (its name in the file), `base` and each parameter
        of its grid.
    tuned : list of str
        The parameters that inner folds choose.
    source : str or None
        The files from which its scores come, if they were computed elsewhere.
    """

    name: str
    factors: dict[str, Any]
    expression: str
    tuned: list[str]
    source: str | None = None

    @property
    def threshold(self) -> float | None:
        """Its place on a threshold curve, if its grid gives it one."""
        value = self.factors.get("threshold")
        return value if isinstance(value, int | float) else None

    def factors_but_threshold(self) -> dict[str, Any]:
        """What it has in common with the others on its curve."""
        on_curve = self.threshold is not None
        return {f: value for f, value in self.factors.items() if f != "threshold" or not on_curve}


@dataclass(frozen=True)
class Hypothesis:
    """A comparison of some groups of variants.

    Attributes
    ----------
    groups : dict
        The variants of each group. Those in the same place, on one data set, are a block.
    per : list of str
        The factors that vary within a group.
    measures : list of str
        Empty for those of the study.
    """

    name: str
    statement: str
    groups: dict[str, list[str]]
    per: list[str]
    measures: list[str]

    def variants(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.groups.values() for name in names))

    @property
    def block_noun(self) -> str:
        return "blocks" if self.per else "data sets"


@dataclass(frozen=True)
class MeasureFacts:
    """A user's measure. The name that folds store it under changes with its code."""

    stored_as: str
    greater_is_better: bool


def stored_name(measure: str, own: dict[str, MeasureFacts]) -> str:
    return own[measure].stored_as if measure in own else measure


@dataclass(frozen=True)
class Plan:
    """A study without its data and learners.

    Attributes
    ----------
    measures : list of str
        Those to show; empty for all that were computed.
    keys : dict
        By data set and computed variant, the key under which each fold is stored.
    added_measures : list of str
        Those to show beside `measures`.
    control : str or None
        The variant with which each of the others is compared.
    digits, rows
        The decimals of a score, and what the rows of a measure's table are; None for what fits.
    """

    title: str
    protocol: str
    alpha: float
    measures: list[str]
    datasets: list[DatasetFacts]
    variants: list[VariantFacts]
    hypotheses: list[Hypothesis]
    keys: dict[str, dict[str, list[str]]]
    # A stored plan may lack any of these.
    own_measures: dict[str, MeasureFacts] = field(default_factory=dict)
    added_measures: list[str] = field(default_factory=list)
    outside: OutsideScores = field(default_factory=dict)
    control: str | None = None
    digits: int = 4
    rows: str | None = None

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        fields["datasets"] = [DatasetFacts(**entry) for entry in fields["datasets"]]
        fields["variants"] = [VariantFacts(**entry) for entry in fields["variants"]]
        fields["hypotheses"] = [Hypothesis(**entry) for entry in fields["hypotheses"]]
        own = fields.get("own_measures", {})
        fields["own_measures"] = {name: MeasureFacts(**entry) for name, entry in own.items()}
        return cls(**fields)

    def measure_name(self, measure: str | Measure) -> str:
        """As it is printed. A report needs none of the code of a user's measure."""
        own = {key_of(name): name for name in self.own_measures}
        is_own = isinstance(measure, str) and key_of(measure) in own
        return own[key_of(str(measure))] if is_own else find_measure(measure).name

    def stored_as(self, name: str) -> str:
        return stored_name(name, self.own_measures)

    def greater_is_better(self, name: str) -> bool:
        return (self.own_measures.get(name) or find_measure(name)).greater_is_better

    def marked(self) -> Self:
        """For showing: with a mark on the names of scores from elsewhere, and of their groups."""

        def shown(name: str, *variants: str) -> str:
            return name + OUTSIDE_MARK * any(each in self.outside for each in variants or [name])

        def of_hypothesis(hypothesis: Hypothesis) -> Hypothesis:
            groups = {shown(g, *of): [*map(shown, of)] for g, of in hypothesis.groups.items()}
            return replace(hypothesis, groups=groups)

        return replace(
            self,
            variants=[replace(variant, name=shown(variant.name)) for variant in self.variants],
            hypotheses=[of_hypothesis(hypothesis) for hypothesis in self.hypotheses],
            outside={shown(name): scores for name, scores in self.outside.items()},
            control=self.control and shown(self.control),
        )

    @property
    def n_folds(self) -> int:
        return len(self.keys[self.datasets[0].name][self.variants[0].name])

    def requested_measures(self) -> list[str]:
        """Every measure that the study file names."""
        of_hypotheses = (name for hypothesis in self.hypotheses for name in hypothesis.measures)
        return list(dict.fromkeys([*self.measures, *self.added_measures, *of_hypotheses]))

    def shown_measures(self) -> list[str]:
        """Those, and Mulan's if the study file chooses none."""
        defaults = [] if self.measures else [name for name, m in MEASURES.items() if m.is_default]
        return [*defaults, *self.requested_measures()]

    def cells(self) -> list[tuple[str, str, int, str]]:
        """Every data set, computed variant and fold (counted from 1), with its key."""
        return [
            (dataset, variant, fold, key)
            for dataset, by_variant in self.keys.items()
            for variant, keys in by_variant.items()
            for fold, key in enumerate(keys, start=1)
        ]


def variant_name(factors: dict[str, Any]) -> str:
    """The learner's name in the file, followed by its other factors.

    >>> variant_name({"learner": "RL", "base": "J48", "threshold": 0.2})
    'RL(J48, threshold=0.2)'
    """
    settings = [
        value if name == "base" else f"{name}={value}"
        for name, value in factors.items()
        if name != "learner"
    ]
    return f"{factors['learner']}({', '.join(settings)})" if settings else factors["learner"]
