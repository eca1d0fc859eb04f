"""The one data structure: features, labels, weights and all that their file declared."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from .._util import Array, Bools, Floats, Ints, Matrix, PathLike, canonical_matrix
from ._attribute import Attribute
from ._errors import DataError
from ._features import Features
from ._frame_notes import as_noted, noted_fold_keys, notes_on
from ._hierarchy import Hierarchy, Parents
from ._nesting import Nesting
from ._targets import Targets, Task
from ._weights import are_shares, as_row_counts, make_weights

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class MultiLabelInstances:
    """An immutable multi-label (or multi-target) data set.

    Get one from `pymulan.load`, `from_arrays` or `from_frame`.

    Attributes
    ----------
    X : ndarray or sparse array of shape (n_rows, n_features)
        The feature matrix, with nominal values as bare codes. For bags, an object array with a
        matrix for each.
    Y : ndarray of shape (n_rows, n_labels)
        int8 with -1 for missing, or for regression float64 with NaN. A cell is 1 where the
        label applies, in whichever order the file declared its two values.
    features : Features
        The feature matrix with its columns' declarations.
    labels : tuple of Attribute
        The labels' declarations, in column order.
    feature_names, label_names : list of str
        Their names, in column order.
    column_names : list of str
        Every column's name in file order. Bags take one column.
    n_features, n_labels : int
        Their numbers. That of the rows is `len(data)`.
    task : {"classification", "regression"}
        Whether `Y` holds labels or numeric targets.
    weights : ndarray of shape (n_rows,)
        The rows' weights. A weight of 2 counts as two rows.
    known : ndarray of shape (n_rows, n_labels)
        Where the label or target is not missing.
    cardinality : float
        The mean number of labels of a row, among rows whose labels are all known.
    target_means : ndarray of shape (n_labels,)
        Each label's or target's weighted mean over the rows where it is known; NaN without any.
    hierarchy : dict
        Each child label's parent by name, or a list if it has several. Empty for flat labels.
    parents : tuple
        For each label its parent's index, -1, or a tuple of several. Empty without a hierarchy.
    extras : dict
        For the `Attribute` of each identifier, name or ignored column, an object array of text
        (None where missing). They name rows and are written back, but are no features.
    row_names : pandas.Index or None
        The index of the frame from which the rows came, or else one of `extras` that tells every
        row from the others: the first that is named like an id, or failing that the first.
    is_bags, is_weighted : bool
        Whether the examples are bags, and whether some weight is not 1.
    relation : str
        The data set's name.
    encoding : str or None
        That in which its file was read, if any.

    Examples
    --------
    >>> data = MultiLabelInstances.from_arrays([[0.5], [2.0]], [[1, 0], [1, 1]])
    >>> data
    <MultiLabelInstances 'data': 2 rows, 1 features, 2 labels>
    """

    features: Features
    targets: Targets
    weights: Floats
    column_order: tuple[str, ...] = ()  # Empty means: extras, features, labels.
    extras: Mapping[Attribute, Array] = field(default_factory=dict)
    relation: str = "data"
    bag_name: str = "bag"  # That of the relational attribute.
    index: "pd.Index | None" = None
    encoding: str | None = None
    # Each row's number under "groups" or "order", if a learner's own folds are to follow one;
    # and under "bags", if the rows are instances, of which no fold may part those of one bag.
    fold_keys: Mapping[str, Ints] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", canonical_matrix(self.weights))
        if len(self.targets) != len(self):
            raise DataError(f"X has {len(self)} examples but Y has {len(self.targets)}")
        if self.weights.shape != (len(self),):
            raise DataError(f"{len(self)} rows need as many weights, not {self.weights.shape}")

    @classmethod
    def from_arrays(
        cls,
        X: Any,
        Y: Any,
        *,
        weights: Any = None,
        feature_names: Sequence[str] | None = None,
        label_names: Sequence[str] | None = None,
        categorical_features: Any = None,
        hierarchy: Mapping[Any, Any] | None = None,
        hierarchy_separator: str | None = None,
        ancestors: Literal["error", "add"] = "error",
        task: Task | None = None,
        relation: str = "data",
    ) -> Self:
        """Copy arrays, sparse matrices or frames into a data set.

        Parameters
        ----------
        X : array-like, sparse matrix or frame of shape (n_rows, n_features)
            The features, with NaN for missing. For bags, a list of instances x features tables.
        Y : array-like, sparse matrix or frame of shape (n_rows, n_labels)
            The labels, with NaN or -1 for missing; or numeric targets, with NaN.
        weights : array-like of shape (n_rows,) or None, default=None
            The rows' weights; 1 for each by default.
        feature_names : list of str or None, default=None
            By default a frame's own, or `x0`, `x1` and so on.
        label_names : list of str or None, default=None
            By default a frame's own, or `y0`, `y1` and so on.
        categorical_features : array-like or None, default=None
            The nominal columns, as positions, names or a mask. A frame's categorical, boolean and
            text columns are nominal anyway, but for free text.
        hierarchy : dict or None, default=None
            Each child label's parent, or a list of them, by name or position.
        hierarchy_separator : str or None, default=None
            Take the hierarchy from the labels' names instead: "/" puts `a/b` below `a`.
        ancestors : {"error", "add"}, default="error"
            What to do where a row has a label without its parent. With "add", ancestors that are
            no labels yet become the last ones.
        task : {"classification", "regression"} or None, default=None
            By default, classification if Y holds only 0, 1 and missing labels.
        relation : str, default="data"
            The data set's name.

        Returns
        -------
        MultiLabelInstances
            The data set.
        """
        from ._frames import as_pandas, index_of
        from ._from_arrays import make_features, make_targets

        X, Y = as_pandas(X), as_pandas(Y)
        features = make_features(X, categorical_features, feature_names)
        targets = make_targets(Y, task or notes_on(Y).get("task"), label_names)
        # A word may be both a feature and a label, since X and Y are separate tables.
        _check_distinct(features.names)
        _check_distinct(targets.names)
        targets, column_order = as_noted(targets, Y)
        data = cls(
            features,
            targets,
            make_weights(weights, len(features)),
            column_order,
            relation=relation,
            index=index_of(X),
            fold_keys=noted_fold_keys(Y),
        )
        if not (hierarchy or data.parents) and hierarchy_separator is None and ancestors == "error":
            return data
        return data.with_hierarchy(
            hierarchy or None, hierarchy_separator=hierarchy_separator, ancestors=ancestors
        )

    @classmethod
    def from_frame(
        cls, frame: "pd.DataFrame", labels: str | Sequence[str] | int, **options: Any
    ) -> Self:
        """Copy a frame that holds both features and labels.

        Parameters
        ----------
        frame : data frame
            Of pandas, polars or Arrow.
        labels : str, list of str or int
            The label columns' names, or the number of them at the end.
        **options
            Those of `from_arrays`.

        Returns
        -------
        MultiLabelInstances
            The data set, with its labels in the frame's order.
        """
        from ._frames import as_pandas
        from ._from_arrays import label_columns

        frame = as_pandas(frame)
        names = label_columns(frame, labels)
        data = cls.from_arrays(frame.drop(columns=names), frame[names], **options)
        order = tuple(map(str, frame.columns))
        renamed = set(order) != {*data.feature_names, *data.label_names}
        return data if renamed else replace(data, column_order=order)

    def __len__(self) -> int:
        return len(self.features)

    def __repr__(self) -> str:
        examples = "bags" if self.is_bags else "rows"
        targets = "labels" if self.task == "classification" else "targets"
        return (
            f"<MultiLabelInstances {self.relation!r}: {len(self)} {examples}, "
            f"{self.n_features} features, {self.n_labels} {targets}>"
        )

    def _repr_html_(self) -> str:
        from ._notebook import data_html

        return data_html(self.relation, self.features, self.targets)

    @property
    def X(self) -> Matrix:
        """The feature matrix, with nominal values as bare codes; or a sequence of bags."""
        return self.features.bags() if self.is_bags else self.features.matrix

    @property
    def Y(self) -> Array:
        """The labels as a dense array, which sparse ones become when it is first asked for."""
        return self.targets.dense

    @property
    def labels(self) -> tuple[Attribute, ...]:
        return self.targets.labels

    @property
    def parents(self) -> Parents:
        return self.targets.parents

    @property
    def feature_names(self) -> list[str]:
        return list(self.features.names)

    @property
    def label_names(self) -> list[str]:
        return self.targets.names

    @property
    def n_features(self) -> int:
        return len(self.features.attributes)

    @property
    def n_labels(self) -> int:
        return len(self.labels)

    @property
    def task(self) -> Task:
        return self.targets.task

    @property
    def is_bags(self) -> bool:
        return self.features.is_bags

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @property
    def known(self) -> Bools:
        """Rows x labels: where the label or target is not missing."""
        return self.targets.known

    @property
    def is_complete(self) -> Bools:
        """For each row, whether none of its labels is missing."""
        return self.targets.n_known(1) == self.n_labels

    @property
    def has_empty_rows(self) -> bool:
        """Whether some row that has weight and a known label has no true one."""
        has_false = (self.targets.cells != 0).sum(axis=1) < self.n_labels
        return bool(self.weights[has_false & (self.targets.n_true(1) == 0)].any())

    @property
    def cardinality(self) -> float:
        """The mean number of labels of a row, among rows whose labels are all known."""
        sizes = self.targets.cells.sum(axis=1)[self.is_complete]
        return float(sizes.mean()) if len(sizes) else float("nan")

    @property
    def target_means(self) -> Floats:
        """Each label's or target's weighted mean where it is known; NaN if it never is."""
        weights = self.weights
        if self.task == "regression":
            sums, totals = np.nansum(self.Y * weights[:, None], axis=0), weights @ self.known
        else:
            cells = self.targets.cells
            sums, totals = weights @ (cells == 1), weights.sum() - weights @ (cells < 0)
        with np.errstate(invalid="ignore"):
            return np.where(self.targets.n_known(0) > 0, sums / totals, np.nan)

    @property
    def hierarchy(self) -> Hierarchy:
        """Each child label's parent by name, or a list if it has several. Empty for flat labels."""
        return self.targets.hierarchy

    @property
    def column_names(self) -> list[str]:
        """Every column's name in file order. Bags take one column."""
        inputs = [self.bag_name] if self.is_bags else self.feature_names
        extras = [extra.name for extra in self.extras]
        names = extras + inputs + self.label_names
        place = {name: position for position, name in enumerate(self.column_order)}
        return sorted(names, key=lambda name: place.get(name, len(place)))

    @property
    def row_names(self) -> "pd.Index | None":
        """The frame's index, or else one of `extras` that tells every row from the others."""
        from ._frames import naming_index

        return naming_index(self.extras) if self.index is None else self.index

    def take(self, rows: Array | Sequence[int] | slice) -> Self:
        """Some of the rows, in the order given.

        Parameters
        ----------
        rows : array-like or slice
            Positions, a mask or a slice.

        Returns
        -------
        MultiLabelInstances
            Those rows, with their labels, weights and names.
        """
        chosen = np.arange(len(self))[rows]
        return replace(
            self,
            features=self.features.take(chosen),
            targets=replace(self.targets, cells=self.targets.cells[chosen]),
            weights=self.weights[chosen],
            extras={extra: cells[chosen] for extra, cells in self.extras.items()},
            index=None if self.index is None else self.index[chosen],
            fold_keys={option: keys[chosen] for option, keys in self.fold_keys.items()},
        )

    def select_labels(self, labels: Sequence[int] | Ints) -> Self:
        """Only some labels, without their hierarchy.

        Parameters
        ----------
        labels : array-like of int
            Their positions.

        Returns
        -------
        MultiLabelInstances
            It shares the features and their cache with this one.
        """
        chosen = np.asarray(labels, dtype=np.intp)
        declared = tuple(self.labels[j] for j in chosen)
        return replace(self, targets=Targets(self.targets.cells[:, chosen], declared))

    def with_labels(self, Y: Matrix) -> Self:
        """The same rows, with other cells for the same labels.

        Parameters
        ----------
        Y : ndarray or sparse array of shape (n_rows, n_labels)
            Coded as `Y` is. The values are not checked.

        Returns
        -------
        MultiLabelInstances
            It shares the features and their cache with this one.
        """
        return replace(self, targets=replace(self.targets, cells=Y))

    def with_shares_as_rows(self) -> Self:
        """The data as learners see it: weights that are shares count as rows.

        Weights are shares if they amount to less than two rows, as those do that sum to 1.

        Returns
        -------
        MultiLabelInstances
            Its shares are scaled to sum to the rows that have one. Other weights are kept.
        """
        if not are_shares(self.weights):
            return self
        return replace(self, weights=as_row_counts(self.weights))

    def without_weightless_rows(self) -> Self:
        """The rows whose weight is above 0.

        Returns
        -------
        MultiLabelInstances
            This one itself, if that is every row.
        """
        if not self.weights.any():
            raise DataError("all row weights are zero; at least one must be positive")
        return self if self.weights.all() else self.take(self.weights > 0)

    def fully_labelled(self) -> Self:
        """The rows in which no label is missing.

        Returns
        -------
        MultiLabelInstances
            This one itself, if that is every row.

        Raises
        ------
        DataError
            Every row has a missing label.
        """
        complete = self.is_complete
        if not complete.any():
            raise DataError("every row has a missing label")
        return self if complete.all() else self.take(complete)

    def with_hierarchy(
        self,
        hierarchy: Mapping[Any, Any] | None = None,
        *,
        hierarchy_separator: str | None = None,
        ancestors: Literal["error", "add"] = "error",
    ) -> Self:
        """The same data with a label hierarchy.

        Parameters
        ----------
        hierarchy : dict or None, default=None
            Each child label's parent, or a list of them, by name or position. None keeps the
            data's own, and `{}` makes the labels flat.
        hierarchy_separator : str or None, default=None
            Take the hierarchy from the labels' names instead: "/" puts `a/b` below `a`.
        ancestors : {"error", "add"}, default="error"
            What to do where a row has a label without its parent. With "add", ancestors that are
            no labels yet become the last ones.

        Returns
        -------
        MultiLabelInstances
            The data set with that hierarchy in place of its own.

        Raises
        ------
        DataError
            A label is unknown or its own ancestor, or a row has a label without its parent.
        """
        nesting = Nesting(hierarchy, hierarchy_separator, ancestors)
        targets = nesting.applied_to(self.targets, self.hierarchy)
        if orphan := targets.orphan():
            row, cause = orphan
            raise DataError(f"row {row} has {cause}")
        return replace(self, targets=targets)

    def to_frames(self) -> tuple[Any, "pd.DataFrame"]:
        """Features and labels as frames that keep their types: fitting on them equals `build`.

        Returns
        -------
        X : pandas.DataFrame
            Nominal features are categoricals. For bags, an array of frames.
        Y : pandas.DataFrame
            A column for each label, with NaN where it is missing.
        """
        from ._to_frames import features_frame, labels_frame

        return features_frame(self.features), labels_frame(self.targets, self.column_order)

    def save(self, path: PathLike, **options: Any) -> None:
        """Write the data in the format that the file name implies; ARFF gets its XML beside it.

        Parameters
        ----------
        path : str or path-like
            Ends in `.arff`, `.csv`, `.tsv` or `.svm`, and then perhaps `.gz`.
        **options
            `format` and `lossy`; for ARFF `sparse`; for CSV `delimiter`, `decimal`, `tags` and
            `tag_separator`. docs/formats.md describes them.
        """
        from ..io import save_data

        save_data(self, path, **options)


def _check_distinct(names: Sequence[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(f"two columns are named {repeated[0]!r}; rename one")
