"""Nyström vectors of single instances, for the learners that score instances."""

from dataclasses import dataclass

from ..data import Features
from ._bags import Bags
from ._instance_kernel import InstanceKernel
from ._nystroem import NystroemMap


@dataclass(frozen=True)
class InstanceVectors:
    """Replaces each instance by a centred vector; their dot products approximate the Gaussian."""

    kernel: InstanceKernel
    map: NystroemMap

    @classmethod
    def fitted(
        cls,
        features: Features,
        gamma: float | str,
        preprocess: str | None,
        n_landmarks: int,
        seed: int,
    ) -> tuple["InstanceVectors", Bags]:
        """The transformation, and the training bags transformed."""
        kernel = InstanceKernel.fitted(features, gamma, preprocess)
        bags = kernel.bags(features)
        nystroem, vectors = NystroemMap.fitted(
            Bags.singletons(bags.instances), "sum", n_landmarks, seed
        )
        return cls(kernel, nystroem), Bags(vectors, bags.offsets)

    def bags(self, features: Features) -> Bags:
        bags = self.kernel.bags(features)
        return Bags(self.map.transform(Bags.singletons(bags.instances)), bags.offsets)
