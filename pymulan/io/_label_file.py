"""The label file that a saved data set needs, and whether it may be written."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from .._util import protect_inputs
from ..data import DataError, MultiLabelInstances
from ._arff import read_header
from ._formats import format_of
from ._label_source import can_serve, meka_labels, own_xml, xml_beside
from ._label_xml import read_label_xml
from ._options import uncompressed
from ._text import read_text, split_lines


def would_mislabel(path: Path, data: MultiLabelInstances) -> bool:
    """Whether the label file beside `path` would, without an error, give the data other labels."""
    xml = xml_beside(path)
    if xml is None or (found := _labels_in(xml)) is None:
        return False
    return found[0] <= {*data.column_names, *data.feature_names} and _differs(xml, data)


def _differs(xml: Path, data: MultiLabelInstances) -> bool:
    """Whether a label file names other labels than the data's, or nests them otherwise."""
    found = _labels_in(xml)
    return found is not None and found != (set(data.label_names), data.hierarchy)


def must_write_xml(data: MultiLabelInstances, path: Path, inputs: Sequence[Path]) -> bool:
    """Whether the label file of `path` is absent or outdated.

    Raises
    ------
    FileExistsError
        Writing it would lose a file, or change the labels of another data set.
    """
    xml, remedy = own_xml(path), "choose another name or folder"
    if xml.exists() and _labels_in(xml) is None:
        raise FileExistsError(f"{xml} would be replaced, but it is not a label file; {remedy}")
    if xml.exists() and not _differs(xml, data):
        return False
    protect_inputs(inputs, [xml])
    for other in _served_by(xml, but=path):
        if _has_other_labels(other, data):
            raise FileExistsError(f"writing {xml} would change the labels of {other}; {remedy}")
    if xml.exists() and not path.exists():
        raise FileExistsError(f"{xml} would be replaced, but it names other labels; {remedy}")
    return True


def _labels_in(xml: Path) -> tuple[set[str], dict[str, str]] | None:
    try:
        names, hierarchy = read_label_xml(xml)
    except DataError:
        return None
    return set(names), hierarchy


def _served_by(xml: Path, but: Path) -> Iterator[Path]:
    """The data files that would take their labels from `xml`."""
    for other in sorted(xml.parent.glob("*")):
        if found := format_of(other):
            is_table = found.label_file != "never"
        else:
            is_table = other.name.lower().endswith((".txt", ".txt.gz"))
        if is_table and other.name != but.name and can_serve(xml, other) and other.is_file():
            present = xml_beside(other)
            if present is None or len(present.stem) <= len(xml.stem):
                yield other


def _has_other_labels(path: Path, data: MultiLabelInstances) -> bool:
    """Whether a label file, or else MEKA's -C, now gives a file labels that are not the data's."""
    if xml := xml_beside(path):
        return _differs(xml, data)
    if uncompressed(path).suffix.lower() != ".arff":
        return False
    try:
        header = read_header(split_lines(read_text(path).content), path)
        names = list(header.attributes)
        columns = meka_labels(header.relation).columns(names, path)
    except DataError:
        return False  # It cannot be loaded as it is, so it has no labels to lose.
    return {names[column] for column in columns} != set(data.label_names)
