"""`pymulan convert`: from one file format to another."""

from pathlib import Path
from typing import Annotated

import typer

from ._console import say
from ._options import Data, Labels, Read, Write, Xml, load_data, write_options


def convert(
    source: Data,
    out: Annotated[
        Path,
        typer.Argument(metavar="OUT", help="Ends in .arff, .csv, .tsv or .svm, then perhaps .gz."),
    ],
    xml: Xml = None,
    labels: Labels = None,
    read: Read = None,
    write: Write = None,
) -> None:
    """Convert between ARFF, CSV and LibSVM. ARFF gets its label XML beside it."""
    from ..io import save_data, source_files

    writing = write_options(write)
    data = load_data(source, xml, labels, read)
    written = save_data(data, out, source_files(source, xml), **writing)
    targets = "labels" if data.task == "classification" else "targets"
    say(
        f"{' and '.join(map(str, written))}: {len(data)} {'bags' if data.is_bags else 'rows'}, "
        f"{data.n_features} features, {data.n_labels} {targets}"
    )
