"""Labels that a file lists for each row, instead of giving each a column."""

import warnings
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from .._util import Ints, unknown
from ..data import MISSING_LABEL, DataError, DataWarning, Targets, binary_attribute, parents_of
from . import _limits
from ._request import Request
from ._words import composed


class ListedLabels:
    """Lists of labels' names, with None where they are unknown."""

    def __init__(self, lists: Sequence[Collection[str] | None]) -> None:
        self.lists = lists
        self.found = sorted({name for names in lists for name in names or ()})

    def targets(
        self,
        request: Request,
        names: Sequence[str] | None,
        list_of_row: Ints,
        holder: str,
        hierarchy: Mapping[str, str] | None = None,
    ) -> Targets:
        """The labels that are named, or else all, sorted. `holder` is what lists them."""
        names = self.found if names is None else names
        place = {composed(name): position for position, name in enumerate(names)}
        if not place:
            raise DataError(f"{holder} holds no tags", request.path)
        if len(names) * len(list_of_row) > _limits.MAX_CELLS:
            cause = f"its {len(list_of_row):,} rows times its {len(names):,} labels exceed"
            remedy = "check what separates the tags, or name fewer in labels="
            raise DataError(f"{cause} {_limits.MAX_CELLS:,}; {remedy}", request.path)
        if others := [name for name in self.found if composed(name) not in place]:
            cause = f"tags that are not labels are left out ({len(others)} in all): "
            notice = DataError(cause + unknown("tag", others[0], place), request.path)
            warnings.warn(str(notice), DataWarning, stacklevel=2)
        column_of = {name: place.get(composed(name), -1) for name in self.found}
        columns = np.array([column_of[name] for row in self.lists for name in row or ()], np.intp)
        rows = np.repeat(np.arange(len(self.lists)), [len(row or ()) for row in self.lists])
        cells = np.zeros((len(self.lists), len(names)), dtype=np.int8)
        cells[rows[columns >= 0], columns[columns >= 0]] = 1
        cells[[row is None for row in self.lists]] = MISSING_LABEL
        hierarchy = hierarchy or (request.labels.hierarchy if request.labels else {})
        labels = tuple(map(binary_attribute, names))
        return Targets(cells[list_of_row], labels, parents_of(names, hierarchy))
