"""Saving a data set as ARFF, CSV or LibSVM."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._util import PathLike, protect_inputs, user_path
from ..data import Attribute, DataError, MultiLabelInstances, with_several_parents
from ._formats import Format, format_of
from ._label_file import must_write_xml, would_mislabel
from ._label_source import own_xml
from ._label_xml import label_xml
from ._options import WriteOptions, uncompressed
from ._text import write_texts


def save_data(
    data: MultiLabelInstances, path: PathLike, inputs: Sequence[Path] = (), /, **options: Any
) -> list[Path]:
    """Write a data set in the format that the suffix implies, gzipped after a further .gz.

    ARFF gets its label XML beside it. So does CSV, if the labels have a hierarchy or would
    otherwise be taken from another data set's XML.

    Parameters
    ----------
    inputs : list of Path, default=()
        Files that must not be replaced.
    **options
        `format` and `lossy`; for ARFF `sparse`; for CSV `delimiter`, `decimal`, `tags` and
        `tag_separator`.

    Returns
    -------
    list of Path
        The data file, then the label file if there is one.
    """
    path = user_path(path)
    writing, suffix = WriteOptions.parse(options), uncompressed(path).suffix.lower()
    file_format = format_of(path, writing.format)
    if file_format is None or suffix == ".xml":
        raise ValueError(f"end {path} in .arff, .csv, .tsv or .svm, or pass format=")
    if file_format.write is None:
        raise ValueError(f"{file_format.name} files are only read; write .arff, .csv, .tsv or .svm")
    file_format.check(writing, path)
    if suffix == ".tsv" and writing.delimiter is None:
        writing = replace(writing, delimiter="\t")
    if not len(data):
        raise DataError("there are no rows to write")
    if (child := with_several_parents(data.hierarchy)) is not None:
        if not writing.lossy:
            raise DataError(
                f"label {child!r} has several parents, which Mulan's XML cannot hold; pass "
                "lossy=True (--write lossy=true) to write flat labels, and load them with "
                "hierarchy=",
                path,
            )
        data = data.with_hierarchy({})
    if not writing.lossy and (losses := _losses(data, file_format)):
        raise DataError(
            f"it cannot hold {' or '.join(losses)}, on which results depend; write ARFF, which "
            "keeps everything, or pass lossy=True (--write lossy=true)",
            path,
        )
    protect_inputs(inputs, [path])
    files: dict[Path, Iterable[str]] = {path: file_format.write(data, writing)}
    has_xml = file_format.label_file == "always"
    if file_format.label_file == "if needed":
        has_xml = bool(data.parents) or (writing.tags is None and would_mislabel(path, data))
    if has_xml and must_write_xml(data, path, inputs):
        files[own_xml(path)] = [label_xml(data.label_names, data.hierarchy)]
    write_texts(files)
    return [path, own_xml(path)] if has_xml else [path]


def _losses(data: MultiLabelInstances, file_format: Format) -> list[str]:
    """What the format has no place for, and that would change results."""
    schema = data.features.attributes
    coded = schema.names[schema.each(_has_no_number)]
    present = {
        "weights": data.is_weighted and "the row weights",
        "hierarchy": data.parents and "the label hierarchy",
        "categories": len(coded) and f"the values of column {coded[0]!r}",
    }
    return [str(loss) for kind, loss in present.items() if loss and kind not in file_format.holds]


def _has_no_number(attribute: Attribute) -> bool:
    """The codes of two values are an indicator; those of more would put them in an order."""
    return attribute.kind == "string" or len(attribute.values) > 2
