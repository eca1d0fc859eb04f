"""A command's data, and what `--as-mulan` does to it."""

from pathlib import Path
from typing import Any

from .. import _util, catalogue, classifier, evaluation, io
from .. import data as datasets
from ._console import say
from ._options import naming_the_flag, read_options


def input_files(
    source: str, xml: Path | None, read: list[str] | None, second: Path | None = None
) -> list[Path]:
    """What `load_parts` reads, and so no output may replace."""
    files = io.source_files(source, xml) + ([] if second is None else io.source_files(second))
    hierarchy = read_options(read).get("hierarchy")
    return files if hierarchy is None else [*files, _util.user_path(hierarchy)]


def load_parts(
    source: str,
    xml: Path | None,
    labels: str | None,
    read: list[str] | None,
    test: Path | None = None,
    given_split: bool = False,
    as_mulan: bool = False,
    learner: Any = None,
) -> tuple["datasets.MultiLabelInstances", "datasets.MultiLabelInstances | None"]:
    """The data, and its test part if `--test` or `--given-split` asks for one."""
    options: dict[str, Any] = {"xml": xml, "labels": labels, **read_options(read)}
    if learner is not None and classifier.as_learner(learner)._encoder is not None:
        options.setdefault("unseen", "keep")
    held_out: datasets.MultiLabelInstances | None
    with naming_the_flag():
        if given_split:
            data, held_out = io.load_given_split(source, **options)
        else:
            data = io.load(source, **options)
            held_out = None if test is None else io.load(test, like=data, **options)
    if as_mulan:
        return catalogue.as_mulan(data), None if held_out is None else catalogue.as_mulan(held_out)
    return data, held_out


def say_set_aside(
    protocol: "datasets.Protocol", data: "datasets.MultiLabelInstances", remedy: str
) -> None:
    """Say how the column that makes the folds can be kept from becoming a feature later."""
    if (name := protocol.column) in data.feature_names:
        say(f"note: column {name!r} makes the folds, so it is no feature; {remedy}")


def say_mends(
    learner: Any,
    data: "datasets.MultiLabelInstances",
    evaluator: "evaluation.Evaluator | None" = None,
    test: "datasets.MultiLabelInstances | None" = None,
) -> None:
    """Name the mends that `--as-mulan` would undo, if any can matter."""
    training = catalogue.Situation.of(data)
    measured = training if test is None else catalogue.Situation.of(test)
    mended = catalogue.identifier_mends(data)
    mended += [*catalogue.mends(learner, training), *catalogue.mends(evaluator, measured)]
    if notice := catalogue.mend_notice(mended, "--as-mulan"):
        say(notice)
