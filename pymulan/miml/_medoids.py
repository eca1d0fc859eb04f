"""Medoids of bags, and every bag's distances from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._util import Floats, Ints, number
from ._bags import Bags
from ._draws import generator
from ._hausdorff import hausdorff
from ._limits import MOST_EXACT_BAGS, affordable_columns, announce, check_pairs

SHARE = number(0, 1, closed="right")

_MOST_ROUNDS = 100
_SAMPLED_FOR_A_MEDOID = 5


class Group(NamedTuple):
    """The positions of some bags, and how many medoids they should have."""

    members: Ints
    n_medoids: int


def whole_group(bags: Bags, share: float) -> Group:
    """All the bags, of which this share, but at least one, are to be medoids."""
    return Group(np.arange(len(bags)), max(1, round(share * len(bags))))


def medoid_distances(
    owner: str, bags: Bags, groups: Sequence[Group], distance: str, seed: int
) -> tuple[Ints, Floats]:
    """The positions of each group's medoids in turn, and the distances of bags x medoids.

    Too many bags for a table of them all get fewer medoids, which are chosen from samples.
    """
    chosen = np.empty(0, dtype=np.intp)
    if len(bags) <= MOST_EXACT_BAGS:
        check_pairs(owner, bags, bags.n_instances)
        table = hausdorff(bags, bags, distance)
        for members, count in groups:
            own = table if len(members) == len(bags) else table[np.ix_(members, members)]
            chosen = np.append(chosen, members[medoids(own, count, seed)])
        return chosen, table[:, chosen]
    groups = _sampled(groups, affordable_columns(len(bags)), seed)
    n_medoids = sum(group.n_medoids for group in groups)
    check_pairs(owner, bags, n_medoids * bags.n_instances // len(bags))
    announce(owner, bags, f"chooses {n_medoids:,} medoids from samples")
    for members, count in groups:
        sample = bags.take(members)
        check_pairs(owner, sample, sample.n_instances)
        table = hausdorff(sample, sample, distance)
        chosen = np.append(chosen, members[medoids(table, count, seed)])
    return chosen, hausdorff(bags, bags.take(chosen), distance)


def _sampled(groups: Sequence[Group], most_medoids: int, seed: int) -> list[Group]:
    """The groups with their counts cut in proportion, though not to 0, and a sample of each."""
    wanted, random = sum(group.n_medoids for group in groups), generator(seed)
    sampled = []
    for members, count in groups:
        kept = max(1, count * min(most_medoids, wanted) // wanted)
        size = _SAMPLED_FOR_A_MEDOID * max(kept, most_medoids // len(groups))
        sampled.append(Group(np.sort(random.permutation(members)[:size]), kept))
    return sampled


def medoids(distances: Floats, count: int, seed: int) -> Ints:
    """`count` medoids of the items, by alternating from a random start."""
    chosen = generator(seed).permutation(len(distances))[:count]
    for _ in range(_MOST_ROUNDS):
        clusters = distances[chosen].argmin(axis=0)
        clusters[chosen] = np.arange(count)
        spreads = distances.sum(axis=1, where=clusters[:, None] == clusters)
        # Rounded, so that a tie (any cluster of two has one) never hangs on the last bit.
        by_cluster = np.lexsort((spreads.astype(np.float32), clusters))
        central = by_cluster[np.searchsorted(clusters[by_cluster], np.arange(count))]
        if (central == chosen).all():
            break
        chosen = central
    return chosen
