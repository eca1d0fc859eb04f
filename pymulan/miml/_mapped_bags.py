"""SVMs on the bag kernel, whether it is exact or approximated."""

from dataclasses import dataclass

import numpy as np

from .._util import Array, Floats, Ints
from ..data import MultiLabelInstances
from ._bag_kernel import ExactMap
from ._bags import Bags
from ._base import held_out_scores
from ._nystroem import NystroemMap
from ._svm import LinearScores, fit_kernel_svms, fit_linear_svms, svm_costs


def mapped_scores(bag_map: ExactMap | NystroemMap, svms: LinearScores, bags: Bags) -> Floats:
    width = len(svms.coefficients)
    return bags.by_batches(lambda batch: svms.scores(bag_map.transform(batch)), width)


@dataclass(frozen=True)
class MappedBags:
    """The training bags' kernel matrix or Nyström vectors, shared by every fold and every C."""

    map: ExactMap | NystroemMap
    matrix: Floats

    @classmethod
    def of(cls, bags: Bags, normalization: str, n_landmarks: int | None, seed: int) -> "MappedBags":
        if n_landmarks is None:
            return cls(*ExactMap.fitted(bags, normalization))
        return cls(*NystroemMap.fitted(bags, normalization, n_landmarks, seed))

    def svms(self, Y: Array, weights: Floats, C: float, class_weight: str | None) -> LinearScores:
        fit = fit_kernel_svms if isinstance(self.map, ExactMap) else fit_linear_svms
        return fit(self.matrix, Y, svm_costs(Y, weights, C, class_weight))

    def held_out_scores(
        self, data: MultiLabelInstances, C: float, class_weight: str | None, folds: int, seed: int
    ) -> Floats:
        def score(training: Ints, held_out: Ints) -> Floats:
            weights = np.zeros(len(data))
            weights[training] = data.weights[training]
            return self.svms(data.Y, weights, C, class_weight).scores(self.matrix)[held_out]

        return held_out_scores(data, folds, seed, score)
