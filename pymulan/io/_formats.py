"""Every file format, as one entry of a registry."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .._util import check_value, one_of
from ..data import DataError, MultiLabelInstances
from . import _csv
from ._arff import arff_lines, read_arff
from ._libsvm import libsvm_lines, read_libsvm
from ._options import ReadOptions, WriteOptions, uncompressed
from ._request import Request
from ._roles import with_roles, with_trained_roles
from ._table import Table

_ARFF_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_LIBSVM_ROW = re.compile(
    r"(?:^|\r)[\d,]*+(?>(?:[ \t]++\d++:[-+.\w]++)+)[ \t]*+(?:[\r#]|$)", re.MULTILINE
)
_CHARACTERS_INSPECTED = 1 << 20


@dataclass(frozen=True)
class Format:
    """A way to store a data set.

    Attributes
    ----------
    options : str
        Those of reading and writing that have an effect.
    recognises : callable
        Whether a text is in this format, for a file whose suffix does not tell.
    holds : tuple of str
        Which of `weights`, `hierarchy` and `categories` it has a place for.
    label_file : {"always", "if needed", "never"}
        Whether an XML file beside it names its labels.
    """

    name: str
    suffixes: tuple[str, ...]
    options: str
    read: Callable[[Request], Table]
    write: Callable[[MultiLabelInstances, WriteOptions], Iterator[str]]
    recognises: Callable[[str], object]
    holds: tuple[str, ...] = ()
    label_file: Literal["always", "if needed", "never"] = "never"

    def check(self, options: ReadOptions | WriteOptions) -> None:
        """Refuse an option that would have no effect."""
        useful = {*self.options.split(), "format", "encoding", "lossy"}
        if idle := [name for name in options.given() if name not in useful]:
            raise ValueError(f"the option {idle[0]} does not apply to {self.name} files")


FORMATS = (
    Format(
        "arff",
        (".arff",),
        "ignore keep sparse",
        read_arff,
        arff_lines,
        _ARFF_START.match,
        holds=("weights", "hierarchy", "categories"),
        label_file="always",
    ),
    Format(
        "libsvm",
        (".svm", ".libsvm", ".svmlight"),
        "ignore first_index first_label",
        read_libsvm,
        libsvm_lines,
        lambda text: _LIBSVM_ROW.search(text, 0, _CHARACTERS_INSPECTED),
    ),
    Format(
        "csv",
        (".csv", ".tsv"),
        "ignore keep delimiter decimal header missing nominal bag day_first tags tag_separator "
        "blank_labels",
        # Looked up on use, since pandas takes longer to import than most files take to read.
        lambda request: _csv.read_csv(request),
        lambda data, options: _csv.csv_lines(data, options),
        lambda text: True,
        holds=("hierarchy", "categories"),
        label_file="if needed",
    ),
)


def format_of(path: Path, name: str | None = None) -> Format | None:
    """The format of that name, or else the one that the file's suffix implies."""
    if name is None:
        suffix = uncompressed(path).suffix.lower()
        return next((each for each in FORMATS if suffix in each.suffixes), None)
    by_name = {each.name: each for each in FORMATS}
    check_value("a data file", "format", name.lower(), one_of(*by_name))
    return by_name[name.lower()]


def read_table(request: Request) -> Table:
    """A file of any format, with its labels found and a role for every other column."""
    path, options = request.path, request.options
    if uncompressed(path).suffix.lower() == ".xml":
        raise DataError("this is a label file; give the data file, and this one as xml=", path)
    found = format_of(path, options.format) or next(
        each for each in FORMATS if each.recognises(request.text.content)
    )
    # The options of a training file also reach its test file, which may be of another format.
    if request.trained_on is not None:
        return with_trained_roles(found.read(request), request.trained_on)
    found.check(options)
    # The ignored columns of a long table were never gathered into its bags.
    return with_roles(found.read(request), () if options.bag else options.ignore, options.keep)
