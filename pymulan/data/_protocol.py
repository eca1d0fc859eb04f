"""How a data set is divided into training and test parts, for the commands and for studies."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ._folds import Split
from ._instances import MultiLabelInstances
from ._splitting import STRATIFIERS, check_ordered, make_folds, make_holdout


@dataclass(frozen=True)
class Protocol:
    """Cross-validation, unless `holdout` or `given_split` is set.

    `groups` and `order_by` name a column, which `set_aside` takes from the features.
    """

    folds: int = 10
    stratify: str | None = None
    holdout: float | None = None
    repeats: int = 1
    given_split: bool = False
    seed: int = 1
    groups: str | None = None
    order_by: str | None = None

    @classmethod
    def chosen(cls, spell: Callable[[str], str], **options: Any) -> Self:
        """The protocol that a user's options ask for. `spell` gives their names in a message.

        An option that is None or False was not given. `test`, a test file, is a given split too.
        """
        given = {key: v for key, v in options.items() if v is not None and v is not False}
        ways = ("folds", "test", "given_split", "holdout")
        if len(asked := [spell(way) for way in ways if way in given]) > 1:
            raise ValueError(f"{' and '.join(asked)} cannot be combined; choose one")
        for key in ("stratify", "repeats", "groups", "order_by"):
            if key in given and ("test" in given or "given_split" in given):
                raise ValueError(f"{spell(key)} goes with {spell('folds')} or {spell('holdout')}")
        if "order_by" in given:
            others = [key for key in ("groups", "stratify", "repeats") if given.get(key, 1) != 1]
            check_ordered(spell("order_by"), list(map(spell, others)))
        if given.pop("test", None):
            given["given_split"] = True
        return cls(**given)

    def __str__(self) -> str:
        if self.given_split:
            return "the given training and test files"
        stratified = f", stratified ({self.stratify})" if self.stratify else ""
        if self.holdout is not None:
            share = f"{100 * self.holdout:g}%"
            if self.order_by is not None:
                return f"1 split holding out the last {share}{self._manner}"
            splits = "1 split" if self.repeats == 1 else f"{self.repeats} splits"
            return f"{splits} holding out {share} at random{stratified}{self._manner}"
        repeated = f"{self.repeats} × " if self.repeats > 1 else ""
        return f"{repeated}{self.folds}-fold cross-validation{stratified}{self._manner}"

    @property
    def _manner(self) -> str:
        """The end of a description: what decides on which side a row falls."""
        if self.order_by is not None:
            return f", in order of {self.order_by}"
        grouped = "" if self.groups is None else f", grouped by {self.groups}"
        return f"{grouped}, seed {self.seed}"

    @property
    def column(self) -> str | None:
        """The column that divides the rows, if one does."""
        return self.order_by if self.groups is None else self.groups

    @property
    def n_splits(self) -> int:
        return self.repeats * (1 if self.holdout or self.given_split else self.folds)

    def inner(self, folds: int) -> "Protocol":
        """The cross-validation that tunes a learner within one training part."""
        return replace(self, folds=folds, holdout=None, repeats=1, given_split=False)

    def splits(
        self, data: MultiLabelInstances, test: MultiLabelInstances | None = None
    ) -> list[Split]:
        """The rows of each training and test part. The latter are rows of `test`, if given."""
        if test is not None:
            return [(np.arange(len(data)), np.arange(len(test)))]
        groups, order = self.groups, self.order_by
        if self.holdout is not None:
            return make_holdout(
                data, self.holdout, self.seed, groups, self.repeats, order, self.stratify
            )
        folds: Any = self.folds
        if self.stratify is not None:
            # Only now, since it brings a good part of scikit-learn with it.
            from . import _stratification

            stratifier = getattr(_stratification, STRATIFIERS[self.stratify])
            folds = stratifier(n_splits=self.folds, random_state=self.seed)
        return make_folds(data, folds, self.seed, groups, self.repeats, order)
