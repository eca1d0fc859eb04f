"""What a learner predicts for a batch of examples."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from .._util import Array, Bools, Floats, Ints
from ..data import DataError
from ..measures import ranks_from_confidences, top_labels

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
        return max((len(array) for array in self._arrays().values()), default=0)

    def _arrays(self) -> dict[str, Array]:
        return {name: array for name in _ARRAYS if (array := getattr(self, name)) is not None}

    @property
    def _scores(self) -> Floats | None:
        """The confidences or, failing those, the negated ranks."""
        if self.confidences is not None or self.explicit_ranking is None:
            return self.confidences
        return -np.asarray(self.explicit_ranking, dtype=np.float64)

    def _top(self, k: int) -> tuple[Ints, Floats]:
        """Each row's k best ranked labels, and their `_scores`."""
        scores = np.asarray(self._scores, dtype=np.float64)
        ranks = self.explicit_ranking
        labels = top_labels(scores if ranks is None else -ranks.astype(np.float64), k)
        return labels, np.take_along_axis(scores, labels, axis=1)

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
                names = self.label_names or [f"y{j}" for j in range(block.shape[1])]
                frames.append(pd.DataFrame(block, columns=[name + suffix for name in names]))
        frame = pd.concat(frames, axis=1)
        if frame.columns.has_duplicates:
            name = frame.columns[frame.columns.duplicated()][0]
            raise DataError(
                f"two columns of the predictions would be named {name!r}; rename the label of "
                "that name"
            )
        return frame.set_axis(self.row_names) if index and self.row_names is not None else frame
