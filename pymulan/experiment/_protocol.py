"""How a study divides its data sets into training and test parts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._util import FLAG, SEED, integer, number, one_of
from ..data import (
    IterativeStratification,
    LabelPowersetStratification,
    MultiLabelInstances,
    Split,
    holdout_splits,
    shuffled_folds,
)
from ._section import Section

PROTOCOL_KEYS = ("folds", "stratify", "holdout", "repeats", "given_split", "seed")

_SPLITTERS = {"iterative": IterativeStratification, "powerset": LabelPowersetStratification}


@dataclass(frozen=True)
class Protocol:
    """Cross-validation, unless `holdout` or `given_split` is set."""

    folds: int = 10
    stratify: str | None = None
    holdout: float | None = None
    repeats: int = 1
    given_split: bool = False
    seed: int = 1

    @classmethod
    def read(cls, study: Section) -> Self:
        given_split = study.get("given_split", FLAG, False)
        chosen = [key for key in ("folds", "holdout") if key in study]
        chosen += ["given_split"] * given_split
        if len(chosen) > 1:
            raise ValueError(f"{study.place}: choose one of {' and '.join(chosen)}")
        if "stratify" in study and chosen not in ([], ["folds"]):
            raise ValueError(f"{study.place}: stratify goes with folds, not with {chosen[0]}")
        study.needs("repeats", "holdout")
        return cls(
            folds=study.get("folds", integer(2), cls.folds),
            stratify=study.get("stratify", one_of(*_SPLITTERS), None),
            holdout=study.get("holdout", number(0, 1, closed="neither"), None),
            repeats=study.get("repeats", integer(1), cls.repeats),
            given_split=given_split,
            seed=study.get("seed", SEED, cls.seed),
        )

    def __str__(self) -> str:
        if self.given_split:
            return "the given training and test files"
        if self.holdout is not None:
            splits = "1 split" if self.repeats == 1 else f"{self.repeats} splits"
            return f"{splits} holding out {100 * self.holdout:g}% at random, seed {self.seed}"
        stratified = f", stratified ({self.stratify})" if self.stratify else ""
        return f"{self.folds}-fold cross-validation{stratified}, seed {self.seed}"

    def inner(self, folds: int) -> "Protocol":
        """The cross-validation that tunes a learner within one training part."""
        return Protocol(folds=folds, stratify=self.stratify, seed=self.seed)

    def splits(
        self, data: MultiLabelInstances, test: MultiLabelInstances | None = None
    ) -> list[Split]:
        """The rows of each training and test part. The latter are rows of `test`, if given."""
        if test is not None:
            return [(np.arange(len(data)), np.arange(len(test)))]
        if self.holdout is not None:
            return holdout_splits(len(data), self.holdout, self.repeats, self.seed)
        if self.stratify is None:
            return shuffled_folds(len(data), self.folds, self.seed)
        splitter = _SPLITTERS[self.stratify](n_splits=self.folds, random_state=self.seed)
        return list(splitter.split(data.X, data.Y))
