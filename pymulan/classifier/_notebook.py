"""Predictions, as a notebook shows them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from .._util import Array, Ints, as_dense
from ..data import default_label_names
from ..display import counted, summary_html
from ..measures import best_first

_ROWS = 5
_LABELS = 5


def output_html(
    arrays: Mapping[str, Array], label_names: Sequence[str], row_names: pd.Index | None
) -> str:
    """The first rows, each with its predicted and its best ranked labels, or its first values."""
    n_rows, n_labels = max((np.shape(array) for array in arrays.values()), default=(0, 0))
    head = {part: np.asarray(as_dense(array[:_ROWS])) for part, array in arrays.items()}
    if not len(label_names):
        label_names = default_label_names(n_labels)

    def listed(labels: Ints, numbers: Array | None = None) -> str:
        words = [label_names[j] for j in labels[:_LABELS]]
        if numbers is not None:
            words = [f"{word} {numbers[j]:.3g}" for word, j in zip(words, labels, strict=False)]
        return ", ".join(words + ["…"] * (len(labels) > _LABELS))

    names = range(n_rows) if row_names is None else row_names
    columns = {"row": list(map(str, names[:_ROWS]))}
    if "bipartition" in head:
        columns["predicted"] = [listed(np.flatnonzero(row)) for row in head["bipartition"]]
    if "confidences" in head:
        orders = best_first(head["confidences"])
        columns["most confident"] = list(map(listed, orders, head["confidences"]))
    elif "explicit_ranking" in head:
        columns["best ranked"] = [listed(np.argsort(row)) for row in head["explicit_ranking"]]
    if "values" in head:
        columns["values"] = [listed(np.arange(n_labels), row) for row in head["values"]]
    noun = "target" if "values" in head else "label"
    title = f"Predictions: {counted(n_rows, 'row')}, {counted(n_labels, noun)}"
    rows = list(zip(*columns.values(), strict=True))
    return summary_html(title, list(columns), rows, "l" * len(columns), n_rows)
