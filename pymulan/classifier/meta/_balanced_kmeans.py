"""k-means over the labels' columns, with clusters of nearly equal size."""

import heapq
from itertools import count
from math import ceil

import numpy as np

from ..._util import Bools, Floats, Ints, JavaRandom, paced, uncounted

_MOST_SWEEPS = 21


def balanced_clusters(columns: Bools, k: int, seed: int, corrected: bool) -> Ints:
    """The cluster of each column (rows x labels), among at most `k`.

    A label offered to a full cluster may push out another. Unless `corrected`, the offered label
    is then recorded where the last one pushed out came to rest, as in Mulan.
    """
    # Rows on which the labels agree add nothing to any distance.
    columns = np.ascontiguousarray(columns[columns.any(axis=1) & ~columns.all(axis=1)])
    order, centres = _first_centres(columns, k, JavaRandom(seed))
    clusters: Ints = np.zeros(len(order), dtype=np.int64)
    for _ in range(_MOST_SWEEPS):
        previous = clusters
        clusters = _sweep(_squared_distances(columns, centres), order, k, corrected)
        centres = np.array([columns[:, clusters == c].mean(axis=1) for c in np.unique(clusters)])
        if np.array_equal(clusters, previous):
            break
    return _sweep(_squared_distances(columns, centres), np.sort(order), k, corrected)


def _first_centres(columns: Bools, k: int, random: JavaRandom) -> tuple[Ints, Floats]:
    """The order in which the draw leaves the labels, and up to `k` distinct columns."""
    order = np.arange(columns.shape[1])
    centres: dict[bytes, Bools] = {}
    for last in reversed(range(len(order))):
        drawn = random.below(last + 1)
        centres.setdefault(columns[:, order[drawn]].tobytes(), columns[:, order[drawn]])
        order[[last, drawn]] = order[[drawn, last]]
        if len(centres) == k:
            break
    return order, np.array(list(centres.values()), dtype=np.float64)


def _sweep(distances: Floats, order: Ints, k: int, corrected: bool) -> Ints:
    """Offer each label to its nearest centre; a full one pushes out its farthest, oldest member."""
    n_centres, n_labels = distances.shape
    capacity = ceil(n_labels / k)
    if capacity * n_centres < n_labels:
        capacity = ceil(n_labels / n_centres)
    untried = [iter(row) for row in np.argsort(distances, axis=0, kind="stable").T.tolist()]
    members: list[list[tuple[float, int, int]]] = [[] for _ in range(n_centres)]
    arrivals = count()
    clusters = np.empty(n_labels, dtype=np.int64)
    for offered in order.tolist():
        moving = offered
        while True:
            centre = next(untried[moving])
            heapq.heappush(members[centre], (-distances[centre, moving], next(arrivals), moving))
            clusters[moving if corrected else offered] = centre
            if len(members[centre]) <= capacity:
                break
            moving = heapq.heappop(members[centre])[-1]
    return clusters


def _squared_distances(columns: Bools, centres: Floats) -> Floats:
    """Centres x labels, summed in row order: rounding decides between equally near centres."""
    distances = np.zeros((len(centres), columns.shape[1]))
    _add_squared_gaps(columns, centres, distances)
    return distances


@uncounted
def _add_squared_gaps(columns: Bools, centres: Floats, distances: Floats) -> None:
    work = 0
    for centre in range(len(centres)):
        for row in range(len(columns)):
            work = paced(work + columns.shape[1])
            for label in range(columns.shape[1]):
                gap = columns[row, label] - centres[centre, row]
                distances[centre, label] += gap * gap
