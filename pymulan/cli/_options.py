"""The arguments that several commands share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from .. import data, io

Data = Annotated[
    str,
    typer.Argument(
        metavar="DATA",
        help="A data file, such as ARFF or CSV, or a name from `pymulan list datasets`.",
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
DEFAULT_LEARNER = "AutoLearner()"
Imports = Annotated[
    list[str] | None,
    typer.Option(
        "--import",
        metavar="FILE_OR_MODULE",
        help="Run this Python code, and know its estimators and measures by name (repeatable).",
    ),
]
"""`Command` does the importing, for any command that has this as its parameter `imports`."""
AsMulan = Annotated[
    bool, typer.Option("--as-mulan", help="Give Java Mulan's numbers, its faults included.")
]
MULAN_FORMAT = typer.Option("--format", help="'mulan' is Mulan's layout, and implies --as-mulan.")
Seed = Annotated[int, typer.Option("--seed", help="The seed of the shuffle that makes the folds.")]
Folds = Annotated[
    int | None, typer.Option(help="Cross-validate on Mulan's folds. The default, with 10.")
]
Test = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Train on DATA and test on this file.")
]
GivenSplit = Annotated[
    bool, typer.Option("--given-split", help="Use the set's own training and test files.")
]
Repeats = Annotated[int | None, typer.Option(help="How often to repeat the folds or the holdout.")]
Stratify = Annotated[
    Literal["iterative", "powerset"] | None,
    typer.Option("--stratify", help="Stratify the folds or the holdout."),
]
Groups = Annotated[
    str | None,
    typer.Option(
        "--groups", metavar="COLUMN", help="Keep rows that share this column's value in one fold."
    ),
]
OrderBy = Annotated[
    str | None,
    typer.Option(
        "--order-by", metavar="COLUMN", help="Train only on rows that this column puts earlier."
    ),
]
Tags = Annotated[
    bool, typer.Option("--tags", help="Write each row's predicted labels as one list.")
]
Top = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="K", help="As --tags, with the K best ranked labels, predicted or not."
    ),
]
Jobs = Annotated[int, typer.Option("--jobs", "-j", help="The cores to use; -1 for all.")]


def read_options(read: list[str] | None) -> dict[str, Any]:
    """The keywords for `load` that the `--read KEY=VALUE` options give."""
    options: dict[str, str] = {}
    for setting in read or []:
        key, equals, value = setting.partition("=")
        if not equals or key.strip() in ("source", "like"):
            raise ValueError(f"--read takes a reading option as KEY=VALUE, not {setting!r}")
        key = key.strip().replace("-", "_")
        # A second ignore= must not make features of the columns in the first.
        is_list = getattr(io.ReadOptions, key, None) == ()
        options[key] = f"{options[key]},{value}" if is_list and key in options else value
    return options


@contextmanager
def naming_the_flag() -> Iterator[None]:
    """A reader's errors spell its options as Python does. This adds how a command takes them."""
    try:
        yield
    except data.DataError as error:
        named = [key for key in re.findall(r"(\w+)=", str(error)) if key in io.ReadOptions.names()]
        if named and "--read" not in str(error):
            error.add_note(f" (on the command line, --read {named[0]}=...)")
        raise


def write_options(write: list[str] | None) -> dict[str, Any]:
    """The keywords for `save` that the `--write KEY=VALUE` options give."""
    if malformed := [setting for setting in write or [] if "=" not in setting]:
        raise ValueError(f"--write takes KEY=VALUE, not {malformed[0]!r}")
    return read_options(write)


def protocol_of(**options: Any) -> "data.Protocol":
    """The one way to split the data that a command's options ask for."""
    return data.Protocol.chosen(lambda key: "--" + key.replace("_", "-"), **options)
