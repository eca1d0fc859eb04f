"""Labels that a file lists for each row, instead of giving each a column."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from .._util import Ints, unknown
from ..data import MISSING_LABEL, DataError, DataWarning, Targets, binary_attribute, parents_of
from . import _limits
from ._request import Request
from ._words import composed, likeness, shown


def listed_targets(
    lists: Sequence[Collection[str] | None],
    list_of_row: Ints,
    names: Sequence[str] | None,
    request: Request,
    hierarchy: Mapping[str, str] | None = None,
) -> Targets:
    """The labels that are named, or else all, sorted. A list of None is all missing."""
    uses = Counter(tag for tags in lists for tag in tags or ())
    label_of = _labels_of(uses, names, request)
    names = sorted(set(label_of.values())) if names is None else names
    if len(names) * len(list_of_row) > _limits.MAX_CELLS:
        cause = f"its {len(list_of_row):,} rows times its {len(names):,} labels exceed"
        remedy = "check what separates the tags, or name fewer in labels="
        raise DataError(f"{cause} {_limits.MAX_CELLS:,}; {remedy}", request.path)
    place = {name: position for position, name in enumerate(names)}
    if others := sorted(tag for tag in uses if label_of[tag] not in place):
        cause = f"tags that are not labels are left out ({len(others)} in all): "
        notice = DataError(cause + unknown("tag", others[0], place), request.path)
        warnings.warn(str(notice), DataWarning, stacklevel=2)
    columns = np.array([place.get(label_of[tag], -1) for tags in lists for tag in tags or ()], int)
    rows = np.repeat(np.arange(len(lists)), [len(tags or ()) for tags in lists])
    cells = np.zeros((len(lists), len(names)), dtype=np.int8)
    cells[rows[columns >= 0], columns[columns >= 0]] = 1
    cells[[tags is None for tags in lists]] = MISSING_LABEL
    hierarchy = hierarchy or (request.labels.hierarchy if request.labels else {})
    labels = tuple(map(binary_attribute, names))
    return Targets(cells[list_of_row], labels, parents_of(names, hierarchy))


def _labels_of(uses: Counter[str], names: Sequence[str] | None, request: Request) -> dict[str, str]:
    """The label that each tag stands for. "Oak" beside "oak" may be one label or two."""
    named = {composed(name): name for name in names or ()}
    label_of = {tag: named.get(composed(tag), composed(tag)) for tag in uses}
    choice = request.options.similar_tags
    if choice == "keep":
        return label_of
    # Spellings in order of preference: the names, or else the commonest first.
    spellings = defaultdict(list)
    for name in names or sorted(label_of, key=lambda tag: (-uses[tag], tag.swapcase())):
        spellings[likeness(name)].append(label_of.get(name, name))
    for tag, label in label_of.items():
        preferred, *_ = spellings.get(likeness(tag), [label])
        if composed(tag) in named or preferred == label:
            continue
        if choice is None:
            cause = f"the tags {shown(preferred)} and {shown(tag)} may be one label or two"
            raise DataError(f"{cause}; pass similar_tags=merge or similar_tags=keep", request.path)
        label_of[tag] = preferred
    return label_of
