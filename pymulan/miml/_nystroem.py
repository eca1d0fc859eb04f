"""Vectors whose dot products approximate the bag kernel, in memory linear in the bags."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from .._util import Estimator, Floats, seed_of
from ..data import Features
from ._bag_kernel import kernel_sums
from ._bags import Bags
from ._draws import sample_instances
from ._instance_kernel import InstanceKernel
from ._limits import check_memory
from ._preprocessing import inverse_root

_BATCH_BAGS = 2048
# A learner on instances holds their vectors, and up to two copies.
_TABLES_OF_INSTANCES = 3


@dataclass(frozen=True)
class NystroemMap:
    """Maps a bag to the sum of its instances' Nyström features, normalised as the kernel is.

    Attributes
    ----------
    centre : ndarray
        The training bags' mean vector, which is subtracted. A model with an intercept does not
        notice, and its solver needs far fewer steps.
    """

    landmarks: Bags
    projection: Floats
    normalization: str
    centre: Floats

    @classmethod
    def fitted(
        cls, bags: Bags, normalization: str, n_landmarks: int, seed: int
    ) -> tuple["NystroemMap", Floats]:
        """The map, and the vectors of the training bags."""
        uncentred = cls.through(sample_instances(bags.instances, n_landmarks, seed), normalization)
        vectors = uncentred.transform(bags)
        centre = vectors.mean(axis=0)
        vectors -= centre
        return replace(uncentred, centre=centre), vectors

    @classmethod
    def through(cls, landmarks: Bags, normalization: str) -> "NystroemMap":
        """The map of these landmarks, which centres nothing."""
        projection = inverse_root(kernel_sums(landmarks, landmarks))
        return cls(landmarks, projection, normalization, np.zeros(len(landmarks)))

    def transform(self, bags: Bags) -> Floats:
        # Summing before projecting costs one product for each bag, not for each instance.
        vectors = kernel_sums(bags, self.landmarks)
        for batch in gen_batches(len(bags), _BATCH_BAGS) if len(bags) else ():
            vectors[batch] = vectors[batch] @ self.projection
        if self.normalization == "cosine":
            vectors /= np.maximum(row_norms(vectors), 1e-12)[:, None]
        elif self.normalization == "mean":
            vectors /= bags.sizes[:, None]
        vectors -= self.centre
        return vectors


@dataclass(frozen=True)
class InstanceVectors:
    """Replaces each instance by a centred vector; their dot products approximate the Gaussian."""

    kernel: InstanceKernel
    map: NystroemMap

    @classmethod
    def of_learner(cls, learner: Estimator, features: Features) -> tuple["InstanceVectors", Bags]:
        """The transformation that a learner's parameters ask for, and the bags transformed."""
        kernel = InstanceKernel.fitted(features, learner.gamma, learner.preprocess)
        bags = kernel.bags(features)
        width = min(learner.n_landmarks, bags.n_instances)
        n_cells = _TABLES_OF_INSTANCES * bags.n_instances * width
        check_memory(type(learner).__name__, bags, n_cells, "fewer n_landmarks, or MIMLSVMPlus()")
        alone = Bags.singletons(bags.instances)
        nystroem, vectors = NystroemMap.fitted(alone, "sum", learner.n_landmarks, seed_of(learner))
        return cls(kernel, nystroem), Bags(vectors, bags.offsets)

    def by_batches(self, scores_of: Callable[[Bags], Floats], features: Features) -> Floats:
        """The scores of these bags once transformed, without holding all their vectors at once."""

        def scores(batch: Bags) -> Floats:
            vectors = self.map.transform(Bags.singletons(batch.instances))
            return scores_of(Bags(vectors, batch.offsets))

        bags = self.kernel.bags(features)
        return bags.by_batches(scores, len(self.map.landmarks) * bags.n_instances // len(bags))
