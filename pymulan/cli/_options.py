"""The arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..data import MultiLabelInstances

DEFAULT_FOLDS = 10


class Stratification(StrEnum):
    ITERATIVE = "iterative"
    POWERSET = "powerset"


Data = Annotated[
    str,
    typer.Argument(
        metavar="DATA", help="An ARFF, CSV or LibSVM file, or a name from `pymulan list datasets`."
    ),
]
Xml = Annotated[
    Path | None,
    typer.Option("--xml", metavar="FILE", help="Mulan's label file, if it is not beside DATA."),
]
Labels = Annotated[
    str | None,
    typer.Option(
        "--labels",
        metavar="N|NAMES",
        help="The number of trailing label columns, or their names with commas between.",
    ),
]
Read = Annotated[
    list[str] | None,
    typer.Option(
        "--read",
        metavar="KEY=VALUE",
        help="How to read DATA, such as tags=genres, ignore=id or decimal=, (repeatable).",
    ),
]
Write = Annotated[
    list[str] | None,
    typer.Option(
        "--write",
        metavar="KEY=VALUE",
        help="How to write, such as sparse=true, tags=genres or lossy=true (repeatable).",
    ),
]
LearnerSpec = Annotated[
    str,
    typer.Option(
        "--learner", "-l", metavar="SPEC", help='A learner, such as "BinaryRelevance(J48())".'
    ),
]
AsMulan = Annotated[
    bool, typer.Option("--as-mulan", help="Give Java Mulan's numbers, its faults included.")
]
Seed = Annotated[int, typer.Option("--seed", help="The seed of the shuffle that makes the folds.")]
Stratify = Annotated[Stratification | None, typer.Option("--stratify", help="Stratify the folds.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", help="The cores to use; -1 for all.")]


def read_options(read: list[str] | None) -> dict[str, Any]:
    """The keywords for `load` that the `--read KEY=VALUE` options give."""
    options = {}
    for setting in read or []:
        key, equals, value = setting.partition("=")
        if not equals or key.strip() in ("source", "like"):
            raise ValueError(f"--read takes a reading option as KEY=VALUE, not {setting!r}")
        options[key.strip().replace("-", "_")] = value
    return options


def write_options(write: list[str] | None) -> dict[str, Any]:
    """The keywords for `save` that the `--write KEY=VALUE` options give."""
    if malformed := [setting for setting in write or [] if "=" not in setting]:
        raise ValueError(f"--write takes KEY=VALUE, not {malformed[0]!r}")
    return read_options(write)


def label_option(labels: str | None) -> int | list[str] | None:
    """`--labels` as `load` takes it."""
    if labels is None:
        return None
    if labels.strip().removeprefix("-").isdecimal():
        return int(labels)
    return [name.strip() for name in labels.split(",")]


def load_options(xml: Path | None, labels: str | None, read: list[str] | None) -> dict[str, Any]:
    """All the keywords for `load`."""
    return {"xml": xml, "labels": label_option(labels), **read_options(read)}


def load_data(
    source: str, xml: Path | None = None, labels: str | None = None, read: list[str] | None = None
) -> "MultiLabelInstances":
    from ..io import load

    return load(source, **load_options(xml, labels, read))


def check_output(out: Path, *inputs: str | Path | None) -> None:
    """Refuse, before any work is done, a destination that is an input or cannot be written."""
    if not out.resolve().parent.is_dir():
        raise FileNotFoundError(f"cannot write {out}: its folder does not exist")
    if out.is_dir():
        raise IsADirectoryError(f"cannot write {out}: it is a folder")
    for source in inputs:
        if source is not None and out.exists() and Path(source).exists() and out.samefile(source):
            raise ValueError(f"{out} is an input of this command; write to another file")


def check_protocol(
    folds: int | None,
    stratify: Stratification | None,
    holdout: float | None,
    repeats: int | None,
    test: Path | None = None,
    given_split: bool = False,
) -> None:
    """Refuse options that ask for more than one way to split the data."""
    given = {
        "--stratify" if folds is None else "--folds": folds is not None or stratify is not None,
        "--test": test is not None,
        "--given-split": given_split,
        "--holdout": holdout is not None,
    }
    if len(flags := [flag for flag, is_given in given.items() if is_given]) > 1:
        raise ValueError(f"{' and '.join(flags)} cannot be combined; choose one")
    if repeats is not None and holdout is None:
        raise ValueError("--repeats goes with --holdout")


def splitter_for(folds: int | None, stratify: Stratification | None, seed: int) -> Any:
    """The `folds` that Evaluator takes: a number, or a stratifying splitter."""
    count = DEFAULT_FOLDS if folds is None else folds
    if stratify is None:
        return count

    from ..data import IterativeStratification, LabelPowersetStratification

    iterative = stratify is Stratification.ITERATIVE
    return (IterativeStratification if iterative else LabelPowersetStratification)(count, seed)


def load_parts(
    source: str,
    test: Path | None,
    given_split: bool,
    xml: Path | None,
    labels: str | None,
    read: list[str] | None,
) -> tuple["MultiLabelInstances", "MultiLabelInstances | None"]:
    """The data, and its test part if `--test` or `--given-split` asks for one."""
    from ..io import load, load_given_split

    if given_split:
        return load_given_split(source, **load_options(xml, labels, read))
    data = load_data(source, xml, labels, read)
    if test is None:
        return data, None
    return data, load(test, like=data, **load_options(xml, labels, read))
