"""What a study's folder remembers of its study file: all that the report needs, as plain data."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Self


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
    """

    name: str
    factors: dict[str, Any]
    expression: str
    tuned: list[str]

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

    @property
    def block_noun(self) -> str:
        return "blocks" if self.per else "data sets"


@dataclass(frozen=True)
class Plan:
    """A study without its data and learners.

    Attributes
    ----------
    measures : list of str
        Those to show; empty for all that were computed.
    keys : dict
        By data set and variant, the key under which each fold is stored.
    """

    title: str
    protocol: str
    alpha: float
    measures: list[str]
    datasets: list[DatasetFacts]
    variants: list[VariantFacts]
    hypotheses: list[Hypothesis]
    keys: dict[str, dict[str, list[str]]]

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        fields["datasets"] = [DatasetFacts(**entry) for entry in fields["datasets"]]
        fields["variants"] = [VariantFacts(**entry) for entry in fields["variants"]]
        fields["hypotheses"] = [Hypothesis(**entry) for entry in fields["hypotheses"]]
        return cls(**fields)

    @property
    def n_folds(self) -> int:
        return len(self.keys[self.datasets[0].name][self.variants[0].name])

    def requested_measures(self) -> list[str]:
        """Every measure that the study file names."""
        of_hypotheses = (name for hypothesis in self.hypotheses for name in hypothesis.measures)
        return list(dict.fromkeys([*self.measures, *of_hypotheses]))

    def cells(self) -> list[tuple[str, str, int, str]]:
        """Every data set, variant and fold (counted from 1), with its key."""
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
