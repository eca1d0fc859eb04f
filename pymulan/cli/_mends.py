"""What `--as-mulan` does to a command, and the line that says when it would matter."""

from typing import Any

from ..catalogue import Situation, as_mulan, identifier_mends, mend_notice, mends
from ..data import MultiLabelInstances
from ..evaluation import Evaluator
from ._console import say


def each_as_mulan(*items: Any) -> list[Any]:
    return [None if item is None else as_mulan(item) for item in items]


def say_mends(
    learner: Any,
    data: MultiLabelInstances,
    evaluator: Evaluator | None = None,
    test: MultiLabelInstances | None = None,
) -> None:
    training = Situation.of(data)
    measured = training if test is None else Situation.of(test)
    mended = [*identifier_mends(data), *mends(learner, training), *mends(evaluator, measured)]
    if notice := mend_notice(mended, "--as-mulan"):
        say(notice)
