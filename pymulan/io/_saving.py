"""Saving a data set as ARFF, CSV or LibSVM."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._util import PathLike, protect_inputs
from ..data import Attribute, DataError, MultiLabelInstances
from ._arff import arff_lines
from ._csv import csv_lines
from ._label_file import must_write_xml, would_mislabel
from ._label_source import own_xml
from ._label_xml import label_xml
from ._libsvm import libsvm_lines
from ._options import FORMAT_OF_SUFFIX, WriteOptions, uncompressed
from ._text import write_texts


def save_data(
    data: MultiLabelInstances, path: PathLike, inputs: Sequence[Path] = (), /, **options: Any
) -> list[Path]:
    """Write a data set in the format that the suffix implies, gzipped after a further .gz.

    ARFF gets its label XML beside it. So does CSV, if the labels have a hierarchy or would
    otherwise be taken from another data set's XML.

    Args:
        inputs: files that must not be replaced.
        **options: `format` and `lossy`; for ARFF `sparse`; for CSV `delimiter`, `decimal`, `tags`
            and `tag_separator`.

    Returns:
        The data file, then the label file if there is one.
    """
    path = Path(path).expanduser()
    writing = _settled(WriteOptions.parse(options), path)
    if not len(data):
        raise DataError("there are no rows to write")
    if not writing.lossy and (losses := _losses(data, writing)):
        raise DataError(
            f"it cannot hold {' or '.join(losses)}, on which results depend; write ARFF, which "
            "keeps everything, or pass lossy=True (--write lossy=true)",
            path,
        )
    protect_inputs(inputs, [path])
    files: dict[Path, Iterable[str]] = {path: _lines(data, writing)}
    has_xml = _needs_xml(data, path, writing)
    if has_xml and must_write_xml(data, path, inputs):
        files[own_xml(path)] = [label_xml(data.label_names, data.hierarchy)]
    write_texts(files)
    return [path, own_xml(path)] if has_xml else [path]


def _settled(options: WriteOptions, path: Path) -> WriteOptions:
    """The options with what the file's name implies."""
    suffix = uncompressed(path).suffix.lower()
    format_name = options.format or FORMAT_OF_SUFFIX.get(suffix)
    if format_name is None or suffix == ".xml":
        raise ValueError(f"end {path} in .arff, .csv, .tsv or .svm, or pass format=")
    options.check_format(format_name)
    delimiter = options.delimiter or ("\t" if suffix == ".tsv" else None)
    return replace(options, format=format_name, delimiter=delimiter)


def _lines(data: MultiLabelInstances, options: WriteOptions) -> Iterator[str]:
    if options.format == "arff":
        is_sparse = data.features.is_sparse if options.sparse is None else options.sparse
        return arff_lines(data, is_sparse)
    return csv_lines(data, options) if options.format == "csv" else libsvm_lines(data)


def _needs_xml(data: MultiLabelInstances, path: Path, options: WriteOptions) -> bool:
    if options.format != "csv":
        return options.format == "arff"
    return bool(data.parents) or (options.tags is None and would_mislabel(path, data))


def _losses(data: MultiLabelInstances, options: WriteOptions) -> list[str]:
    """What the format has no place for, and that would change results."""
    losses = []
    if options.format != "arff" and data.is_weighted:
        losses.append("the row weights")
    if options.format == "libsvm":
        if data.parents:
            losses.append("the label hierarchy")
        if coded := [a.name for a in data.features.attributes if _has_no_number(a)]:
            losses.append(f"the values of column {coded[0]!r}")
    return losses


def _has_no_number(attribute: Attribute) -> bool:
    """The codes of two values are an indicator; those of more would put them in an order."""
    return attribute.kind == "string" or len(attribute.values) > 2
