"""What a learner predicts for a batch of examples."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from .._util import NONE, Array, Bools, Floats, Ints, check_value, integer
from ..data import DataError, default_label_names
from ..measures import ranks_from_confidences, top_labels
from ._tags import check_gives_tags, ranked_cells, tag_table

_ARRAYS = ("bipartition", "confidences", "explicit_ranking", "values")


@dataclass(frozen=True, eq=False)
class MultiLabelOutput:
    """Predictions as arrays of rows x labels. What a learner does not give is None.

    `make_prediction` returns one, and a learner's `_predict` makes one. Each parameter is also an
    attribute.

    Parameters
    ----------
    bipartition : ndarray of bool of shape (n_rows, n_labels) or None, default=None
        Whether each label is predicted.
    confidences : ndarray of shape (n_rows, n_labels) or None, default=None
        Higher means more likely.
    explicit_ranking : ndarray of int of shape (n_rows, n_labels) or None, default=None
        The ranks of a learner that has no confidences. Read `ranking`.
    values : ndarray of shape (n_rows, n_targets) or None, default=None
        The predictions of a regressor.
    label_names : tuple of str, default=()
        The columns' names.
    probabilistic : bool, default=True
        False if the confidences are unbounded scores, such as an SVM's.
    row_names : pandas.Index or None, default=None
        The index of the frame that was predicted, or the names of a data set's rows.

    Attributes
    ----------
    ranking : ndarray of int of shape (n_rows, n_labels) or None
        Each label's rank, from 1. Of equal confidences, the later label ranks better.

    Examples
    --------
    >>> import numpy as np
    >>> import pymulan as pm
    >>> pm.MultiLabelOutput(confidences=np.array([[0.2, 0.9, 0.2]])).ranking.tolist()
    [[3, 1, 2]]
    """

    bipartition: Bools | None = None
    confidences: Floats | None = None
    explicit_ranking: Ints | None = None
    values: Floats | None = None
    label_names: tuple[str, ...] = ()
    probabilistic: bool = True
    row_names: pd.Index | None = None

    @property
    def ranking(self) -> Ints | None:
        """Each label's rank, from 1. Of equal confidences, the later label ranks better."""
        if self.explicit_ranking is not None or self.confidences is None:
            return self.explicit_ranking
        return ranks_from_confidences(self.confidences)

    def __len__(self) -> int:
        return max((np.shape(array)[0] for array in self._arrays().values()), default=0)

    def _repr_html_(self) -> str:
        from ._notebook import output_html

        return output_html(self._arrays(), self.label_names, self.row_names)

    def _arrays(self) -> dict[str, Array]:
        return {name: array for name in _ARRAYS if (array := getattr(self, name)) is not None}

    @property
    def _scores(self) -> Floats | None:
        """The confidences or, failing those, the negated ranks."""
        if self.confidences is not None or self.explicit_ranking is None:
            return self.confidences
        return -np.asarray(self.explicit_ranking, dtype=np.float64)

    @property
    def _order(self) -> Floats | None:
        """Scores that give `ranking`: the negated ranks or, failing those, the confidences."""
        if self.explicit_ranking is None:
            return None if self.confidences is None else np.asarray(self.confidences, np.float64)
        return -np.asarray(self.explicit_ranking, dtype=np.float64)

    @property
    def _names(self) -> Array:
        n_labels = next(iter(self._arrays().values())).shape[1]
        return np.array(self.label_names or default_label_names(n_labels), dtype=object)

    def _top(self, k: int) -> tuple[Ints, Floats]:
        """Each row's k best ranked labels, and their `_scores`."""
        scores = np.asarray(self._scores, dtype=np.float64)
        labels = top_labels(np.asarray(self._order), k)
        return labels, np.take_along_axis(scores, labels, axis=1)

    def _tag_table(self, top: int | None) -> pd.DataFrame:
        """The lists of `to_tags`, and beside them those of their confidences, if there are any."""
        decisions, order = self.bipartition, self._order
        check_gives_tags(decisions is not None, order is not None, top, "this output", "top=")
        if top is not None:
            return self._table_of_top(*self._top(min(int(top), len(self._names))))
        rows, labels = ranked_cells(np.asarray(decisions), order)
        confidences = None if self.confidences is None else self.confidences[rows, labels]
        return tag_table(np.bincount(rows, minlength=len(self)), self._names[labels], confidences)

    def _table_of_top(self, labels: Ints, scores: Floats) -> pd.DataFrame:
        """The same for the top labels of any rows whose output is like this one."""
        sizes = np.full(len(labels), labels.shape[1])
        return tag_table(sizes, self._names[labels], None if self.confidences is None else scores)

    def take(self, rows: Array | slice) -> Self:
        """The predictions for some of the rows.

        Parameters
        ----------
        rows : array-like of int or bool, or slice
            Their positions, or a mask.

        Returns
        -------
        MultiLabelOutput
            Those rows of every array, and their names.
        """
        parts: dict[str, Any] = {name: array[rows] for name, array in self._arrays().items()}
        names = None if self.row_names is None else self.row_names[rows]
        return replace(self, **parts, row_names=names)

    def to_tags(self, top: int | None = None) -> pd.Series:
        """Each row's labels as a list of names, the most confident first.

        Parameters
        ----------
        top : int or None, default=None
            Give this many of the best ranked labels, whatever the decisions. None gives the labels
            that are predicted.

        Returns
        -------
        Series
            Named `tags`, and indexed by `row_names`, or without those from 0.

        Raises
        ------
        ValueError
            The output has no decisions, or with `top` no ranking.

        Examples
        --------
        >>> confidences = np.array([[0.6, 0.9, 0.2], [0.1, 0.2, 0.4]])
        >>> output = MultiLabelOutput(confidences > 0.5, confidences, label_names=("a", "b", "c"))
        >>> output.to_tags().tolist(), output.to_tags(top=1).tolist()
        ([['b', 'a'], []], [['b'], ['c']])
        """
        check_value("to_tags", "top", top, integer(1) | NONE)
        tags = self._tag_table(top)["tags"]
        return tags if self.row_names is None else tags.set_axis(self.row_names)

    def to_frame(self, index: bool = True) -> pd.DataFrame:
        """The predictions as a table.

        Parameters
        ----------
        index : bool, default=True
            Whether the index holds `row_names`. Otherwise, or without those, rows count from 0.

        Returns
        -------
        DataFrame
            A 0/1 (or value) column named after each label, then confidences or else ranks, in
            columns whose names end in `_confidence` or `_rank`.

        Raises
        ------
        DataError
            A label has the name of another label's confidence or rank.
        """
        decisions = self.values if self.bipartition is None else self.bipartition.astype(np.int8)
        blocks = {"": decisions, "_confidence": self.confidences, "_rank": self.explicit_ranking}
        frames = []
        for suffix, block in blocks.items():
            if block is not None:
                frames.append(pd.DataFrame(block, columns=[name + suffix for name in self._names]))
        frame = pd.concat(frames, axis=1)
        if frame.columns.has_duplicates:
            name = frame.columns[frame.columns.duplicated()][0]
            raise DataError(
                f"two columns of the predictions would be named {name!r}; rename the label of "
                "that name"
            )
        return frame.set_axis(self.row_names) if index and self.row_names is not None else frame
