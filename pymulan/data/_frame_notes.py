"""What a pandas frame has no place for, noted in its `attrs`.

These survive the selection of rows, and so reach each fold's `fit` through scikit-learn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._util import Ints
from ._hierarchy import parents_of
from ._targets import Targets

_KEY = "pymulan"


def notes_on(table: Any) -> Mapping[str, Any]:
    """Empty unless it is a frame that has notes."""
    return getattr(table, "attrs", {}).get(_KEY, {})


def add_notes(frame: Any, **notes: Any) -> None:
    frame.attrs[_KEY] = {**notes_on(frame), **notes}


def note_labels(frame: Any, targets: Targets, column_order: Sequence[str]) -> None:
    """The task, the hierarchy, the file's order of columns, and declarations such as `{1,0}`."""
    add_notes(
        frame,
        task=targets.task,
        hierarchy=targets.hierarchy,
        column_order=list(column_order),
        label_values={label.name: list(label.values) for label in targets.labels},
    )


def as_noted(targets: Targets, frame: Any) -> tuple[Targets, tuple[str, ...]]:
    """A frame's targets and column order as `note_labels` saw them, if they are the same labels."""
    notes = notes_on(frame)
    if list(notes.get("label_values", ())) != targets.names:
        return targets, ()
    labels = tuple(
        replace(label, values=tuple(values)) if values and label.is_nominal else label
        for label, values in zip(targets.labels, notes["label_values"].values(), strict=True)
    )
    parents = parents_of(targets.names, notes["hierarchy"])
    return replace(targets, labels=labels, parents=parents), tuple(notes["column_order"])


def note_fold_keys(frame: Any, fold_keys: Mapping[str, Ints]) -> None:
    """As bytes, since pandas copies and compares the notes. The frame's index counts its rows."""
    add_notes(frame, fold_keys={option: keys.tobytes() for option, keys in fold_keys.items()})


def noted_fold_keys(frame: Any) -> dict[str, Ints]:
    """Those of the rows that the frame still has."""
    noted = notes_on(frame).get("fold_keys", {})
    return {option: np.frombuffer(raw, np.int64)[frame.index] for option, raw in noted.items()}
