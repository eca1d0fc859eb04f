"""Loading data from a file or by name."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .._util import PathLike, nearest, unknown, user_path
from ..data import (
    DataError,
    DataWarning,
    Features,
    MultiLabelInstances,
    Nesting,
    Schema,
    Task,
    concatenate,
)
from ._formats import format_of, read_table
from ._hierarchy_file import given_hierarchy
from ._label_source import LabelSource, given_labels, xml_beside
from ._labelling import inputs_of, labelled
from ._named import NamedSet, named_sets
from ._options import ReadOptions
from ._parts import no_part, part_beside
from ._request import Request

if TYPE_CHECKING:
    import pandas as pd

_SPLITS = ("train", "test")
_TASKS = ("classification", "regression")
_OF_LABELS = ("xml", "labels", "task", "hierarchy", "hierarchy_separator", "ancestors")


def load(
    source: PathLike,
    xml: PathLike | None = None,
    labels: int | str | Sequence[str] | None = None,
    split: Literal["train", "test"] | None = None,
    task: Task | None = None,
    *,
    like: MultiLabelInstances | None = None,
    hierarchy: Mapping[Any, Any] | PathLike | None = None,
    hierarchy_separator: str | None = None,
    ancestors: Literal["error", "add"] = "error",
    **options: Any,
) -> MultiLabelInstances:
    """Load a data file, gzipped or not, or a data set by its name.

    It reads ARFF (also that of MEKA, Clus and KEEL), CSV, .xlsx, JSON Lines, Parquet, MATLAB,
    LibSVM and fastText.

    With neither `xml` nor `labels`, the labels come from the XML file beside the data (`x.xml`,
    also for `x-train.arff`), or else from MEKA's `-C n` in the relation's name.

    Parameters
    ----------
    source : str or path-like
        A path, or a name from `list_datasets`.
    xml : str or path-like or None, default=None
        Mulan's label file.
    labels : int, str, list of str or None, default=None
        The number of label columns at the end, or their names, as a list or with commas between
        them.
    split : {"train", "test"} or None, default=None
        A named set's own training or test part; for `x.arff`, the `x-train.arff` or `x-test.arff`
        beside it; or that part of a MATLAB file.
    task : {"classification", "regression"} or None, default=None
        By default, numeric targets that hold only 0 and 1, or only -1 and 1, are labels.
    like : MultiLabelInstances or None, default=None
        The training data, whose labels, hierarchy, columns and types a test file takes over.
    hierarchy : dict, str, path-like or None, default=None
        Each child label's parent or list of parents, or a JSON file that holds them. It replaces
        any hierarchy that the data has.
    hierarchy_separator : str or None, default=None
        Take the hierarchy from the labels' names instead: "/" puts `a/b` below `a`.
    ancestors : {"error", "add"}, default="error"
        What to do where a row has a label without its parent. With "add", ancestors that are no
        labels yet become labels.
    **options
        `format`, `encoding`, `ignore`, `keep` and `unseen`; for tables `delimiter`, `sheet`,
        `decimal`, `day_first`, `header`, `missing`, `nominal`, `text`, `dates`, `blank_labels`,
        `tags`, `tag_separator`, `similar_tags`, `merge` and `bag`; for LibSVM `first_index` and
        `first_label`. docs/formats.md describes them.

    Returns
    -------
    MultiLabelInstances
        The data set. For a named set without `split`, all its rows.

    Raises
    ------
    DataError
        The file cannot be read for certain. The message names line, cause and remedy.

    Examples
    --------
    >>> load("outings", split="train")
    <MultiLabelInstances 'outings': 240 rows, 9 features, 5 labels>
    """
    for kind, value, known in (("split", split, _SPLITS), ("task", task, _TASKS)):
        if value is not None and value not in known:
            raise ValueError(unknown(kind, str(value), known))
    if not isinstance(like, MultiLabelInstances | None):
        raise ValueError("like must be a data set, as load returns it")
    reading = ReadOptions.parse(options)
    nesting = Nesting(given_hierarchy(hierarchy), hierarchy_separator, ancestors)
    if hierarchy_separator is not None and hierarchy_separator == reading.tag_separator:
        raise ValueError("hierarchy_separator and tag_separator must differ")
    if like is not None and not like.parents and (nesting.hierarchy or hierarchy_separator):
        raise ValueError("like= gives the hierarchy, but it has none; load it with the same one")
    found = _find(source)
    if isinstance(found, NamedSet):
        paths, split = found.data_paths(split), None
        if xml is None and labels is None:
            xml = found.path("xml") if "xml" in found.files else None
            labels = found.trailing_targets
    else:
        paths = [found]
    label_file = None if xml is None else user_path(xml)
    request = Request(Path(), reading, xml=label_file, nesting=nesting)
    if like is None:
        request = replace(request, labels=given_labels(xml, labels), task=task)
    else:
        trained = LabelSource("the training data", like.label_names, hierarchy=like.hierarchy)
        schema = _accepted(like.features.attributes, reading)
        request = replace(request, labels=trained, trained_on=schema, task=like.task)
    parts = [_load_file(_with_part(request, path, split), like) for path in paths]
    return parts[0] if len(parts) == 1 else concatenate(*parts)


def load_given_split(
    source: PathLike, **options: Any
) -> tuple[MultiLabelInstances, MultiLabelInstances]:
    """A set's own training and test parts. The options are those of `load`."""
    if options.pop("split", None) is not None:
        raise ValueError("the given split uses both parts, so split= cannot go with it")
    train = load(source, split="train", **options)
    return train, load(source, split="test", like=train, **options)


