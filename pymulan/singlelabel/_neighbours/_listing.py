"""Each training row's neighbours in the order in which Weka lists them, for those who draw one."""

import numpy as np

from ..._util import Floats, Ints, uncounted
from ._search import NeighbourSearch, _drop_farthest, _push


def listed_neighbours(search: NeighbourSearch, k: int, *, with_ties: bool) -> tuple[Ints, Ints]:
    """All the lists end to end, and their lengths.

    A list has the k nearest other rows, nearest first, and perhaps those that tie with the last.
    """
    lists, lengths = [], []
    for block in search.blocks(None, k):
        places = np.empty(block.distances.shape, dtype=np.int64)
        n_ties = np.empty(len(places), dtype=np.int64)
        _list(block.distances, k, places, n_ties)
        lengths.append(k + n_ties * with_ties)
        longest = lengths[-1].max()
        lists.append(places[:, :longest][np.arange(longest) < lengths[-1][:, None]])
    return np.concatenate(lists), np.concatenate(lengths)


@uncounted
def _list(distances: Floats, k: int, places: Ints, n_ties: Ints) -> None:
    """Equally distant rows are ordered by their way through the search's heap, so retrace it."""
    for query in range(len(distances)):
        keys, heap, ties = distances[query], places[query, :k], places[query, k:]
        size = n_tied = 0
        for row in range(len(keys)):
            if size < k:
                if not np.isnan(keys[row]):
                    _push(heap, size, row, keys)
                    size += 1
            elif keys[row] <= keys[heap[0]]:
                ties[n_tied] = row
                if keys[row] < keys[heap[0]]:
                    ties[n_tied] = heap[0]
                    _drop_farthest(heap, keys)
                    _push(heap, k - 1, row, keys)
                n_tied = n_tied + 1 if keys[ties[n_tied]] == keys[heap[0]] else 0
        n_ties[query] = n_tied
        for last in range(k - 1, 0, -1):
            farthest = heap[0]
            _drop_farthest(heap[: last + 1], keys)
            heap[last] = farthest
