"""The rounds and the vote of AdaBoost.M1, for examples of any kind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from ..._util import Bools, Floats, Ints, check_interrupt
from .._rounding import logarithms, shares_from_logs, sum_in_order

NO_ERROR = 1e-6
"""An error below this counts as none."""

_Member = TypeVar("_Member")


@dataclass(frozen=True)
class Round(Generic[_Member]):
    """A fitted member, the share of the weight on which it errs, and the examples to stress."""

    member: _Member
    error: float
    is_wrong: Bools


def boost(
    fit_round: Callable[[Floats], Round[_Member]], weights: Floats, n_rounds: int
) -> tuple[list[_Member], Floats]:
    """The members and their errors.

    One that is perfect, or wrong on half the weight, ends the boosting, and stays only if it is the
    first.
    """
    members: list[_Member] = []
    errors = []
    for _ in range(n_rounds):
        check_interrupt()
        latest = fit_round(weights)
        is_last = latest.error < NO_ERROR or 0.5 - latest.error < NO_ERROR
        if not (is_last and members):
            members.append(latest.member)
            errors.append(latest.error)
        if is_last:
            break
        # The wrong examples now weigh as much as the right ones, and the total is unchanged.
        stressed = np.where(latest.is_wrong, weights * ((1 - latest.error) / latest.error), weights)
        weights = stressed * sum_in_order(weights.ravel()) / sum_in_order(stressed.ravel())
    return members, np.array(errors)


def error_of(is_wrong: Bools, weights: Floats) -> float:
    return float(sum_in_order(weights[is_wrong]) / sum_in_order(weights.ravel()))


def weighted_vote(choices: Iterable[Ints], errors: Floats, n_classes: int) -> Floats:
    """Distributions, from each member's choice of class. Its vote is the log of its odds."""
    ballots = zip(choices, logarithms((1 - errors) / errors), strict=True)
    totals = sum(vote * (chosen[..., None] == np.arange(n_classes)) for chosen, vote in ballots)
    return shares_from_logs(np.asarray(totals))
