"""Instance scores for what sees a bag as its distances from medoids.

A bag of one is far from every medoid, where a model has learnt nothing, and its score can even fall
as the instance becomes more telling. So the instance joins a few fixed bags in turn, as a guest,
and the mean of their scores says how it compares with the other instances of its own bag. The best
of those gets the bag's score.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .._util import Floats
from ._bags import Bags
from ._draws import generator
from ._hausdorff import POOLING, hausdorff

_HOSTS, _CANDIDATES = 8, 64
_SEED = 1


def guest_scores(
    bags: Bags, medoids: Bags, distance: str, score: Callable[[Floats], Floats]
) -> Floats:
    """Instances x labels, given the `score` of a table of bags x medoids."""
    if not len(medoids):
        return score(np.empty((bags.n_instances, 0)))
    hosts = _hosts(medoids, distance, score)

    def mean_score(guests: Bags) -> Floats:
        tables = joined_distances(guests, hosts, medoids, distance)
        return np.mean([score(table) for table in tables], axis=0)

    as_guests = Bags.singletons(bags.instances).by_batches(mean_score, 2 * medoids.n_instances)
    whole = bags.by_batches(lambda some: score(hausdorff(some, medoids, distance)), len(medoids))
    return as_guests - bags.reduce(np.maximum, as_guests)[bags.owners] + whole[bags.owners]


def _hosts(medoids: Bags, distance: str, score: Callable[[Floats], Floats]) -> Bags:
    """The lowest scored of some bags drawn from the medoids' instances.

    A host that has a label already would hide that its guest has it too.
    """
    random = generator(_SEED)
    sizes = random.choice(medoids.sizes, _CANDIDATES)
    drawn = random.integers(medoids.n_instances, size=sizes.sum())
    candidates = Bags(medoids.instances[drawn], np.append(0, np.cumsum(sizes)))
    scores = score(hausdorff(candidates, medoids, distance))
    return candidates.take(np.argsort(scores.mean(axis=1), kind="stable")[:_HOSTS])


def joined_distances(guests: Bags, hosts: Bags, medoids: Bags, distance: str) -> Iterator[Floats]:
    """For each host, guests x medoids: the distances of the host with that one instance added.

    No bag is really joined, so a guest's distances are measured once for all hosts.
    """
    pool, points = POOLING[distance], Bags.singletons(medoids.instances)
    from_hosts = hosts.reduce(pool, hausdorff(Bags.singletons(hosts.instances), medoids, "minimal"))
    to_hosts, to_guests = hausdorff(hosts, points, "minimal"), hausdorff(guests, points, "minimal")
    starts = medoids.offsets[:-1]
    from_guests = np.minimum.reduceat(to_guests, starts, axis=1)
    for size, from_host, to_host in zip(hosts.sizes, from_hosts, to_hosts, strict=True):
        back = pool.reduceat(np.minimum(to_guests, to_host), starts, axis=1)
        pooled = pool(pool(from_guests, from_host), back)
        yield pooled / (size + 1 + medoids.sizes) if distance == "average" else pooled
