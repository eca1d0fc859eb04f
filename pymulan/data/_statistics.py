"""Mulan's statistics of a data set."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._util import Floats, Ints, Matrix, as_dense, as_java_prints, stored_cells
from ._errors import DataError
from ._instances import MultiLabelInstances
from ._labelsets import labelset_places


class Statistics:
    """A data set's sizes and label distribution. Printing it gives Mulan's report.

    Row weights are not used. Where Mulan reads a missing label as 0, a label's figures here
    count the rows where it is known, and labelset figures the rows where all are.

    Attributes
    ----------
    n_examples, n_features, n_nominal, n_numeric, n_labels : int
        The sizes.
    cardinality : float
        The mean number of labels of an example.
    density : float
        The cardinality as a share of all labels.
    label_counts, label_frequencies : ndarray of shape (n_labels,)
        For each label, the number and the share of examples that have it.
    cardinality_counts : ndarray of shape (n_labels + 1,)
        The number of examples with no label, with one, and so on up to all.
    labelsets : dict
        The number of examples of each labelset, such as "0110", in Mulan's order.
    cooccurrence : ndarray of shape (n_labels, n_labels)
        The examples that have both labels. Mulan gives the upper triangle.
    phi : ndarray of shape (n_labels, n_labels)
        Pearson's correlation where both labels are known; NaN for a constant one.
    bag_sizes : ndarray of shape (n_examples,) or None
        The number of instances in each bag.
    """

    def __init__(self, data: MultiLabelInstances) -> None:
        self._data = data
        self.n_examples, self.n_features, self.n_labels = len(data), data.n_features, data.n_labels
        self.n_nominal = int(np.count_nonzero(data.features.n_values))
        self.n_numeric = self.n_features - self.n_nominal - len(data.features.text_names)
        offsets = data.features.offsets
        self.bag_sizes: Ints | None = None if offsets is None else np.diff(offsets)

    @cached_property
    def _present(self) -> Matrix:
        if self._data.task == "regression":
            raise DataError("numeric targets have no label statistics; see per_label()")
        return self._data.targets.cells == 1

    @cached_property
    def _complete(self) -> Matrix:
        return self._present[self._data.is_complete]

    @property
    def cardinality(self) -> float:
        """The mean number of labels of an example."""
        return self._data.cardinality if self._complete.shape[0] else math.nan

    @property
    def density(self) -> float:
        """The cardinality as a share of all labels."""
        return self.cardinality / self.n_labels

    @property
    def label_counts(self) -> Ints:
        """For each label, the number of examples that have it."""
        return self._present.sum(axis=0)

    @property
    def label_frequencies(self) -> Floats:
        """For each label, the share of examples that have it."""
        with np.errstate(invalid="ignore"):
            return self.label_counts / self._data.targets.n_known(0)

    @property
    def cardinality_counts(self) -> Ints:
        """The number of examples with no label, with one, and so on up to all."""
        return np.bincount(self._complete.sum(axis=1), minlength=self.n_labels + 1)

    @cached_property
    def _labelset_rows(self) -> tuple[Ints, Ints]:
        none = np.empty(0, dtype=np.intp)
        return labelset_places(self._complete) if self._complete.shape[0] else (none, none)

    @cached_property
    def labelsets(self) -> dict[str, int]:
        """The number of examples of each labelset, such as "0110", in Mulan's order."""
        first_rows, labelset_of_row = self._labelset_rows
        digits = as_dense(self._complete[first_rows]).astype(np.uint8) + np.uint8(ord("0"))
        counts = np.bincount(labelset_of_row).tolist()
        return {row.tobytes().decode(): count for row, count in zip(digits, counts, strict=True)}

    @cached_property
    def cooccurrence(self) -> Ints:
        """Labels x labels: the examples that have both. Mulan gives the upper triangle."""
        present = self._present.astype(np.float64)
        return as_dense(present.T @ present).astype(np.int64)

    @cached_property
    def phi(self) -> Floats:
        """Labels x labels: Pearson's correlation where both are known; NaN for a constant one."""
        known = self._data.known.astype(np.float64)
        rows, ones = known.T @ known, self._present.T @ known
        spread = ones * (rows - ones)
        with np.errstate(invalid="ignore"):
            return (rows * self.cooccurrence - ones * ones.T) / np.sqrt(spread * spread.T)

    def summary(self) -> dict[str, Any]:
        """The figures that describe the whole set.

        Returns
        -------
        dict
            By name, the sizes and the counts of missing cells; for labels also `cardinality`,
            `density` and `distinct_labelsets`; for bags also their sizes.
        """
        data, matrix = self._data, self._data.features.matrix
        figures: dict[str, Any] = {
            "examples": self.n_examples,
            "features": self.n_features,
            "nominal_features": self.n_nominal,
            "numeric_features": self.n_numeric,
            "missing_values": int(np.isnan(stored_cells(matrix)).sum()),
        }
        n_missing = len(data) * data.n_labels - int(data.targets.n_known(0).sum())
        if data.task == "regression":
            figures |= {"targets": self.n_labels, "missing_targets": n_missing}
        else:
            figures |= {
                "labels": self.n_labels,
                "missing_labels": n_missing,
                "cardinality": self.cardinality,
                "density": self.density,
                "distinct_labelsets": len(self._labelset_rows[0]),
            }
        return figures | self._bag_figures()

    def _bag_figures(self) -> dict[str, Any]:
        if self.bag_sizes is None:
            return {}
        return {
            "instances": int(self.bag_sizes.sum()),
            "smallest_bag": int(self.bag_sizes.min()),
            "mean_bag_size": float(self.bag_sizes.mean()),
            "largest_bag": int(self.bag_sizes.max()),
        }

    def per_label(self) -> pd.DataFrame:
        """The figures of each label or target.

        Returns
        -------
        pandas.DataFrame
            A row for each label with its `count` and `frequency`, or for each numeric target with
            its `mean`, `std`, `min` and `max`.
        """
        names = pd.Index(self._data.label_names)
        if self._data.task == "regression":
            return pd.DataFrame(self._data.Y, columns=names).agg(["mean", "std", "min", "max"]).T
        figures = {"count": self.label_counts, "frequency": self.label_frequencies}
        return pd.DataFrame(figures, names)

    def __repr__(self) -> str:
        return f"Statistics({', '.join(f'{k}={v:g}' for k, v in self.summary().items())})"

    def __str__(self) -> str:
        """Mulan's report. Bags add a block at its end; numeric targets keep only its first."""
        sizes = {
            "Examples": self.n_examples,
            "Predictors": self.n_features,
            "--Nominal": self.n_nominal,
            "--Numeric": self.n_numeric,
            "Labels": self.n_labels,
        }
        blocks: list[dict[str, Any]] = [sizes]
        if self._data.task == "regression":
            for number, figures in enumerate(self.per_label().to_dict("records"), start=1):
                blocks.append({f"{k.title()} of target {number}": v for k, v in figures.items()})
        else:
            blocks += self._label_blocks()
        blocks.append({k.replace("_", " ").capitalize(): v for k, v in self._bag_figures().items()})
        return "\n".join(
            "".join(f"{caption}: {as_java_prints(value)}\n" for caption, value in block.items())
            for block in blocks
            if block
        )

    def _label_blocks(self) -> list[dict[str, Any]]:
        frequencies = enumerate(self.label_frequencies.tolist(), start=1)
        sizes = enumerate(self.cardinality_counts)
        return [
            {
                "Cardinality": self.cardinality,
                "Density": self.density,
                "Distinct Labelsets": len(self.labelsets),
            },
            {f"Percentage of examples with label {j}": share for j, share in frequencies},
            {f"Examples of cardinality {m}": float(n) for m, n in sizes},
            {f"Examples of combination {bits}": count for bits, count in self.labelsets.items()},
        ]


def statistics(data: MultiLabelInstances) -> Statistics:
    """A data set's sizes and label distribution. Printing the result gives Mulan's report.

    Parameters
    ----------
    data : MultiLabelInstances
        The data set.

    Returns
    -------
    Statistics
        Its figures.

    Examples
    --------
    >>> found = statistics(MultiLabelInstances.from_arrays([[0.5], [2.0]], [[1, 0], [1, 1]]))
    >>> found.cardinality, found.label_counts.tolist()
    (1.5, [2, 1])
    """
    return Statistics(data)
