"""One data file of any format, as a table in which the labels are known."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..data import Attribute, DataError, Task
from ._arff import read_arff
from ._label_source import LabelSource, from_relation, from_xml, no_labels, xml_beside
from ._libsvm import read_libsvm
from ._options import FORMAT_OF_SUFFIX, ReadOptions, uncompressed
from ._table import Table
from ._text import read_text

_ARFF_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_LIBSVM_ROW = re.compile(
    r"(?:^|\r)[\d,]*+(?>(?:[ \t]++\d++:[-+.\w]++)+)[ \t]*+(?:[\r#]|$)", re.MULTILINE
)
_CHARACTERS_INSPECTED = 1 << 20


@dataclass(frozen=True)
class Reading:
    """A file's table, where its labels are, and what named them."""

    table: Table
    label_columns: list[int]
    source: LabelSource | None = None
    task: Task | None = None
    declares_types: bool = False


def read_labelled(
    path: Path, source: LabelSource | None, options: ReadOptions, trained_on: Sequence[Attribute]
) -> Reading:
    """Without a `source`, the labels come from the XML beside the file, or else from its -C."""
    text, format_name = _text_and_format(path, options, is_first_file=not trained_on)
    if format_name == "libsvm":
        labels = (source.names or source.count) if source else None
        return Reading(*read_libsvm(text, path, options, labels, trained_on), source)
    if format_name == "csv":
        return _labelled_csv(text, path, source, options, trained_on)
    table, header = read_arff(text, path)
    source = source or _beside(path) or from_relation(header.relation, path, header.relation_line)
    if source is None:
        raise no_labels(path)
    return Reading(table, source.columns(table.names, path), source, declares_types=True)


def read_unlabelled(
    path: Path, label_names: Sequence[str], options: ReadOptions, trained_on: Sequence[Attribute]
) -> Reading:
    """New rows, whose labels may be absent and are not examined."""
    text, format_name = _text_and_format(path, options, is_first_file=False)
    if format_name == "libsvm":
        return Reading(*read_libsvm(text, path, options, (), trained_on))
    unused = {*label_names, options.tags}
    if format_name == "arff":
        table, _ = read_arff(text, path)
    else:
        from ._csv import as_bags, read_csv, read_sheet

        sheet = read_sheet(text, path, options)
        skipped = [j for j, name in enumerate(sheet.names) if name in unused]
        table = read_csv(sheet, (), options, trained_on, skipped)
        if options.bag is not None:
            table, _ = as_bags(table, options.bag, ())
    return Reading(table, [j for j, name in enumerate(table.names) if name in unused])


def _labelled_csv(
    text: str,
    path: Path,
    source: LabelSource | None,
    options: ReadOptions,
    trained_on: Sequence[Attribute],
) -> Reading:
    # Only CSV needs pandas, which takes longer to import than most files take to read.
    from ._csv import as_bags, evident_task, label_advice, read_csv, read_sheet, with_tags

    sheet = read_sheet(text, path, options)
    if options.tags is not None:
        if source and source.names is None:
            raise ValueError("with tags=, labels= can only be the names of the tags to keep")
        table = read_csv(sheet, (), options, trained_on)
        table, columns = with_tags(table, sheet, options, source.names if source else None)
    elif source := source or _beside(path):
        columns = source.columns(sheet.names, path)
        table = read_csv(sheet, set(columns), options, trained_on)
    else:
        raise no_labels(path, label_advice(sheet))
    if options.bag is not None:
        table, columns = as_bags(table, options.bag, columns)
    return Reading(table, columns, source, evident_task(table.dense(columns)))


def _beside(path: Path) -> LabelSource | None:
    xml = xml_beside(path)
    return None if xml is None else from_xml(xml)


def _text_and_format(path: Path, options: ReadOptions, is_first_file: bool) -> tuple[str, str]:
    suffix = uncompressed(path).suffix.lower()
    if suffix == ".xml":
        raise DataError("this is a label file; give the data file, and this one as xml=", path)
    text = read_text(path, options.encoding)
    format_name = options.format or FORMAT_OF_SUFFIX.get(suffix) or _evident_format(text)
    # The options of a training file also reach its test file, which may be of another format.
    if is_first_file:
        options.check_format(format_name)
    return text, format_name


def _evident_format(text: str) -> str:
    if _ARFF_START.match(text):
        return "arff"
    return "libsvm" if _LIBSVM_ROW.search(text, 0, _CHARACTERS_INSPECTED) else "csv"