def load_unlabelled(
    source: PathLike, schema: Schema, label_names: Sequence[str], /, **options: Any
) -> tuple[Features, "pd.DataFrame"]:
    """New rows for a model: their features, matched by name, and their other columns as text.

    Label columns may be there or not, and are not examined. The options are those of `load`;
    those about the labels are accepted and have no effect.
    """
    from ..data import extras_frame

    split = options.pop("split", None)
    given = {key: v for key, v in options.items() if key not in _OF_LABELS}
    reading = ReadOptions.parse(given)
    found = _find(source)
    if isinstance(found, NamedSet):
        data = load(source, split=split)
        features, extras = _conformed(data.features, schema, reading, None), data.extras
    else:
        # A feature may have the name of a label.
        labels = LabelSource("the model", sorted(set(label_names).difference(schema.names)))
        accepted = _accepted(schema, reading)
        request = Request(found, reading, labels, trained_on=accepted, is_unlabelled=True)
        request = _with_part(request, found, split)
        features, extras = inputs_of(read_table(request))
        features = _conformed(features, schema, reading, request.path)
    return features, extras_frame(extras, len(features))


def source_files(source: PathLike, xml: PathLike | None = None) -> list[Path]:
    """The files on this machine that make up a source, which no output may replace."""
    found = _find(source)
    files = found.local_paths() if isinstance(found, NamedSet) else [found, xml_beside(found)]
    return [user_path(file) for file in (*files, xml) if file is not None]


def _find(source: PathLike) -> Path | NamedSet:
    if not isinstance(source, str | os.PathLike):
        raise ValueError(
            f"load takes a path or a name, not a {type(source).__name__}; see "
            "MultiLabelInstances.from_frame, MultiLabelInstances.from_arrays and from_arff_dict"
        )
    path, name = user_path(source), os.fspath(source)
    is_file = path.exists() and not path.is_dir()
    if not is_file and name.lower() in named_sets():
        return named_sets()[name.lower()]
    if path.is_dir():
        raise DataError("this is a folder; name a data file in it", path)
    if not (is_file or path.suffix or len(path.parts) > 1):
        message = unknown("data set", name, named_sets())
        raise DataError(message if "?" in message else f"{message}, and no file has that name")
    return path


def _existing(path: Path) -> Path:
    if path.exists():
        return path
    siblings = [sibling.name for sibling in path.parent.glob("*")]
    match = nearest(path.name, siblings, 0.8) or nearest(path.stem, named_sets(), 1)
    hint = f"; did you mean {match!r}?" if match else ""
    raise FileNotFoundError(f"{path}: no such file{hint}")


def _with_part(request: Request, path: Path, split: str | None) -> Request:
    """The request for a file, for its part in another file beside it, or for its part within."""
    if split is None:
        return replace(request, path=_existing(path))
    if part := part_beside(path, split):
        return replace(request, path=part)
    if (found := format_of(path, request.options.format)) and found.takes("split"):
        return replace(request, path=_existing(path), split=split)
    raise no_part(path, split)


def _load_file(request: Request, like: MultiLabelInstances | None) -> MultiLabelInstances:
    table = read_table(request)
    if like is None:
        return labelled(table, request.task, request.nesting)
    # The table has the training data's hierarchy, whatever options made that.
    data = labelled(table, request.task, Nesting(ancestors=request.nesting.ancestors))
    if data.is_bags != like.is_bags:
        cause = "only one of this file and the training data holds bags; see bag="
        raise DataError(cause, request.path)
    place = {name: position for position, name in enumerate(data.label_names)}
    cells = data.targets.cells[:, [place[name] for name in like.label_names]]
    return replace(
        data,
        features=_conformed(data.features, like.features.attributes, request.options, request.path),
        targets=replace(like.targets, cells=cells),
        column_order=like.column_order,
    )


def _accepted(schema: Schema, options: ReadOptions) -> Schema:
    return schema.opened() if options.unseen in ("missing", "keep") else schema


def _conformed(
    features: Features, schema: Schema, options: ReadOptions, path: Path | None
) -> Features:
    if features.attributes == schema:
        return Features(features.matrix, schema, features.offsets)
    from ..data import Conformer, without_unseen

    try:
        features = Conformer(_accepted(schema, options)).conform(features)
    except DataError as error:
        raise DataError(error.cause, path) from None
    if options.unseen == "missing":
        features, notices = without_unseen(features, schema)
        for notice in notices:
            warnings.warn(str(DataError(notice, path)), DataWarning, stacklevel=2)
    return features
