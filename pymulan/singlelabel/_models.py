"""What a base learner gives for many targets at once."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .._util import Floats
from ..data import Features

MISSING_CLASS = -1


class ClassModels(Protocol):
    """Fitted models for several class targets on the same features."""

    def distributions(self, features: Features) -> Floats:
        """Rows x targets x classes."""


class ValueModels(Protocol):
    """Fitted models for several numeric targets on the same features."""

    def values(self, features: Features) -> Floats:
        """Rows x targets."""


@dataclass(frozen=True)
class JoinedModels:
    """Models that were fitted in several groups of targets."""

    parts: list[ClassModels]

    def distributions(self, features: Features) -> Floats:
        return np.concatenate([part.distributions(features) for part in self.parts], axis=1)
