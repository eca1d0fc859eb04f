"""What a learner gives and takes."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias, get_args

from .._util import LEARNER, NONE, Constraint, check_value, one_of
from ._output import MultiLabelOutput

Order: TypeAlias = Literal["probabilities", "scores", "ranks"]
Part: TypeAlias = Literal["bipartition", "ranking", "confidences", "probabilities"]


@dataclass(frozen=True)
class Offers:
    """What a learner gives and takes, as its attribute `offers` declares before it is fitted.

    A learner that declares nothing has the defaults, and is then judged by its output.

    Parameters
    ----------
    decisions : bool, default=True
        Whether it says which labels apply.
    order : {"probabilities", "scores", "ranks"} or None, default="probabilities"
        What orders the labels: confidences from 0 to 1, unbounded ones, bare ranks, or nothing.
    rows : bool, default=True
        Whether it takes one row for each example.
    bags : bool, default=False
        Whether it takes bags of instances.
    text : bool, default=False
        Whether it takes columns of free text.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.Offers(decisions=False, order="ranks").gives("confidences")
    False
    """

    decisions: bool = True
    order: Order | None = "probabilities"
    rows: bool = True
    bags: bool = False
    text: bool = False

    def __post_init__(self) -> None:
        check_value("Offers", "order", self.order, one_of(*get_args(Order)) | NONE)

    @classmethod
    def of(cls, output: MultiLabelOutput) -> Self:
        """What a learner gives, judged by its output.

        Parameters
        ----------
        output : MultiLabelOutput
            The learner's predictions.

        Returns
        -------
        Offers
            With `decisions` and `order` as the output shows them, and the defaults for the rest.
        """
        decisions = output.bipartition is not None
        if output.confidences is not None:
            return cls(decisions, "probabilities" if output.probabilistic else "scores")
        return cls(decisions, None if output.explicit_ranking is None else "ranks")

    def gives(self, part: Part) -> bool:
        """Whether the learner's output has a part.

        Parameters
        ----------
        part : {"bipartition", "ranking", "confidences", "probabilities"}
            Probabilities count as confidences, and confidences give a ranking.

        Returns
        -------
        bool
            True if it has.
        """
        return {
            "bipartition": self.decisions,
            "ranking": self.order is not None,
            "confidences": self.order in ("probabilities", "scores"),
            "probabilities": self.order == "probabilities",
        }[part]


def offers_of(member: object) -> Offers:
    """What a wrapper's member offers. None stands for one that offers the defaults."""
    return getattr(member, "offers", Offers())


PROBABILISTIC_LEARNER = Constraint(
    lambda value: LEARNER.accepts(value) and offers_of(value).gives("probabilities"),
    "a multi-label learner that gives probabilities, such as BinaryRelevance(J48()),",
)
